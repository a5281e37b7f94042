//! A lease and one call, beside the provisioning that they save, at two sizes of template.

use std::time::{Duration, Instant};

use dance_test::sweet_stage::holochain::prelude::ActionHash;
use dance_test::sweet_stage::{Cast, Happ, Stage, Template};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::Outcome;
use crate::probe::Probe;
use crate::sample::{Sample, median, spread};
use crate::table::{Bench, print_table};

/// The actions in each template.
const SIZES: [usize; 2] = [600, 6000];
/// An entry and a link.
const ACTIONS_PER_NOTE: usize = 2;
const NOTES_PER_CALL: usize = 100;
const TURNS: usize = 10;
const LEASES_PER_TURN: usize = 20;
const PROCESSES_PER_RUN: usize = 3;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Part {
    /// The calls that write this many actions, on a conductor that is ready for them.
    Provision(usize),
    /// A lease and one call, on a pooled conductor. Each repetition has a part for each size.
    Leases,
    /// All that a new process does until its first call returns, with the template in the cache.
    FirstLease(usize),
}

impl Part {
    pub(crate) fn measure(self) -> Outcome<Sample> {
        let mut sample = Sample::start()?;
        match self {
            Self::Provision(actions) => sample.add(*template(actions)?.output())?,
            Self::Leases => sample.parts = leases()?,
            Self::FirstLease(actions) => {
                let began = Instant::now();
                lease_and_call(&template(actions)?)?;
                sample.add(began.elapsed())?;
            }
        }
        Ok(sample)
    }
}

/// Its output is the time that provisioning took.
fn template(actions: usize) -> Outcome<Template<Duration>> {
    let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS)?;
    let stage = Stage::new(happ).fingerprint(format!("{actions} actions"));
    Ok(stage.set_up(|cast| provision(cast, actions))?)
}

fn provision(cast: &Cast, actions: usize) -> Outcome<Duration> {
    let texts = Vec::from_iter((0..actions / ACTIONS_PER_NOTE).map(|it| format!("note {it}")));
    let began = Instant::now();
    for batch in texts.chunks(NOTES_PER_CALL) {
        let _: Vec<ActionHash> = cast.zome("notes").call("add_notes", batch)?;
    }
    let elapsed = began.elapsed();
    match cast.counts()?.actions {
        written if written == actions as u64 => Ok(elapsed),
        written => Err(format!("{written} actions were written, not {actions}").into()),
    }
}

/// The call writes, so the next lease has to wait for a reset that has something to undo.
fn lease_and_call(template: &Template<Duration>) -> Outcome<f64> {
    let began = Instant::now();
    let lease = template.lease()?;
    let _: ActionHash = lease.zome("notes").call("add_note", "one more")?;
    drop(lease);
    Ok(began.elapsed().as_secs_f64())
}

/// The sizes take turns, so that a drift in the machine's speed meets both.
fn leases() -> Outcome<Vec<Vec<f64>>> {
    let templates = [template(SIZES[0])?, template(SIZES[1])?];
    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        for (template, seconds) in templates.iter().zip(&mut seconds) {
            // Not timed: its reset ran during the other's turn.
            lease_and_call(template)?;
            for _ in 0..LEASES_PER_TURN {
                seconds.push(lease_and_call(template)?);
            }
        }
    }
    let [few, many] = seconds;
    Ok(few.into_iter().zip(many).map(|(a, b)| vec![a, b]).collect())
}

impl Bench {
    pub(crate) fn provisioning(&self) -> Outcome<()> {
        let mut provisions = [Vec::new(), Vec::new()];
        let (mut firsts, mut leases) = (provisions.clone(), provisions.clone());
        for _ in 0..self.runs {
            let cache = TempDir::new()?;
            let run = |part| self.run_in(cache.path(), Probe::Provisioning(part));
            for (actions, seconds) in SIZES.into_iter().zip(&mut provisions) {
                seconds.extend(run(Part::Provision(actions))?.seconds);
            }
            for repetition in run(Part::Leases)?.parts {
                (leases.iter_mut().zip(repetition)).for_each(|(all, one)| all.push(one));
            }
            for _ in 0..PROCESSES_PER_RUN {
                for (actions, seconds) in SIZES.into_iter().zip(&mut firsts) {
                    seconds.extend(run(Part::FirstLease(actions))?.seconds);
                }
            }
        }
        let rows = |name: &str, seconds: &[Vec<f64>; 2], is_baseline: bool| {
            [0, 1].map(|size| {
                let (actions, ours) = (SIZES[size], median(&seconds[size]));
                let gain = match is_baseline {
                    true => String::new(),
                    false => format!("{:.0} times faster", median(&provisions[size]) / ours),
                };
                let (spread, growth) = (spread(&seconds[size]), ours / median(&seconds[0]));
                format!("{name} | {actions} | {spread} | {gain} | {growth:.2}")
            })
        };
        let rows = [
            rows("Baseline: provisioning", &provisions, true),
            rows("A lease and one call", &leases, false),
            rows("The same in a new process", &firsts, false),
        ];
        print_table(
            " | Actions | Median | Range | Runs | Against the baseline | Against the smaller",
            rows.as_flattened(),
        );
        Ok(())
    }
}
