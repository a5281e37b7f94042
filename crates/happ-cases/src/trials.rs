//! The plays that make one verdict: under several seeds, or scripted and then live.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use dance_engine::player::Playable;
use dance_report::{CaseReport, Failure, Verdict};

use crate::play::{Control, Network, control_in};
use crate::runner::{Booking, Purpose};
use crate::step::{Script, Word};
use crate::value::NOW;

/// A failure is tried under other seeds for about this many steps, within [`OTHER_SEEDS`].
const STEPS_RETRIED: usize = 200;
const OTHER_SEEDS: (usize, usize) = (2, 8);

pub(crate) fn conduct(booking: &Booking) -> CaseReport {
    match booking.venue.app.is_live && booking.why_not_played().is_none() {
        true => live(booking),
        false => scripted(booking),
    }
}

fn scripted(booking: &Booking) -> CaseReport {
    let (report, remarks) = booking.clone().play();
    let (own, count) = (
        booking.venue.seed_of(&booking.script),
        booking.venue.seeds.load(Ordering::Relaxed),
    );
    let others = |count: u64| (1..=count).map(move |it| own.wrapping_add(it));
    if report.verdict() == Verdict::Passed {
        let mut plays = others(count - 1).map(|seed| (seed, under(booking, seed)));
        return match plays.find(|it| it.1.verdict() != Verdict::Passed) {
            Some((seed, failed)) => failed.with_hint(format!(
                "this is under seed {seed}; the case passes under seed {own}, so it holds only by luck. `seed: {seed}` beside its `steps` plays it so"
            )),
            None => report,
        };
    }
    let step = report.failure().and_then(|it| it.step);
    let Some(step) = step.filter(|_| report.verdict() == Verdict::Failed && !remarks.has_a_runaway)
    else {
        return report;
    };
    // An author's code may do more than play steps, so it is run again only on request.
    let unasked = match booking.body {
        Some(_) => 0,
        None => (STEPS_RETRIED / step).clamp(OTHER_SEEDS.0, OTHER_SEEDS.1) as u64,
    };
    let gets_past = |seed: &u64| {
        let other = under(booking, *seed);
        other.verdict() == Verdict::Passed || other.failure().and_then(|it| it.step) > Some(step)
    };
    match others(unasked.max(count - 1)).find(gets_past) {
        Some(seed) => report.with_hint(format!(
            "this failure goes away under seed {seed}, so it depends on luck: on random bytes, the order of hashes or the exact time"
        )),
        None => report,
    }
}

fn under(booking: &Booking, seed: u64) -> CaseReport {
    let script = Script {
        seed: Some(seed),
        ..Script::clone(&booking.script)
    };
    let (script, shares_setup, purpose) = (Arc::new(script), false, Purpose::Trial);
    Booking {
        script,
        shares_setup,
        purpose,
        ..booking.clone()
    }
    .play()
    .0
}

/// The scripted plays tell whether a live network can play the case, and see what Holochain hides.
fn live(booking: &Booking) -> CaseReport {
    let on = |network, purpose| {
        Booking {
            network,
            purpose,
            ..booking.clone()
        }
        .play()
    };
    let skipped = |need: String| {
        let skip_reason = Some(format!("it needs the scripted network: {need}"));
        let script = Arc::new(Script {
            skip_reason,
            ..Script::clone(&booking.script)
        });
        Booking {
            script,
            ..booking.clone()
        }
        .play()
        .0
    };
    let of_step = |Control { step, need }| skipped(format!("step {step} {need}"));
    if booking
        .script
        .starts_at
        .or(booking.venue.app.starts_at)
        .is_some()
    {
        return skipped("it sets the clock, with `starts_at`".to_owned());
    } else if booking.script.seed.is_some() {
        return skipped("it has a `seed` of its own".to_owned());
    } else if let Some(control) = written_control(&booking.script) {
        return of_step(control);
    }
    let (rehearsal, remarks) = on(Network::Scripted, Purpose::Trial);
    if let Some(control) = remarks.control {
        return of_step(control);
    } else if remarks.has_a_runaway || rehearsal.verdict() == Verdict::TimedOut {
        return rehearsal.with_hint(
            "this was on the scripted network; a live one would not have stopped the zome"
                .to_owned(),
        );
    }
    if rehearsal.verdict() == Verdict::Passed {
        let (eager, remarks) = on(Network::Eager, Purpose::Trial);
        if remarks.has_a_fault {
            return eager.with_hint(
                "this was on the scripted network, with each write delivered at once".to_owned(),
            );
        } else if let Some(step) = eager.failure().and_then(|it| it.step) {
            let need = "expects that a write has not arrived yet, or that a scheduled function has not run";
            return of_step(Control { step, need });
        }
    }
    let (report, seen) = on(Network::Live, Purpose::Verdict);
    match (seen.control, report.verdict(), rehearsal.failure()) {
        (Some(control), ..) => of_step(control),
        (None, Verdict::Passed, Some(_)) if remarks.has_a_fault => rehearsal.with_hint(
            "this was seen on the scripted network, and the live one did not show it".to_owned(),
        ),
        (None, Verdict::Passed, Some(failure)) => {
            let warning =
                Failure::new("this step fails on the scripted network, and passed on the live one");
            let warning = Failure {
                origin: failure.origin.clone(),
                ..warning
            };
            report.with_warning(
                warning.with_hint("the case may hold only by luck, or only when gossip is quick"),
            )
        }
        (None, _, None) if report.failure().is_some() => {
            report.with_hint("the case passes on the scripted network".to_owned())
        }
        (None, Verdict::Passed, None) => {
            let warnings = rehearsal
                .warnings()
                .iter()
                .filter(|it| !report.warnings().contains(it));
            Vec::from_iter(warnings.cloned())
                .into_iter()
                .fold(report, CaseReport::with_warning)
        }
        (None, ..) => report,
    }
}

fn written_control(script: &Script) -> Option<Control> {
    let mut has_own_now = script.agents.iter().any(|it| it == NOW);
    (script.steps.iter().zip(1..)).find_map(|(it, step)| {
        let need = control_in(&it.word, has_own_now);
        has_own_now |= matches!(&it.word, Word::Call(_, _, Some(name)) if name == NOW);
        need.map(|need| Control { step, need })
    })
}
