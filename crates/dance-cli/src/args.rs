//! Arguments that several commands share.

use std::path::PathBuf;

use clap::ValueEnum;
use dance_report::Lane;
use holon_cases::prelude::Bootstrap;
use holon_schema::package::PackageSet;

use crate::exit::Error;

/// `--core`.
#[derive(clap::Args, Clone, Debug)]
pub struct CoreArg {
    /// Use the Core Schema in this folder, instead of the package's own or the bundled one
    #[arg(long, value_name = "DIR")]
    pub core: Option<PathBuf>,
}

impl CoreArg {
    pub fn apply(&self, bootstrap: Bootstrap) -> Bootstrap {
        match &self.core {
            Some(folder) => bootstrap.with_core(folder),
            None => bootstrap,
        }
    }
}

/// `--core` and `--lane`: where cases run.
#[derive(clap::Args, Clone, Debug)]
pub struct SpaceArgs {
    #[command(flatten)]
    pub core: CoreArg,
    /// What the guest runs on
    #[arg(long, value_enum, ignore_case = true, default_value = "memory")]
    lane: LaneArg,
    /// Play cases on Holochain's own network, on loopback, and not on a scripted one
    #[arg(long)]
    pub live_network: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LaneArg {
    /// Native code, in this process
    Memory,
    /// The WASM zomes, in a real conductor
    Conductor,
}

impl SpaceArgs {
    pub fn lane(&self) -> Lane {
        match self.lane {
            LaneArg::Memory => Lane::Memory,
            LaneArg::Conductor => Lane::Conductor,
        }
    }

    pub fn has_conductors(&self) -> bool {
        self.lane() == Lane::Conductor
    }

    /// The chosen lane and Core, with no package.
    pub fn bootstrap(&self) -> Result<Bootstrap, Error> {
        if self.has_conductors() && !cfg!(feature = "conductor") {
            return Err(no_conductor("--lane conductor"));
        }
        let bootstrap = self.core.apply(Bootstrap::in_memory().on_lane(self.lane()));
        match (self.live_network, self.lane) {
            (false, _) => Ok(bootstrap),
            (true, LaneArg::Conductor) => Ok(bootstrap.with_live_network()),
            (true, LaneArg::Memory) => {
                Err(Error::Usage("--live-network needs --lane conductor".into()))
            }
        }
    }
}

/// `--no-build`.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct BuildArg {
    /// Do not build a hApp's zomes first; one that is older than its sources is then an error
    #[arg(long)]
    pub no_build: bool,
}

/// How the cases of a hApp are played.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "happ"),
    expect(dead_code, reason = "this build plays none")
)]
pub struct HappOptions {
    pub is_strict: bool,
    pub is_live: bool,
    pub seeds: Option<u64>,
    pub wants_coverage: bool,
    /// A run without lines would be of no use.
    pub needs_lines: bool,
    pub wants_costs: bool,
    pub wants_traces: bool,
    pub builds: bool,
    /// Whether stdout is the text's, and not a report's.
    pub prints: bool,
}

/// The cases that `dance test` runs.
#[derive(clap::Args, Clone, Debug)]
pub struct Selection {
    /// Run only the cases whose name contains this text
    #[arg(long, short = 'k', value_name = "TEXT")]
    pub filter: Option<String>,
    /// Take the filter as a whole name
    #[arg(long, requires = "filter")]
    exact: bool,
}

impl Selection {
    pub fn has(&self, case: &str) -> bool {
        (self.filter.as_ref()).is_none_or(|it| {
            if self.exact {
                case == it
            } else {
                case.contains(it)
            }
        })
    }
}

/// A path that is not there is a slip in the command, not a fault of a package.
pub fn require_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    match paths
        .into_iter()
        .find(|path| matches!(path.try_exists(), Ok(false)))
    {
        Some(path) => Err(Error::Usage(format!(
            "{}: no such file or folder",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// `base` with every package of `set`, and all that they depend on.
pub fn with_packages(base: &Bootstrap, set: &PackageSet) -> Result<Bootstrap, Error> {
    set.bootstrap(base).map_err(|errors| {
        let texts: Vec<String> = errors.iter().map(ToString::to_string).collect();
        Error::Packages(texts.join("\n\n"))
    })
}

/// The launcher leaves such work to a program that can do it, unless this one was built by hand.
pub fn no_conductor(what: &str) -> Error {
    Error::Usage(format!(
        "this `dance` was built without the part of Holochain that {what} needs; \
         install the package dance-cli with no features"
    ))
}
