//! The plays that make one verdict: under several seeds, or scripted and then live.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use dance_engine::player::Playable;
use dance_report::{CaseReport, Failure, Verdict};

use crate::checks::compares_builds;
use crate::play::{Network, ScriptedOnly};
use crate::run_context::{identity, lasting_steps};
use crate::runner::{PlannedCase, PlayNotes, Probing, Purpose};
use crate::script::Script;
use crate::steps::CallStep;
use crate::value::NOW;

/// A failure is tried under other seeds for about this many steps, within [`OTHER_SEEDS`].
const STEPS_RETRIED: usize = 200;
const OTHER_SEEDS: (usize, usize) = (2, 8);

pub(crate) fn play_for_verdict(planned: &PlannedCase) -> CaseReport {
    match planned.context.app.is_live && planned.why_not_played().is_none() {
        true => live(planned),
        false => scripted(planned),
    }
}

fn scripted(planned: &PlannedCase) -> CaseReport {
    let (report, notes) = first_play(planned);
    let (own, count) = (
        planned.context.seed_of(&planned.script),
        planned.context.seeds.load(Ordering::Relaxed),
    );
    let others = |count: u64| (1..=count).map(move |it| own.wrapping_add(it));
    if report.verdict() == Verdict::Passed {
        let mut plays = others(count - 1).map(|seed| (seed, under(planned, seed)));
        return match plays.find(|it| it.1.verdict() != Verdict::Passed) {
            Some((seed, failed)) => failed.with_hint(format!(
                "this is under seed {seed}; the case passes under seed {own}, so it holds only by luck. `seed: {seed}` beside its `steps` plays it so"
            )),
            None => report,
        };
    }
    let step = report.failure().and_then(|it| it.step);
    let Some(step) = step.filter(|_| report.verdict() == Verdict::Failed && !notes.has_a_runaway)
    else {
        return report;
    };
    // An author's code may do more than play steps, so it is run again only on request.
    let unasked = match planned.body {
        Some(_) => 0,
        // Such a check has tried other seeds already.
        None if planned.script.check.as_deref().is_some_and(compares_builds) => 0,
        None => (STEPS_RETRIED / step).clamp(OTHER_SEEDS.0, OTHER_SEEDS.1) as u64,
    };
    let gets_past = |seed: &u64| {
        let other = under(planned, *seed);
        other.verdict() == Verdict::Passed || other.failure().and_then(|it| it.step) > Some(step)
    };
    match others(unasked.max(count - 1)).find(gets_past) {
        Some(seed) => report.with_hint(format!(
            "this failure goes away under seed {seed}, so it depends on luck: on random bytes, the order of hashes or the exact time"
        )),
        None => report,
    }
}

/// A pass with probes stands for the zomes' own. Anything else is played again without them.
fn first_play(planned: &PlannedCase) -> (CaseReport, PlayNotes) {
    let context = &planned.context;
    let counts_costs = context.wants_costs.load(Ordering::Relaxed)
        || planned
            .script
            .has_step(|it| it.as_call().is_some_and(CallStep::has_costs));
    let is_unlike = context.app.probes.as_ref().is_some_and(|it| it.is_unlike);
    if counts_costs || is_unlike {
        drop(with_probes(planned, Purpose::Trial));
        return planned.clone().play();
    }
    match with_probes(planned, Purpose::Verdict) {
        Some(played) if played.0.verdict() == Verdict::Passed => played,
        Some(_) => PlannedCase {
            purpose: Purpose::Trial,
            ..planned.clone()
        }
        .play(),
        None => planned.clone().play(),
    }
}

/// None if no lines are counted. The first case of each set-up plays that too, since a template has no lines.
fn with_probes(planned: &PlannedCase, purpose: Purpose) -> Option<(CaseReport, PlayNotes)> {
    let (context, script) = (&planned.context, &planned.script);
    context
        .app
        .probes
        .as_ref()
        .filter(|it| it.has_lines() && planned.why_not_played().is_none())?;
    let is_first = (context.probed_setups.lock()).insert(identity(script, lasting_steps(script)));
    let probed = PlannedCase {
        probing: if is_first {
            Probing::FromGenesis
        } else {
            Probing::Steps
        },
        shares_setup: planned.shares_setup && !is_first,
        purpose,
        ..planned.clone()
    };
    Some(probed.play())
}

fn under(planned: &PlannedCase, seed: u64) -> CaseReport {
    let script = Script {
        seed: Some(seed),
        ..Script::clone(&planned.script)
    };
    let (script, shares_setup, purpose) = (Arc::new(script), false, Purpose::Trial);
    PlannedCase {
        script,
        shares_setup,
        purpose,
        ..planned.clone()
    }
    .play()
    .0
}

/// The scripted plays tell whether a live network can play the case, and see what Holochain hides.
fn live(planned: &PlannedCase) -> CaseReport {
    let on = |network, purpose| {
        PlannedCase {
            network,
            purpose,
            ..planned.clone()
        }
        .play()
    };
    let skipped = |need: String| {
        let skip_reason = Some(format!("it needs the scripted network: {need}"));
        let script = Arc::new(Script {
            skip_reason,
            ..Script::clone(&planned.script)
        });
        PlannedCase {
            script,
            ..planned.clone()
        }
        .play()
        .0
    };
    let of_step = |ScriptedOnly { step, need }| skipped(format!("step {step} {need}"));
    if planned
        .script
        .starts_at
        .or(planned.context.app.starts_at)
        .is_some()
    {
        return skipped("it sets the clock, with `starts_at`".to_owned());
    } else if planned.script.seed.is_some() {
        return skipped("it has a `seed` of its own".to_owned());
    } else if let Some(scripted_only) = first_scripted_only(&planned.script) {
        return of_step(scripted_only);
    }
    let (scripted, notes) = on(Network::Scripted, Purpose::Trial);
    if let Some(scripted_only) = notes.scripted_only {
        return of_step(scripted_only);
    } else if notes.has_a_runaway || scripted.verdict() == Verdict::TimedOut {
        return scripted.with_hint(
            "this was on the scripted network; a live one would not have stopped the zome"
                .to_owned(),
        );
    }
    if scripted.verdict() == Verdict::Passed {
        let (eager, notes) = on(Network::Eager, Purpose::Trial);
        if notes.has_a_fault {
            return eager.with_hint(
                "this was on the scripted network, with each write delivered at once".to_owned(),
            );
        } else if let Some(step) = eager.failure().and_then(|it| it.step) {
            let need = "expects that a write has not arrived yet, or that a scheduled function has not run";
            return of_step(ScriptedOnly { step, need });
        }
    }
    drop(with_probes(planned, Purpose::Trial));
    let (report, seen) = on(Network::Live, Purpose::Verdict);
    match (seen.scripted_only, report.verdict(), scripted.failure()) {
        (Some(scripted_only), ..) => of_step(scripted_only),
        (None, Verdict::Passed, Some(_)) if notes.has_a_fault => scripted.with_hint(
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
        // Holochain's own ribosome leaves no trace.
        (None, Verdict::Failed, Some(failure))
            if report.failure().map(|it| it.step) == Some(failure.step) =>
        {
            report.with_the_trace_of(&scripted)
        }
        (None, Verdict::Passed, None) => {
            let warnings = scripted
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

fn first_scripted_only(script: &Script) -> Option<ScriptedOnly> {
    let mut has_own_now = script.agents.iter().any(|it| it == NOW);
    (script.steps.iter().zip(1..)).find_map(|(it, step)| {
        let need = it.kind.definition().needs_scripted_network(has_own_now);
        has_own_now |= it
            .kind
            .as_call()
            .is_some_and(|it| it.name.as_deref() == Some(NOW));
        need.map(|need| ScriptedOnly { step, need })
    })
}
