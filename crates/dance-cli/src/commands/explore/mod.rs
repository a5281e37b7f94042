//! `dance explore`: generated cases, and the smallest form of those that fail.

#[cfg(feature = "happ")]
mod happ;
mod holons;

use std::path::PathBuf;
use std::time::Duration;

use dance_engine::case_file::parse_duration;

use crate::args::{BuildArg, SpaceArgs, no_conductor};
use crate::exit::{Error, Exit};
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

pub fn run(args: Args) -> Result<Exit, Error> {
    #[cfg(feature = "happ")]
    if happ::is_meant(&args) {
        return happ::run(args);
    }
    if args.happ.is_some() {
        return Err(no_conductor("--happ"));
    }
    let has_choice = !args.only.is_empty() || !args.skip.is_empty();
    if args.time.is_some()
        || args.corpus.is_some()
        || args.coverage
        || has_choice
        || !args.reports.files().is_empty()
        || args.reports.needs_lines()
    {
        let why = "--time, --only, --skip, --corpus, --coverage and the reports are for a hApp; name one with --happ";
        return Err(Error::Usage(why.into()));
    }
    holons::run(args)
}

fn time(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("give a time with its unit, such as 90s, 5m or 1h")
}
