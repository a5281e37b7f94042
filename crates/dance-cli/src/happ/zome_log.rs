//! What zomes log. Holochain writes it straight to stdout, past every subscriber, so it is caught there.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, PoisonError};

use crate::terminal;

/// Of one step's log, from its end.
const BYTES_KEPT: u64 = 256 << 10;

pub type ZomeLog = Arc<dyn Fn() -> Vec<String> + Send + Sync>;

/// From now on, gives the lines that zomes have logged since it was last called. It must be made
/// before any thread starts.
pub fn capture() -> io::Result<ZomeLog> {
    let file = tempfile::tempfile()?;
    send_to(file.try_clone()?)?;
    let file = Mutex::new(file);
    Ok(Arc::new(move || {
        let text = take(&mut file.lock().unwrap_or_else(PoisonError::into_inner));
        let text = anstream::adapter::strip_str(&text.unwrap_or_default()).to_string();
        text.lines().map(shortened).collect()
    }))
}

/// From now on, zomes log to stderr. It must be called before any thread starts.
pub fn show() -> io::Result<()> {
    send_to(io::stderr().as_fd().try_clone_to_owned()?.into())
}

fn send_to(file: File) -> io::Result<()> {
    if std::env::var_os("WASM_LOG").is_none() {
        // SAFETY: no other thread runs yet.
        unsafe { std::env::set_var("WASM_LOG", "debug") };
    }
    terminal::divert_stdout(file)
}

fn take(file: &mut File) -> io::Result<String> {
    // No zome writes meanwhile.
    let _stdout = io::stdout().lock();
    let (length, mut bytes) = (file.stream_position()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(BYTES_KEPT)))?;
    file.read_to_end(&mut bytes)?;
    file.set_len(0)?;
    file.rewind()?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A line begins `TIME LEVEL MODULE:FILE:LINE`, of which the time and the module say little.
fn shortened(line: &str) -> String {
    let parts = || {
        let (_, rest) = line
            .split_once("Z ")
            .filter(|it| it.0.len() == 26 && it.0.starts_with("2"))?;
        let (level, rest) = rest.trim_start().split_once(' ')?;
        let module = rest.replace("::", "..").find(':')?;
        Some(format!("{level} {}", &rest[module + 1..]))
    };
    parts().unwrap_or_else(|| line.to_owned())
}
