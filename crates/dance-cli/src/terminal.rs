//! Results go to stdout; errors and progress go to stderr.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use user_text::{plain, plain_lines};

use crate::exit::Error;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Prints a line of results. Its styles are dropped unless stdout is a terminal that wants them.
///
/// A reader that has gone, as `head` does, is no fault: reports and the exit code still count.
pub fn print(line: &str) -> Result<(), Error> {
    match writeln!(anstream::stdout().lock(), "{line}") {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => Err(Error::System {
            action: "write to stdout",
            source,
        }),
        outcome => {
            READER_HAS_GONE.fetch_or(outcome.is_err(), Ordering::Relaxed);
            Ok(())
        }
    }
}

/// Whether stdout was a pipe whose reader has gone.
pub fn has_lost_its_reader() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Prints a remark that is not a result.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{}", plain_lines(text));
}

pub fn error(text: &str) {
    let text = plain_lines(text);
    let _ = writeln!(anstream::stderr().lock(), "{BAD}error{BAD:#}: {text}");
}

/// A spinner on stderr, shown only on a terminal and cleared when dropped.
pub fn spinner(message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear)
        .with_message(plain(message).into_owned());
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

/// One word for a shell. What cannot be printed as it is goes in `$'...'`, byte by byte.
pub fn shell_word(word: &str) -> String {
    if plain(word) == word {
        shell_words::quote(word).into_owned()
    } else {
        format!("$'{}'", word.as_bytes().escape_ascii())
    }
}

/// As [`shell_word`], for a path that must not be taken for a flag.
pub fn shell_path(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.starts_with('-') => shell_word(&format!("./{text}")),
        text => shell_word(&text),
    }
}
