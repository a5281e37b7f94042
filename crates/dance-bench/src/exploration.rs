//! Generated cases a second. They are counted on a release build of `dance`, which this makes.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::Outcome;
use crate::sample::median;
use crate::table::print_table;

const CASES: &str = "3000";

pub(crate) fn measure(core: Option<&Path>, runs: usize) -> Outcome<()> {
    let cores = std::thread::available_parallelism()?.get();
    let rate = |threads: usize| {
        let rates = (0..runs).map(|_| cases_a_second(core, threads));
        rates.collect::<Outcome<Vec<_>>>().map(|it| median(&it))
    };
    let (alone, together) = (rate(1)?, rate(cores)?);
    let rows = [
        format!("Baseline: one thread | {alone:.0} | {alone:.0} | "),
        format!(
            "{cores} threads | {together:.0} | {:.0} | {:.2} times as many",
            together / cores as f64,
            together / alone
        ),
    ];
    print_table(
        "Generated cases of 20 statements | A second | For each core | Against the baseline",
        &rows,
    );
    Ok(())
}

fn cases_a_second(core: Option<&Path>, threads: usize) -> Outcome<f64> {
    eprintln!("measuring exploration on {threads} threads");
    let failures = tempfile::tempdir()?;
    let mut dance = Command::new(env!("CARGO"));
    dance
        .args(["run", "--quiet", "--release", "-p", "dance-cli", "--"])
        .args([
            "explore",
            "--steps",
            "20",
            "--cases",
            CASES,
            "--threads",
            &threads.to_string(),
        ])
        .arg("--failures")
        .arg(failures.path())
        .args(core.iter().flat_map(|it| [Path::new("--core"), it]))
        .stderr(Stdio::inherit());
    let printed = String::from_utf8(dance.output()?.stdout)?;
    let rate = printed
        .rsplit_once(" a second")
        .and_then(|it| it.0.rsplit_once('('));
    Ok(rate
        .ok_or(format!("the exploration failed:\n{printed}"))?
        .1
        .parse()?)
}
