//! `dance install`: builds a release of Holochain now, and not at its first use.

use std::path::Path;

use happ_paths::happ_of_cases;
use happ_release::Release;

use crate::exit::{Error, Exit};
use crate::launcher::{Need, Programs, own_release, pinned, release_for};
use crate::terminal;

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Such as 0.7.1 [default: that of the hApp in this folder, or else the one for holons]
    #[arg(value_name = "RELEASE", value_parser = release)]
    release: Option<Release>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let need = Need::of_happs(happ_of_cases(Path::new(".")));
    let release = match args.release.or(pinned()?) {
        Some(release) => release,
        None => release_for(&need, None, None)?.unwrap_or(Release::MAIN),
    };
    if Some(release) != own_release() {
        Programs::locate()?.obtain(release)?;
    }
    terminal::print(&format!("Holochain {release} is installed"))?;
    Ok(Exit::Success)
}

fn release(text: &str) -> Result<Release, String> {
    Release::named(text).ok_or_else(|| format!("`dance` has {}", Release::choices()))
}
