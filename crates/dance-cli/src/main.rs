//! The `dance` program.

fn main() -> std::process::ExitCode {
    dance_cli::main()
}
