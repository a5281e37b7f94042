//! Where a zome trapped, as far as its WASM has the names of its functions.

use std::fmt;

/// The crates whose frames say how a panic unfolds, and not where it began.
const LIBRARIES: [&str; 9] = [
    "core",
    "std",
    "alloc",
    "__rustc",
    "panic_abort",
    "dlmalloc",
    "hashbrown",
    "hdk",
    "hdi",
];
const FRAMES_SHOWN: usize = 3;

pub(crate) struct Trace {
    kind: String,
    /// The outermost function of a library that the zome's own code called.
    through: Option<String>,
    /// The zome's own, from the innermost.
    frames: Vec<String>,
}

impl Trace {
    /// Wasmer gives a line for the trap, and then `at NAME (PLACE)` for each frame.
    pub(crate) fn of(message: &str) -> Self {
        let mut lines = message.lines();
        let kind = lines.next().unwrap_or_default().to_owned();
        let names = lines.filter_map(|it| it.trim().strip_prefix("at ")?.rsplit_once(" ("));
        let names = names.map(|it| format!("{:#}", rustc_demangle::demangle(it.0)));
        let names = Vec::from_iter(names.filter(|it| it.contains("::")));
        let is_of_a_library = |name: &&String| {
            let first = name.trim_start_matches(['<', '&']).split("::").next();
            first.is_none_or(|it| LIBRARIES.contains(&it) || it.contains([' ', '[', '>']))
        };
        let own = names.iter().filter(|it| !is_of_a_library(it));
        let mut frames = Vec::from_iter(own.take(FRAMES_SHOWN).cloned());
        frames.dedup();
        Self {
            kind,
            through: names.iter().take_while(is_of_a_library).last().cloned(),
            frames,
        }
    }

    /// The innermost of the zome's own functions.
    pub(crate) fn place(&self) -> Option<&str> {
        self.frames.first().map(String::as_str)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        let mut frames = self.through.iter().chain(&self.frames);
        frames
            .next()
            .iter()
            .try_for_each(|it| write!(f, ", in {it}"))?;
        frames.try_for_each(|it| write!(f, ", from {it}"))
    }
}
