//! The run as it is.

use std::io::{self, Write};

use crate::stored::run::Run;

/// Writes the run as JSON.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, run)?;
    writeln!(out)
}
