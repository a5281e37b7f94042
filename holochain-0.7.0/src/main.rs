//! The `dance` program, on Holochain 0.7.0.

fn main() -> std::process::ExitCode {
    dance_cli::main()
}
