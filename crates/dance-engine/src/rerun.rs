//! The command that plays a case again.

/// The `cargo test` command for the test that is running on this thread, with the variables that
/// chose its lane and Core.
pub fn rerun_command() -> String {
    let mut words: Vec<String> = ["DANCE_LANE", "DANCE_CORE_SCHEMA"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}={}", quoted(&std::env::var(name).ok()?))))
        .collect();
    words.push("cargo test".to_owned());
    // libtest names a test's thread after the test.
    words.extend(
        std::thread::current()
            .name()
            .filter(|name| *name != "main")
            .map(quoted),
    );
    words.join(" ")
}

fn quoted(word: &str) -> String {
    shell_words::quote(word).into_owned()
}
