//! Hands a command to the program that has the release of Holochain which the command needs.
//!
//! That program takes this process's place, with the same arguments. Each program makes the same
//! choice again, and goes on if it is the one.

mod choice;
mod programs;
mod source;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

pub use choice::{Need, pinned, release_for};
use happ_release::Release;
pub use programs::Programs;
pub use source::{Source, own_file};

use crate::exit::Error;
use crate::terminal;

static NEED: OnceLock<Need> = OnceLock::new();

/// The release that this program has in it.
pub fn own_release() -> Option<Release> {
    cfg_select! {
        feature = "happ" => Release::named(sweet_stage::holochain::HOLOCHAIN_VERSION),
        _ => None,
    }
}

/// Returns only if this program is to do the work itself.
pub fn choose(need: Need) -> Result<(), Error> {
    NEED.get_or_init(|| need);
    choose_again()
}

/// As [`choose`], for the same need, after its files have changed.
pub fn choose_again() -> Result<(), Error> {
    let Some(need) = NEED.get().filter(|it| **it != Need::Nothing) else {
        return Ok(());
    };
    let programs = Programs::locate()?;
    let newest_first = Release::ALL.iter().rev().copied();
    let at_hand = own_release().or_else(|| newest_first.clone().find(|it| programs.has(*it)));
    let chosen = release_for(need, pinned()?, at_hand)?;
    let Some(release) = chosen.filter(|it| Some(*it) != own_release()) else {
        return Ok(());
    };
    let program = programs.obtain(release)?;
    let mut command = Command::new(&program);
    command.arg0("dance").args(std::env::args_os().skip(1));
    let failed = terminal::with_stdout(|| Err::<(), _>(command.exec()));
    failed.map_err(|source| Error::Run { program, source })
}

/// What `--version` says below the program's own.
pub fn list_releases() -> Result<String, Error> {
    let programs = Programs::locate()?;
    let line = |release: &Release| {
        let state = if Some(*release) == own_release() {
            "built in".to_owned()
        } else if programs.has(*release) {
            terminal::shell_path(&programs.path_of(*release))
        } else {
            "not installed".to_owned()
        };
        format!("Holochain {release}: {state}")
    };
    Ok(Vec::from_iter(Release::ALL.iter().map(line)).join("\n"))
}
