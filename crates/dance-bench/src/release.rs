//! Time and memory on the forum, beside another `dance`. The two take turns, each with a cache of its own.

use std::process::Command;

use test_happs::forum_source;

use crate::check::Comparison;
use crate::probe::Probe;
use crate::sample::{Sample, median, time};
use crate::shell::{COORDINATOR, Shell, build_dance, rebuild};
use crate::table::print_table;
use crate::{Outcome, forum};

const REBUILDS: usize = 25;
const FILES: [usize; 2] = [3, 30];
const LOOP_ROUNDS: usize = 60;

/// The other `dance`, and then this one.
type Pair<T> = [T; 2];

const HEADS: &str = "The other `dance` | This one | Ratio";

/// None, with a note, if there is nothing to compare with.
fn shells(comparison: &Comparison, table: &str) -> Outcome<Option<Pair<Shell>>> {
    let Some(other) = &comparison.against else {
        println!("\nThe table `{table}` is left out, for want of --against.");
        return Ok(None);
    };
    forum::build()?;
    let own = comparison.dance.clone().map_or_else(build_dance, Ok)?;
    Ok(Some([
        Shell::of(other.canonicalize()?)?,
        Shell::of(own.canonicalize()?)?,
    ]))
}

pub(crate) fn speed(comparison: &Comparison, runs: usize) -> Outcome<()> {
    let Some(shells) = shells(comparison, "release")? else {
        return Ok(());
    };
    let project = forum_source().display().to_string();
    let test = |side: usize, more: &[&str]| {
        shells[side].time(&[&["test", &project], more].concat(), "30 passed")
    };

    // The first runs fill the caches.
    for (side, more) in [(0, &[][..]), (1, &[]), (1, &["--coverage"])] {
        test(side, more)?;
    }
    let mut rows = vec![times(
        "The 30 cases, warm",
        in_turns(3 * runs, |side| test(side, &[]))?,
    )];
    let covered = in_turns(3 * runs, |side| test(1, &["--coverage"][..side]))?;
    rows.push(format!(
        "With `--coverage`, against this one without | {} | {} | {:.2} times the time",
        time(covered[0]),
        time(covered[1]),
        covered[1] / covered[0]
    ));
    rows.push(plain_loop(&shells, runs)?);
    rows.extend(rebuilds(&shells)?);
    print_table(&format!("On the forum | {HEADS}"), &rows);
    Ok(())
}

/// Each run begins with no corpus, so that none begins with what another has learnt.
pub(crate) fn exploring(comparison: &Comparison, runs: usize) -> Outcome<()> {
    let Some(shells) = shells(comparison, "exploring")? else {
        return Ok(());
    };
    let rate = |side: usize, time: &str| -> Outcome<f64> {
        eprintln!("measuring {time} of dance explore");
        let mut command =
            shells[side].command(&["explore", "forum", "--json", "-", "--time", time]);
        // Not by a flag, which an older `dance` would refuse.
        let corpus = command.get_current_dir().map(|it| it.join("dance-corpus"));
        if let Some(corpus) = corpus.filter(|it| it.exists()) {
            std::fs::remove_dir_all(corpus)?;
        }
        let report: serde_json::Value = serde_json::from_slice(&command.output()?.stdout)?;
        let calls = report["packages"][0]["happ"]["exploration"]["calls"].as_f64();
        let figures = calls
            .zip(report["seconds"].as_f64())
            .filter(|_| report["passed"] == true);
        Ok(figures
            .map(|it| it.0 / it.1)
            .ok_or("the exploration failed")?)
    };
    // The first runs fill the caches.
    in_turns(1, |side| rate(side, "1s"))?;
    let [before, after] = in_turns(runs, |side| rate(side, "30s"))?;
    let row = format!(
        "Calls a second | {before:.0} | {after:.0} | {:.2} times as many",
        after / before
    );
    print_table(&format!("Exploring the forum | {HEADS}"), &[row]);
    Ok(())
}

/// The median of each side.
fn in_turns(rounds: usize, mut measure: impl FnMut(usize) -> Outcome<f64>) -> Outcome<Pair<f64>> {
    let mut all = [Vec::new(), Vec::new()];
    for side in (0..2 * rounds).map(|it| it % 2) {
        all[side].push(measure(side)?);
    }
    Ok(all.map(|it| median(&it)))
}

fn times(name: &str, [before, after]: Pair<f64>) -> String {
    format!(
        "{name} | {} | {} | {:.2} times faster",
        time(before),
        time(after),
        before / after
    )
}

fn sizes(name: &str, [before, after]: Pair<f64>, base: Option<Pair<f64>>) -> String {
    let growth = base.map(|it| {
        format!(
            "{:.2} and {:.2} times the row above",
            before / it[0],
            after / it[1]
        )
    });
    format!(
        "{name} | {before:.0} MB | {after:.0} MB | {}",
        growth.unwrap_or_default()
    )
}

/// It is measured by the `dance-bench` that lies beside each `dance`.
fn plain_loop(shells: &Pair<Shell>, runs: usize) -> Outcome<String> {
    const NAME: &str = "Calls a second in a plain loop";
    let benches = shells
        .each_ref()
        .map(|it| it.program.with_file_name("dance-bench"));
    if !benches.iter().all(|it| it.exists()) {
        return Ok(format!(
            "{NAME} | | | left out, for want of a `dance-bench` beside each"
        ));
    }
    let probe = serde_json::to_string(&Probe::ThreeCalls(LOOP_ROUNDS))?;
    let [before, after] = in_turns(runs, |side| {
        let output = Command::new(&benches[side])
            .args(["--probe", &probe])
            .output()?;
        let sample: Sample = serde_json::from_slice(&output.stdout)?;
        Ok(3.0 / median(&Vec::from_iter(sample.parts.iter().map(|it| it[1]))))
    })?;
    Ok(format!(
        "{NAME} | {before:.0} | {after:.0} | {:.2} times as many",
        after / before
    ))
}

fn rebuilds(shells: &Pair<Shell>) -> Outcome<[String; 3]> {
    eprintln!("measuring {REBUILDS} rebuilds under --watch");
    let mut watches = [
        shells[0].start_watch(&["test", "forum"])?,
        shells[1].start_watch(&["test", "forum"])?,
    ];
    let mut resident = [Vec::new(), Vec::new()];
    let seconds = in_turns(REBUILDS, |side| {
        let seconds = watches[side].change(COORDINATOR, rebuild)?;
        resident[side].push(watches[side].megabytes("VmRSS:")?);
        Ok(seconds)
    })?;
    let [first, last] = [0, REBUILDS - 1].map(|place| resident.each_ref().map(|it| it[place]));
    Ok([
        times(
            "`--watch`, from a rebuilt coordinator to 30 verdicts",
            seconds,
        ),
        sizes("Memory after one rebuild", first, None),
        sizes(&format!("Memory after {REBUILDS}"), last, Some(first)),
    ])
}

/// Each file has a set-up of its own, with two agents. It has two cases, since one alone gets no template.
pub(crate) fn set_ups(comparison: &Comparison) -> Outcome<()> {
    let Some(shells) = shells(comparison, "set-ups")? else {
        return Ok(());
    };
    let peaks = |files: usize| {
        let folder = format!("forum/files-{files}");
        eprintln!("measuring {files} files with a set-up each");
        in_turns(1, |side| {
            for number in 0..files {
                shells[side].write(
                    &format!("{folder}/{number}.yaml"),
                    &file_with_a_set_up(files * 100 + number),
                )?;
            }
            // A watch stays after its run, so that its peak can be read.
            shells[side]
                .start_watch(&["test", &folder])?
                .megabytes("VmHWM:")
        })
    };
    let (few, many) = (peaks(FILES[0])?, peaks(FILES[1])?);
    print_table(
        &format!("Case files | {HEADS}"),
        &[
            sizes(
                &format!("Peak memory of {} files with a set-up each", FILES[0]),
                few,
                None,
            ),
            sizes(&format!("The same of {} files", FILES[1]), many, Some(few)),
        ],
    );
    Ok(())
}

fn file_with_a_set_up(number: usize) -> String {
    format!(
        "version: 1
setup:
  - {{call: create_post, input: {{title: Post {number}, author: $alice}}, as: post}}
  - await_agreement
cases:
  - name: it is listed
    agents: [alice, bob]
    steps: [{{call: list_posts, by: bob, returns: [$post.hash]}}]
  - name: it is read
    agents: [alice, bob]
    steps: [{{call: get_post, by: bob, input: $post.hash, returns: $post}}]"
    )
}
