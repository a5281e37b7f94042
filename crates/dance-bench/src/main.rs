//! The benchmark behind `npm run bench`. Each figure is a ratio to a baseline of the same run.

mod baseline;
mod check;
mod diff;
mod exploration;
mod forum;
mod happ;
mod happ_exploration;
mod notes;
mod probe;
mod provisioning;
mod release;
mod runaways;
mod sample;
mod scripted;
mod shell;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use probe::Probe;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Measures dance-test against a new conductor for each case.
#[derive(Parser)]
struct Options {
    /// The Core Schema folder; the bundled Core if left out.
    #[arg(long)]
    core: Option<PathBuf>,
    /// How often to repeat the slow measurements.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// How long to explore the forum.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u64).range(1..=1440))]
    minutes: u64,
    #[command(flatten)]
    comparison: check::Comparison,
    /// The tables to print; all if left out.
    tables: Vec<Table>,
    /// Takes one measurement in this process, and prints it as JSON.
    #[arg(long, hide = true)]
    probe: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// The simplest case, on each lane.
    Isolation,
    /// 300 leased cases in one process.
    Endurance,
    /// Ten times the holons in one commit or load.
    Scaling,
    /// Two agents and one exchange, on a live network.
    Network,
    /// Scripted networks, beside live ones.
    Scripted,
    /// A lease and one call, beside provisioning 600 and 6,000 actions.
    Provisioning,
    /// Cases on the forum example, beside sweet-stage and stock sweettest.
    Happ,
    /// Time and memory on the forum, beside the `dance` of `--against`.
    Release,
    /// Calls a second while the forum is explored, beside another `dance`.
    Exploring,
    /// The memory of many files with a set-up each, beside the `dance` of `--against`.
    SetUps,
    /// How soon a runaway zome is ended, and at what memory.
    Runaways,
    /// Calls a second, and memory, while the forum is explored.
    HappExploration,
    /// `dance diff` of two builds of the forum, beside `dance describe` of one.
    Diff,
    /// `dance check` at ten times the types, and beside another `dance`.
    Check,
    /// Generated cases a second, in a release build.
    Exploration,
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    if let Some(probe) = &options.probe {
        let sample = serde_json::from_str::<Probe>(probe)?.measure(options.core.as_deref())?;
        println!("{}", serde_json::to_string(&sample)?);
        return Ok(());
    }
    let bench = table::Bench::new(options.core.clone(), options.runs.into())?;
    let tables = if options.tables.is_empty() {
        Table::value_variants()
    } else {
        &options.tables
    };
    tables.iter().try_for_each(|table| match table {
        Table::Isolation => bench.isolation(),
        Table::Endurance => bench.endurance(),
        Table::Scaling => bench.scaling(),
        Table::Network => bench.network(),
        Table::Scripted => bench.scripted(),
        Table::Provisioning => bench.provisioning(),
        Table::Happ => bench.happ(),
        Table::Release => release::speed(&options.comparison, options.runs.into()),
        Table::Exploring => release::exploring(&options.comparison, options.runs.into()),
        Table::SetUps => release::set_ups(&options.comparison),
        Table::Runaways => runaways::measure(options.runs.into()),
        Table::HappExploration => happ_exploration::measure(Duration::from_mins(options.minutes)),
        Table::Diff => diff::measure(options.runs.into()),
        Table::Check => check::measure(options.core.as_deref(), &options.comparison),
        Table::Exploration => exploration::measure(options.core.as_deref(), options.runs.into()),
    })
}
