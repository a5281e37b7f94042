//! Results go to stdout; errors and progress go to stderr.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use dance_report::text::style::{BAD, GOOD};
pub use dance_source::{plain, plain_lines};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::exit::Error;

/// The user's stdout, and the file that stands in its place.
#[cfg(feature = "happ")]
static DIVERSION: std::sync::OnceLock<(std::os::fd::OwnedFd, std::os::fd::OwnedFd)> =
    std::sync::OnceLock::new();
static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Prints a line of results. Its styles are dropped unless stdout is a terminal that wants them.
///
/// A reader that has gone, as `head` does, is no fault: reports and the exit code still count.
pub fn print(line: &str) -> Result<(), Error> {
    match with_stdout(|| writeln!(anstream::stdout().lock(), "{line}")) {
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

/// From now on, all that is written to stdout goes to `file`, except within [`with_stdout`].
#[cfg(feature = "happ")]
pub fn divert_stdout(file: std::fs::File) -> io::Result<()> {
    let real = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    let (_, file) = DIVERSION.get_or_init(|| (real, file.into()));
    point_stdout_at(file)
}

/// Does `work` with stdout as the user gave it, while no other thread writes there.
pub fn with_stdout<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(feature = "happ")]
    if let Some((real, file)) = DIVERSION.get() {
        let mut stdout = io::stdout().lock();
        stdout.flush()?;
        point_stdout_at(real)?;
        let result = work().and_then(|it| stdout.flush().map(|()| it));
        return point_stdout_at(file).and(result);
    }
    work()
}

#[cfg(feature = "happ")]
fn point_stdout_at(file: &std::os::fd::OwnedFd) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    // SAFETY: both descriptors stay open for as long as the process runs.
    match unsafe { libc::dup2(file.as_raw_fd(), libc::STDOUT_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Shows each slow step on the spinner, or where there is no terminal as a line on stderr.
#[cfg(feature = "happ")]
pub fn progress(spinner: &ProgressBar) -> impl Fn(&str) + Send + Sync + use<> {
    let spinner = spinner.clone();
    move |doing| match spinner.is_hidden() {
        true => note(&plain(doing)),
        false => spinner.set_message(plain(doing).into_owned()),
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

/// Prints each as a remark.
#[cfg(feature = "happ")]
pub fn warnings(all: &[dance_source::Diagnostic]) {
    all.iter().for_each(|it| note(&it.to_string()));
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
