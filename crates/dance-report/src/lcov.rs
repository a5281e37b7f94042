//! The lines that a run reached, in the format of lcov. A line that ran counts once, however often.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dance_source::plain;

use crate::stored::run::Run;

/// The line by which a file is known to be one of these.
pub const OPENING: &str = "TN:dance";

/// Writes a record for each source file.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{OPENING}")?;
    for file in run.lines().flat_map(|it| &it.files) {
        let path = std::fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone().into());
        writeln!(out, "SF:{}", plain(&path.to_string_lossy()))?;
        let (reached, missed) = (file.reached.iter(), file.missed.iter());
        for (line, count) in
            BTreeMap::from_iter(reached.map(|it| (it, 1)).chain(missed.map(|it| (it, 0))))
        {
            writeln!(out, "DA:{line},{count}")?;
        }
        writeln!(
            out,
            "LF:{}\nLH:{}\nend_of_record",
            file.all(),
            file.reached.len()
        )?;
    }
    Ok(())
}
