//! `dance explore`: generated cases, and the smallest form of those that fail.

mod holons;

use std::path::PathBuf;

use crate::args::SpaceArgs;
use crate::exit::{Error, Exit};

const FAILURES_FOLDER: &str = "dance-failures";

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Packages or import files whose types the cases use; with none, a sample schema's
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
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
    /// About how many statements a case has [default: 40]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// How many cases to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Play each case on both lanes, which must agree
    #[arg(long, conflicts_with = "lane")]
    differential: bool,
    /// Where failures are saved, and replayed from [default: dance-failures/PACKAGES]
    #[arg(long, value_name = "DIR")]
    failures: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    holons::run(args)
}
