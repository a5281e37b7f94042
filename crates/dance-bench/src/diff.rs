//! `dance diff` of two bundles of the forum, beside `dance describe` of one.

use std::fs;
use std::time::Instant;

use dance_test::sweet_stage::Happ;

use crate::Outcome;
use crate::sample::{median, spread};
use crate::shell::{COORDINATOR, Shell, rebuild};
use crate::table::print_table;

/// Each row's title, its command, and what that must print.
const ROWS: [(&str, &[&str], &str); 3] = [
    (
        "Baseline: `describe`",
        &["describe", "0.happ"],
        "are known in full",
    ),
    (
        "`diff`, with another coordinator",
        &["diff", "0.happ", "1.happ"],
        "ok: the same network",
    ),
    (
        "`diff`, with another integrity zome too",
        &["diff", "0.happ", "2.happ"],
        "1 role on a new network",
    ),
];
const ROUNDS_PER_RUN: usize = 5;

pub(crate) fn measure(runs: usize) -> Outcome<()> {
    crate::forum::build()?;
    let shell = Shell::new()?;
    let (coordinator, mut bytes) = (shell.path(COORDINATOR), 0);
    let changed = [
        None,
        Some(coordinator.clone()),
        Some(coordinator.with_file_name("forum_integrity.wasm")),
    ];
    for (number, zome) in changed.iter().enumerate() {
        zome.iter()
            .try_for_each(|it| fs::write(it, rebuild(fs::read(it)?)))?;
        let happ = Happ::from_path(shell.path("forum"))?;
        bytes = happ.zomes("forum")?.iter().map(|it| it.wasm.len()).sum();
        fs::write(shell.path(&format!("{number}.happ")), happ.to_bytes())?;
    }
    // In turn, so that a drift of the machine meets them all.
    let mut seconds = ROWS.map(|_| Vec::new());
    for _ in 0..runs * ROUNDS_PER_RUN {
        for ((_, args, proof), seconds) in ROWS.iter().zip(&mut seconds) {
            let began = Instant::now();
            let printed = String::from_utf8(shell.command(args).output()?.stdout)?;
            seconds.push(began.elapsed().as_secs_f64());
            printed.contains(proof).then_some(()).ok_or(printed)?;
        }
    }
    let row = |((title, ..), own): (&(&str, _, _), &Vec<f64>)| {
        format!(
            "{title} | {} | {:.2} times the time",
            spread(own),
            median(own) / median(&seconds[0])
        )
    };
    let heading = format!(
        "Builds of {:.1} MB | Median | Range | Runs | Against the baseline",
        bytes as f64 / 1e6
    );
    print_table(
        &heading,
        &Vec::from_iter(ROWS.iter().zip(&seconds).map(row)),
    );
    Ok(())
}
