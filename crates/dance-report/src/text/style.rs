//! The styles of text on a terminal.

use anstyle::{AnsiColor, Style};

/// For a failure or an error.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// For a pass, or what was expected.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
