//! The `queencount` executable. The command itself is in `cli/`, so that the Python module can run it too.

fn main() -> std::process::ExitCode {
    queencount::cli::main(std::env::args_os().collect()).into()
}
