//! Compares transcripts, and tells a deviation from chance.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::words::counted;
use happ_cases::app::App;
use happ_cases::run_context::RunContext;
use happ_cases::script::Script;
use happ_cases::suite::find_scripts;
use happ_cases::value::cut;
use parking_lot::Mutex;
use sweet_stage::holochain::prelude::Timestamp;

use super::transcript::{Side, Transcript};
use crate::{Exploration, ExploreError};

/// A line that the toss of a coin decides is the same under all of these once in 4,096 times.
const SEEDS: u64 = 12;
/// A live case mostly waits.
const THREADS: usize = 3;
const CALLS: usize = 10;
/// Generated cases follow each other on one pair of networks, whose start costs more than they do.
const IN_A_ROW: usize = 5;
const DIFFERENCES_TOLD: usize = 6;
const LINE_LETTERS: usize = 3000;

/// How the two networks compared.
#[derive(Debug, Default)]
pub struct Conformance {
    /// Those that were played on both.
    pub cases: usize,
    /// Their steps.
    pub steps: usize,
    /// The records that they wrote.
    pub writes: usize,
    /// Outcomes, records, signals and refusals.
    pub lines: usize,
    /// The lines that differ, but that also differ between seeds of the scripted network.
    pub by_chance: Vec<String>,
    /// The cases that differed in one live play and not in the next, each with that difference.
    pub unsteady: Vec<String>,
    /// The cases, or rows of cases, that differ, each with its first differences.
    pub deviations: Vec<String>,
    /// The imports that the zomes called, as in `__hc__get_1`.
    pub host_functions: BTreeSet<&'static str>,
}

/// Compares the cases in the files `written`, whatever they expect, and `generated` cases from `seed`.
pub fn conform(
    app: App,
    written: &[&Path],
    generated: u64,
    seed: u64,
) -> Result<Conformance, ExploreError> {
    let mut scripts = Vec::new();
    for found in written.iter().map(|it| find_scripts(it)) {
        if let Some((_, error)) = found.broken.first() {
            return Err(ExploreError::Replay(error.to_string()));
        }
        scripts.extend(found.cases.into_iter().map(|it| (it, 1)));
    }
    if generated > 0 {
        let exploration = Exploration::new(app.clone()).seed(seed).steps(CALLS);
        scripts.extend(
            exploration
                .samples(generated)?
                .chunks(IN_A_ROW)
                .map(in_a_row),
        );
    }
    let (context, all) = (
        RunContext::new(app.starts_at(this_hour())),
        Mutex::new(Conformance::default()),
    );
    let scripts = Mutex::new(scripts.iter());
    let work = || {
        let next = || scripts.lock().next();
        while let Some((script, cases)) = next() {
            if let Err(failure) = compare(&context, script, *cases, &all) {
                let why = failure.message.unwrap_or_default();
                all.lock()
                    .deviations
                    .push(format!("{} could not be compared: {why}", script.name));
            }
        }
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|_| _ = scope.spawn(work)));
    Ok(all.into_inner())
}

fn in_a_row(cases: &[Script]) -> (Script, usize) {
    let mut row = cases[0].clone();
    row.name += &format!(" and the {} after it", cases.len() - 1);
    row.steps = cases.iter().flat_map(|it| it.steps.clone()).collect();
    (row, cases.len())
}

/// Where the scripted clock starts, so that its template is of use for a while.
fn this_hour() -> Timestamp {
    const HOUR: i64 = 3_600_000_000;
    Timestamp(Timestamp::now().as_micros() / HOUR * HOUR)
}

/// One play of a case on each network.
struct Pair {
    ours: Transcript,
    /// The first lines that differ, in words.
    deviation: Option<String>,
    by_chance: Vec<String>,
}

impl Pair {
    /// A zome may file its data by the hour or the day, so the scripted clock is set to the present.
    fn play(context: &RunContext, script: &Script) -> Checked<Self> {
        let present = Timestamp::now();
        let scripted = |seed| {
            Transcript::of(
                context,
                &Script {
                    seed,
                    ..script.clone()
                },
                Side::Scripted(present),
            )
        };
        let (ours, again) = (scripted(None)?, scripted(None)?);
        if let Some(((step, subject), _)) =
            (ours.lines.iter()).find(|it| again.lines.get(it.0) != Some(it.1))
        {
            return Err(Failure::new(format!(
                "two scripted plays differ at step {step}, in {subject}"
            ))
            .into());
        }
        let live = Transcript::of(context, script, Side::Live(&ours))?;
        let mut steady = BTreeSet::from_iter(ours.lines.keys().chain(live.lines.keys()));
        steady.retain(|it| ours.lines.get(it) != live.lines.get(it));
        let (mut varying, mut seeds) = (Vec::new(), 1..=SEEDS);
        while let Some(seed) = seeds.next().filter(|_| !steady.is_empty()) {
            let other = scripted(Some(seed))?;
            varying.extend(steady.extract_if(.., |it| other.lines.get(it) != ours.lines.get(it)));
        }
        let told = |place @ (step, subject): &(usize, String)| {
            let line =
                |it: &Transcript| cut(it.lines.get(place).map_or("nothing", |it| it), LINE_LETTERS);
            let word = step
                .checked_sub(1)
                .map(|it| script.steps[it].kind.describe());
            let (word, ours, live) = (word.unwrap_or_default(), line(&ours), line(&live));
            format!(
                "\n  step {step} ({word}): {subject}\n    scripted  {ours}\n    live      {live}"
            )
        };
        let lines = String::from_iter(steady.into_iter().take(DIFFERENCES_TOLD).map(told));
        Ok(Self {
            deviation: (!lines.is_empty()).then(|| script.name.clone() + &lines),
            by_chance: varying
                .into_iter()
                .map(|it| script.name.clone() + &told(it))
                .collect(),
            ours,
        })
    }
}

fn compare(
    context: &RunContext,
    script: &Script,
    cases: usize,
    all: &Mutex<Conformance>,
) -> Checked {
    let (mut pair, mut first) = (Pair::play(context, script)?, None);
    if pair.deviation.is_some() {
        first = std::mem::replace(&mut pair, Pair::play(context, script)?).deviation;
    }
    let Pair {
        ours,
        deviation,
        by_chance,
    } = pair;
    let all = &mut *all.lock();
    (all.cases, all.steps) = (all.cases + cases, all.steps + script.steps.len());
    (all.writes, all.lines) = (all.writes + ours.writes, all.lines + ours.lines.len());
    all.by_chance.extend(by_chance);
    all.host_functions.extend(ours.host_functions);
    match deviation {
        Some(deviation) => all.deviations.push(deviation),
        None => all.unsteady.extend(first),
    }
    Ok(())
}

impl fmt::Display for Conformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, list) in [
            ("deviates", &self.deviations),
            ("unsteady", &self.unsteady),
            ("by chance", &self.by_chance),
        ] {
            list.iter().try_for_each(|it| writeln!(f, "{kind}: {it}"))?;
        }
        write!(
            f,
            "{}, {}, {} and {} compared: {} deviate, {} unsteady on the live network, and {} by chance",
            counted(self.cases, "case"),
            counted(self.steps, "step"),
            counted(self.writes, "write"),
            counted(self.lines, "line"),
            self.deviations.len(),
            self.unsteady.len(),
            counted(self.by_chance.len(), "line"),
        )
    }
}
