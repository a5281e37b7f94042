//! `dance explore`: generated cases, and the smallest form of those that fail.

#[cfg(feature = "happ")]
mod happ;
mod holons;

use std::path::{Path, PathBuf};
use std::time::Duration;

use dance_engine::case_file::parse_duration;
use happ_paths::happ_of_cases;

use crate::args::{BuildArg, SpaceArgs, require_paths};
use crate::exit::{Error, Exit};
use crate::launcher::Need;
use crate::report::ReportArgs;

const FAILURES_FOLDER: &str = "dance-failures";

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Packages or import files whose types the cases use; with none, a sample schema's. For a hApp,
    /// case files or their folders, to learn inputs from [default: tests]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Explore this .happ, .dna or .webhapp, happ.yaml or dna.yaml, or project's folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["core", "lane", "live_network", "differential"])]
    happ: Option<PathBuf>,
    #[command(flatten)]
    space: SpaceArgs,
    /// How many cases to play [default: 1000; on a hApp, as many as the time allows]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// How many agents act in each case [default: 1; on a hApp, 2]
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    /// One seed gives the same cases on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// About how many steps a case has [default: 40; on a hApp, 25]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// How many cases to play at once [default: one for each core; on a hApp, one more]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Play each case on both lanes, which must agree
    #[arg(long, conflicts_with = "lane")]
    differential: bool,
    /// Where failures are saved, and replayed from [default: dance-failures/NAME]
    #[arg(long, value_name = "DIR")]
    failures: Option<PathBuf>,
    /// Compare the hApp with this older build, and explore upgrades from it
    #[arg(long, value_name = "OLD", help_heading = "On a hApp")]
    against: Option<PathBuf>,
    /// How long to explore, as in 90s or 5m [default: 1m, unless --cases is given]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "On a hApp")]
    time: Option<Duration>,
    /// Call only these functions or zomes; * stands for any letters
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "On a hApp"
    )]
    only: Vec<String>,
    /// Never call these functions or zomes
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "On a hApp"
    )]
    skip: Vec<String>,
    /// Where the cases that reach new code are kept, and taken up again [default: dance-corpus/NAME]
    #[arg(long, value_name = "DIR", help_heading = "On a hApp")]
    corpus: Option<PathBuf>,
    /// Also print every table of the coverage, and the chances that each check had
    #[arg(long, help_heading = "On a hApp")]
    coverage: bool,
    #[command(flatten)]
    build: BuildArg,
    #[command(flatten)]
    reports: ReportArgs,
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        require_paths(self.paths.iter().chain(&self.happ).chain(&self.against))?;
        Ok(match self.explored_happ() {
            None if self.space.has_conductors() || self.differential => Need::Holons,
            happ => Need::of_happs(happ),
        })
    }

    /// That of `--happ`, or else the one that the first path belongs to.
    fn explored_happ(&self) -> Option<PathBuf> {
        let is_of_holons =
            self.space.core.core.is_some() || self.space.has_conductors() || self.differential;
        let wants_the_sample = is_of_holons && self.paths.is_empty();
        let place = self.paths.first().map_or(Path::new("."), |it| it);
        (self.happ.clone()).or_else(|| happ_of_cases(place).filter(|_| !wants_the_sample))
    }
}

pub fn run(args: Args) -> Result<Exit, Error> {
    if args.explored_happ().is_some() {
        return cfg_select! {
            feature = "happ" => happ::run(args),
            _ => Err(crate::args::no_conductor("--happ")),
        };
    }
    let has_choice = !args.only.is_empty() || !args.skip.is_empty();
    if args.against.is_some()
        || args.time.is_some()
        || args.corpus.is_some()
        || args.coverage
        || has_choice
        || !args.reports.files().is_empty()
        || args.reports.needs_lines()
    {
        let why = "--against, --time, --only, --skip, --corpus, --coverage and the reports are for a hApp; name one with --happ";
        return Err(Error::Usage(why.into()));
    }
    holons::run(args)
}

fn time(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("give a time with its unit, such as 90s, 5m or 1h")
}
