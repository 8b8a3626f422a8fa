//! The `queencount` command.

fn main() -> std::process::ExitCode {
    queencount::cli::main(std::env::args_os().collect()).into()
}
