//! Ctrl-C and SIGTERM. The first ends the run in order, and a second ends the process at once.

use std::sync::OnceLock;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::exit::Error;

static SIGNAL: OnceLock<i32> = OnceLock::new();

/// The first call starts a thread.
pub fn listen() -> Result<(), Error> {
    static IS_LISTENING: OnceLock<()> = OnceLock::new();
    if IS_LISTENING.set(()).is_err() {
        return Ok(());
    }
    let action = "listen for signals";
    let mut signals =
        Signals::new([SIGINT, SIGTERM]).map_err(|source| Error::System { action, source })?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            if SIGNAL.set(signal).is_err() {
                signal_hook::low_level::exit(128 + signal);
            }
            dance_engine::interrupt::request();
        }
    });
    Ok(())
}

/// The one by which shells tell of the signal, if one has come.
pub fn exit_code() -> Option<u8> {
    SIGNAL.get().map(|signal| 128 + *signal as u8)
}
