//! Runs another program to its end, with its output on stderr.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use dance_engine::interrupt;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// An interruption ends the command and all that it has started.
pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .process_group(0)
        .spawn()?;
    while !interrupt::is_requested() {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    // SAFETY: the child has not been waited for, so its id is still that of its own group.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGTERM) };
    child.wait()
}
