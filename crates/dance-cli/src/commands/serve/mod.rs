//! `dance serve`: conductors on loopback, for as long as whoever started them wants.

#[cfg(feature = "happ")]
mod conductors;
#[cfg(feature = "happ")]
mod holons;
#[cfg(feature = "happ")]
mod lifetime;
#[cfg(feature = "happ")]
mod scenarios;

use std::path::{Path, PathBuf};

use happ_paths::{happ_of_cases, manifest_for};

use crate::args::{BuildArg, CoreArg, require_paths};
use crate::exit::{Error, Exit};
use crate::launcher::Need;

/// What keeps conductors running.
#[cfg(feature = "happ")]
type Owner = Box<dyn Send>;

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Packages or import files to load after Core, or a folder whose dance.yaml names a hApp
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    core: CoreArg,
    /// Start a network, with one conductor for each of these names [default: alice]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = trimmed)]
    agents: Vec<String>,
    /// Serve this bundle, manifest or project, instead of the holons hApp
    #[arg(long, value_name = "PATH", conflicts_with_all = ["paths", "core"])]
    happ: Option<PathBuf>,
    /// Let pages from this origin connect, such as http://localhost:5173; `*` lets every page
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Keep serving when stdin is closed, as a background job must
    #[arg(long)]
    ignore_stdin: bool,
    #[command(flatten)]
    build: BuildArg,
    /// Serve the scenarios of dance-tryorama while this process runs; --happ only chooses the Holochain
    #[arg(long, value_name = "PID", hide = true, conflicts_with_all = ["paths", "core", "agents"],
          value_parser = clap::value_parser!(i32).range(1..))]
    scenarios_of: Option<i32>,
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        require_paths(self.paths.iter().chain(&self.core.core).chain(&self.happ))?;
        if self.scenarios_of.is_some() {
            let happ = self.happ.clone().or_else(|| happ_of_cases(Path::new(".")));
            return Ok(Need::Conductors(happ));
        }
        let happ = self.happ.clone().or_else(|| self.settings_of_a_project());
        Ok(happ.map_or(Need::Holons, |it| Need::Happs(vec![it])))
    }

    /// The `dance.yaml` of the one folder that is named, or else of this one, if it names a hApp.
    fn settings_of_a_project(&self) -> Option<PathBuf> {
        let path = match (&self.paths[..], &self.core.core) {
            ([], None) => Path::new("."),
            ([path], None) if path.extension().is_none_or(|it| it != "json") => path,
            _ => return None,
        };
        manifest_for(path).filter(|it| it.1).map(|it| it.0)
    }
}

fn trimmed(name: &str) -> Result<String, &'static str> {
    match name.trim() {
        "" => Err("an agent needs a name"),
        name if name.bytes().all(|it| it.is_ascii_digit()) => {
            Err("give the agents' names, such as alice,bob, and not their number")
        }
        name => Ok(name.to_owned()),
    }
}

#[cfg(feature = "happ")]
pub fn run(args: Args) -> Result<Exit, Error> {
    match args.scenarios_of {
        Some(owner) => scenarios::serve_for(owner),
        None => lifetime::serve_until_stopped(args),
    }
}

#[cfg(not(feature = "happ"))]
pub fn run(_: Args) -> Result<Exit, Error> {
    Err(crate::args::no_conductor("`dance serve`"))
}
