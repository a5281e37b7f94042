//! The flags of the outer Cargo that bind the inner one too.
//!
//! Cargo tells a build script of none of them, so they are read from its command line.

/// Those of `--offline`, `--locked` and `--frozen` that started this build script. On a system with
/// no `/proc` there are none; `CARGO_NET_OFFLINE` reaches the inner build everywhere.
pub fn binding_flags() -> Vec<&'static str> {
    // Only a build script has this. A test's parent is Cargo too, whose flags are not meant for it.
    if std::env::var_os("CARGO_CFG_TARGET_OS").is_none() {
        return Vec::new();
    }
    #[cfg(unix)]
    let line = std::fs::read(format!(
        "/proc/{}/cmdline",
        std::os::unix::process::parent_id()
    ));
    #[cfg(not(unix))]
    let line = std::io::Result::Ok(Vec::new());

    flags_in(&line.unwrap_or_default())
}

fn flags_in(line: &[u8]) -> Vec<&'static str> {
    let words = line.split(|byte| *byte == 0);
    let given: Vec<_> = words.take_while(|word| *word != b"--").collect();
    let flags = ["--offline", "--locked", "--frozen"].into_iter();
    flags
        .filter(|flag| given.contains(&flag.as_bytes()))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_cargos_own_flags_are_read() {
        let line = b"cargo\0test\0--offline\0--release\0--\0--locked\0";
        assert_eq!(super::flags_in(line), ["--offline"]);
    }
}
