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
        let names = names.map(|it| without_hashes(it.0));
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

    /// The same for panics of one kind in one of the zome's functions.
    pub(crate) fn place(&self) -> Option<String> {
        Some(format!("{:?} {}", self.through, self.frames.first()?))
    }
}

/// An error that quotes a trap, without that trap's frames. The check `trap` tells those.
pub(crate) fn without_frames(text: &str) -> String {
    let start = text.split_once("\\n    at ");
    start.map_or(text.to_owned(), |it| format!("{}…", it.0))
}

/// The compiler's are in `core[c5930c85a12de822]::panic` and `notes::get::hd51ca016a13f440a`.
fn without_hashes(name: &str) -> String {
    let is_hash = |it: &str| it.len() >= 12 && it.chars().all(|it| it.is_ascii_hexdigit());
    let name = name
        .rsplit_once("::h")
        .filter(|it| is_hash(it.1))
        .map_or(name, |it| it.0);
    let mut pieces = name.split('[');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| match piece.split_once(']') {
        Some((hash, rest)) if is_hash(hash) => all + rest,
        _ => format!("{all}[{piece}"),
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_gives_the_zomes_own_frames_and_what_they_called() {
        let trace = Trace::of(
            "RuntimeError: unreachable
    at __rustc[16f1505adc47261a]::rust_panic (notes.wasm[9]:0x1)
    at core[c5930c85a12de822]::option::unwrap_failed (notes.wasm[8]:0x2)
    at notes::first::hd51ca016a13f440a (notes.wasm[7]:0x3)
    at <[T] as core::Each>::each (notes.wasm[6]:0x4)
    at notes[0123456789abcdef]::get_note (notes.wasm[5]:0x5)
    at get_note (notes.wasm[4]:0x6)",
        );
        let frames = "in core::option::unwrap_failed, from notes::first, from notes::get_note";
        assert_eq!(
            trace.to_string(),
            format!("RuntimeError: unreachable, {frames}")
        );
        assert!(trace.place().unwrap().ends_with("notes::first"));
    }

    #[test]
    fn a_stripped_zome_has_no_place() {
        let trace = Trace::of("RuntimeError: unreachable\n    at <unnamed> (<module>[7]:0x3)");
        assert_eq!(
            (trace.place(), &*trace.to_string()),
            (None, "RuntimeError: unreachable")
        );
    }
}
