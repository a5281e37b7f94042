//! The one server that all workers of a test run share, for `dance-tryorama`.
//!
//! Every worker runs the same command and reads one line. The first to get the lock on the run's
//! file becomes the server, and writes that line there. The others only repeat it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use happ_serve::Server;
use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use sweet_stage::holochain::HOLOCHAIN_VERSION;

use crate::exit::{Error, Exit};
use crate::terminal;

/// Of the line and of the requests that follow. The package refuses any other.
const PROTOCOL: u32 = 1;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Serialize)]
struct Ready<'a> {
    protocol: u32,
    holochain: &'static str,
    url: &'a str,
    pid: u32,
    /// What the server prints goes there, after this line.
    log: &'a Path,
}

/// Returns when the process `owner` has ended, or at once if it has a server already.
pub fn serve_for(owner: i32) -> Result<Exit, Error> {
    let path = file_of(owner);
    let failed = |source| Error::Write {
        path: path.clone(),
        source,
    };
    let mut file = open_own(&path).map_err(failed)?;
    if let Some(line) = line_of_another(&file, &path).map_err(failed)? {
        return terminal::print(&line).map(|()| Exit::Success);
    }
    // The line of a server that has died must not be read.
    file.set_len(0).map_err(failed)?;
    let system = |action| move |source| Error::System { action, source };
    let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(system("listen for signals"))?;
    let server = Server::start().map_err(system("start the server"))?;
    let ready = Ready {
        protocol: PROTOCOL,
        holochain: HOLOCHAIN_VERSION,
        url: server.url(),
        pid: std::process::id(),
        log: &path,
    };
    let line = serde_json::to_string(&ready).map_err(|it| failed(it.into()))?;
    writeln!(file, "{line}").map_err(failed)?;
    terminal::print(&line)?;
    // The worker that reads these ends long before the server does.
    for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        // SAFETY: both descriptors are open.
        unsafe { libc::dup2(file.as_raw_fd(), stream) };
    }
    // SAFETY: signal 0 only asks whether the process is there.
    while unsafe { libc::kill(owner, 0) } == 0 && signals.pending().next().is_none() {
        sleep(POLL_INTERVAL);
    }
    fs::remove_file(&path).map_err(failed)?;
    Ok(Exit::Success)
}

fn file_of(owner: i32) -> PathBuf {
    std::env::temp_dir().join(format!("dance-serve-{owner}-{HOLOCHAIN_VERSION}.log"))
}

/// The temporary folder is shared, and the file has the server's secret.
fn open_own(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.create(true).append(true).mode(0o600);
    let file = options.custom_flags(libc::O_NOFOLLOW).open(path)?;
    // SAFETY: it has no preconditions.
    match file.metadata()?.uid() == unsafe { libc::geteuid() } {
        true => Ok(file),
        false => Err(io::Error::other("it is another user's")),
    }
}

/// None if this process now has the lock.
fn line_of_another(file: &File, path: &Path) -> io::Result<Option<String>> {
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => {}
        }
        if let Some((line, _)) = String::from_utf8_lossy(&fs::read(path)?).split_once('\n') {
            return Ok(Some(line.to_owned()));
        }
        sleep(POLL_INTERVAL);
    }
}
