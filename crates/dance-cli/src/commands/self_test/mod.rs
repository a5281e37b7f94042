//! `dance self-test`: shows that this build passes what is right and fails what is wrong.

#[cfg(feature = "happ")]
mod happ;
mod judge;
#[cfg(feature = "happ")]
mod zome;

use std::sync::Arc;
use std::time::Duration;

use holon_cases::prelude::*;
use holons_client::DanceTransport;
use holons_model::{DanceRequestEnvelope, DanceResponseEnvelope};

use self::judge::{Outcome, judge};
use crate::args::SpaceArgs;
use crate::exit::{Error, Exit};
use crate::launcher::Need;
use crate::terminal::{self, BAD, GOOD};

const SHORT_DEADLINE: Duration = Duration::from_millis(100);

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    #[command(flatten)]
    space: SpaceArgs,
}

impl Args {
    pub fn need(&self) -> Need {
        if self.space.has_conductors() {
            Need::Holons
        } else {
            Need::Any
        }
    }
}

/// A case whose end is known.
struct Control {
    name: &'static str,
    verdict: Verdict,
    evidence: &'static str,
    rig: fn(Bootstrap) -> Bootstrap,
    fixture: fn(&Dance),
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let bootstrap = args.space.bootstrap()?.pinned()?;
    let (mut all, mut wrong, lane) = (0, 0, args.space.lane());
    let mut tell = |(name, outcome): Outcome| {
        (all, wrong) = (all + 1, wrong + usize::from(outcome.is_err()));
        terminal::print(&match outcome {
            Ok(()) => format!("  {GOOD}ok{GOOD:#}      {name}"),
            Err(why) => format!("  {BAD}WRONG{BAD:#}   {name}\n{why}\n"),
        })
    };
    for control in controls(lane) {
        let spinner = terminal::spinner(control.name);
        let outcome = control.play(&bootstrap);
        spinner.finish_and_clear();
        tell((control.name.to_owned(), outcome))?;
    }
    #[cfg(feature = "happ")]
    {
        let spinner = terminal::spinner("starting conductors for the controls on a hApp");
        let outcomes = happ::play()?;
        spinner.finish_and_clear();
        outcomes.into_iter().try_for_each(&mut tell)?;
    }
    #[cfg(not(feature = "happ"))]
    terminal::note(
        "not run: the controls on a hApp, as no Holochain is installed; see `dance install`",
    );
    terminal::print(&match wrong {
        0 => format!("\n{GOOD}ok{GOOD:#}: all {all} controls ended as they must ({lane} lane)"),
        _ => format!("\n{BAD}FAILED{BAD:#}: {wrong} of {all} controls went wrong ({lane} lane)"),
    })?;
    Ok(Exit::of(wrong == 0))
}

impl Control {
    fn new(
        name: &'static str,
        verdict: Verdict,
        evidence: &'static str,
        fixture: fn(&Dance),
    ) -> Self {
        Self {
            name,
            verdict,
            evidence,
            rig: |it| it,
            fixture,
        }
    }

    fn rigged(self, rig: fn(Bootstrap) -> Bootstrap) -> Self {
        Self { rig, ..self }
    }

    fn play(&self, bootstrap: &Bootstrap) -> Result<(), String> {
        let case = Dance::plan("control", self.fixture);
        let report = play_dance_test_case(case, &(self.rig)(bootstrap.clone()));
        judge(report, self.verdict, self.evidence)
    }
}

fn save_a_note(d: &Dance) -> PlannedHolon {
    let note = d.stage("Note").with("Title", "Draft");
    d.commit();
    note
}

fn count_one_note(d: &Dance) {
    save_a_note(d);
    d.expect_count(2);
}

fn controls(lane: Lane) -> Vec<Control> {
    use Verdict::{Failed, NeedsConductor, Passed, Skipped, TimedOut};
    let mut controls = vec![
        Control::new("a saved holon passes", Passed, "passed", count_one_note),
        Control::new("a foreseen refusal passes", Passed, "passed", |d| {
            let note = save_a_note(d);
            d.begin();
            d.delete(&note);
            d.delete(&note).fails_with(HolonErrorKind::HolonNotFound);
        }),
        Control::new("a wrong property fails", Failed, "Title: \"Draft\"", |d| {
            d.expect(save_a_note(d)).has("Title", "Final");
        }),
        Control::new(
            "a wrong relationship fails",
            Failed,
            "Predecessor: []",
            |d| {
                let note = save_a_note(d);
                d.expect(&note).related("Predecessor", [&note]);
            },
        ),
        Control::new("a wrong count fails", Failed, ": 7", |d| {
            save_a_note(d);
            d.expect_count(7);
        }),
        Control::new(
            "a refusal that never comes fails",
            Failed,
            "HolonNotFound",
            |d| {
                let note = save_a_note(d);
                d.begin();
                d.delete(&note).fails_with(HolonErrorKind::HolonNotFound);
            },
        ),
        Control::new(
            "a guest that saves twice fails",
            Failed,
            "found ",
            count_one_note,
        )
        .rigged(|it| it.wrap_transport(|inner| Arc::new(Stutter(inner)))),
        Control::new("a panic fails", Failed, "panicked", |d| {
            d.custom("panic", (), &[])
        })
        .rigged(|it| it.with_step("panic", panic_quietly)),
        Control::new("a case with no steps fails", Failed, "no steps", |_| {}),
        Control::new("a hang times out", TimedOut, "step 1 of 1", |d| {
            d.deadline(SHORT_DEADLINE);
            d.custom("hang", (), &[]);
        })
        .rigged(|it| it.with_step("hang", hang)),
        Control::new("a skip is no pass", Skipped, "on purpose", |d| {
            d.skip("on purpose");
            count_one_note(d);
        }),
    ];
    if lane == Lane::Memory {
        let name = "a case that needs a conductor is no pass";
        controls.push(Control::new(name, NeedsConductor, "did not run", |d| {
            d.require_conductor();
            count_one_note(d);
        }));
    }
    controls
}

/// Delivers every dance twice.
struct Stutter(Arc<dyn DanceTransport>);

impl DanceTransport for Stutter {
    fn send(&self, envelope: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError> {
        self.0.send(envelope.clone())?;
        self.0.send(envelope)
    }
}

fn panic_quietly(_: &StepContext<'_>) -> Result<(), Box<Failure>> {
    std::panic::resume_unwind(Box::new("on purpose"))
}

fn hang(_: &StepContext<'_>) -> Result<(), Box<Failure>> {
    loop {
        std::thread::park();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_wrong_with_another_verdict_or_for_another_reason() {
        let play = |verdict, evidence| {
            Control::new("", verdict, evidence, count_one_note).play(&Bootstrap::in_memory())
        };
        assert_eq!(play(Verdict::Passed, "passed"), Ok(()));
        assert!(play(Verdict::Failed, "passed").is_err());
        assert!(play(Verdict::Passed, "something else").is_err());
    }
}
