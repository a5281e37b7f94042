//! How soon a runaway zome is ended, and at what memory.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Outcome;
use crate::sample::{median, spread, status_mb_of};
use crate::shell::build_dance;
use crate::table::print_table;

const LOOK_INTERVAL: Duration = Duration::from_millis(5);
/// Each row's title, its case's fields, and what its report must say.
const ROWS: [(&str, &str, &str); 4] = [
    (
        "Baseline: a call that returns",
        "steps: [{call: now}]",
        "2 passed",
    ),
    (
        "A function that calls itself",
        "steps: [{call: descend}]",
        "calls itself without end",
    ),
    (
        "One that takes all memory",
        "steps: [{call: hoard}]",
        "ran out of memory",
    ),
    (
        "A `validate` that loops, with `deadline: 2s`",
        "deadline: 2s, steps: [{call: add, input: loop in validate}]",
        "validate never finished",
    ),
];

pub(crate) fn measure(runs: usize) -> Outcome<()> {
    let (dance, folder) = (build_dance()?, tempfile::tempdir()?);
    test_happs::lay_out_workshop(folder.path(), "")?;
    let (mut rows, mut baseline) = (Vec::new(), None);
    for (title, fields, proof) in ROWS {
        eprintln!("measuring {fields}");
        let cases = format!("[{{name: a, {fields}}}, {{name: b, steps: [{{call: now}}]}}]");
        std::fs::write(
            folder.path().join("a.yaml"),
            format!("version: 1\ncases: {cases}"),
        )?;
        let plays = (0..=runs).map(|_| play(&dance, folder.path(), proof));
        // The first fills the cache.
        let (seconds, peaks): (Vec<_>, Vec<_>) = plays
            .collect::<Outcome<Vec<_>>>()?
            .into_iter()
            .skip(1)
            .unzip();
        let (time, peak) = (median(&seconds), peaks.into_iter().fold(0.0, f64::max));
        let ratio = time / *baseline.get_or_insert(time);
        rows.push(format!(
            "{title} | {} | {ratio:.2} times the time | {peak:.0} MB",
            spread(&seconds)
        ));
    }
    print_table(
        "Runaway zomes | Median | Range | Runs | Against the baseline | Peak memory",
        &rows,
    );
    Ok(())
}

/// The seconds and the peak megabytes of one `dance test`, which must print `proof`.
fn play(dance: &Path, folder: &Path, proof: &str) -> Outcome<(f64, f64)> {
    let mut command = Command::new(dance);
    command.args(["test", "a.yaml"]).current_dir(folder);
    command.env("DANCE_CACHE_DIR", folder.join("cache"));
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    while child.try_wait()?.is_none() {
        peak = status_mb_of(&child.id().to_string(), "VmHWM:").unwrap_or(peak);
        std::thread::sleep(LOOK_INTERVAL);
    }
    let (seconds, mut printed) = (began.elapsed().as_secs_f64(), String::new());
    child
        .stdout
        .ok_or("no stdout")?
        .read_to_string(&mut printed)?;
    printed
        .contains(proof)
        .then_some((seconds, peak))
        .ok_or(printed.into())
}
