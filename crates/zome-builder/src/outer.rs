//! The flags of the outer Cargo that bind the inner one too.
//!
//! Cargo tells a build script of none of them, so they are read from its command line.

/// Those of `--offline`, `--locked` and `--frozen` that started this build script. On a system with
/// no `/proc` there are none; `CARGO_NET_OFFLINE` reaches the inner build everywhere.
pub fn binding_flags() -> Vec<&'static str> {
    #[cfg(unix)]
    let line = std::fs::read(format!(
        "/proc/{}/cmdline",
        std::os::unix::process::parent_id()
    ));
    #[cfg(not(unix))]
    let line = std::io::Result::Ok(Vec::new());

    let line = line.unwrap_or_default();
    let words = line.split(|byte| *byte == 0);
    let given: Vec<_> = words.take_while(|word| *word != b"--").collect();
    let flags = ["--offline", "--locked", "--frozen"].into_iter();
    flags
        .filter(|flag| given.contains(&flag.as_bytes()))
        .collect()
}
