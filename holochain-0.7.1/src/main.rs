//! What `dance` runs for work on Holochain 0.7.1.

fn main() -> std::process::ExitCode {
    dance_cli::main()
}
