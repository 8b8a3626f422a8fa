//! The `queencount` command, which is in `cli/`.

fn main() -> std::process::ExitCode {
    queencount::cli::main()
}
