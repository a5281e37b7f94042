//! What is settled about a case before anything boots.

use holons_happ::COORDINATOR_ZOME;

use super::rehearsal::rehearse;
use crate::bootstrap::{Bootstrap, Lane};
use crate::language::{DanceTestStep, DancesTestCase};
use crate::report::{Failure, Verdict};

/// Why the case is not played, if it is not.
pub(super) enum Refusal {
    Unplayed(Verdict, String),
    Failed(Failure),
}

pub(super) fn preflight(case: &DancesTestCase, bootstrap: &Bootstrap) -> Option<Refusal> {
    if let Some(reason) = &case.skip_reason {
        return Some(Refusal::Unplayed(Verdict::Skipped, reason.clone()));
    }
    if let Some(failure) = malformed(case, bootstrap).or_else(|| rehearse(case, bootstrap)) {
        return Some(Refusal::Failed(failure));
    }
    let reason =
        conductor_need(case, bootstrap).filter(|_| matches!(bootstrap.lane(), Ok(Lane::Memory)))?;
    Some(Refusal::Unplayed(Verdict::NeedsConductor, reason))
}

/// Whether the case is skipped, or needs a conductor that it will not get.
pub(crate) fn goes_unplayed(case: &DancesTestCase, bootstrap: &Bootstrap) -> bool {
    matches!(preflight(case, bootstrap), Some(Refusal::Unplayed(..)))
}

fn malformed(case: &DancesTestCase, bootstrap: &Bootstrap) -> Option<Failure> {
    let whole = |why: &str| {
        Some(Failure {
            origin: case.origin.clone(),
            ..Failure::new(why)
        })
    };
    if !case.is_finalized() {
        return whole("the case is not finalized; call `finalize` after its last step");
    }
    if case.steps.is_empty() {
        return whole("the case has no steps, so it would check nothing");
    }
    case.steps.iter().zip(1..).find_map(|(step, number)| {
        let failure = step_fault(step, case, bootstrap)?;
        Some(Failure {
            step: Some(number),
            ..failure.at(step.origin().clone())
        })
    })
}

fn step_fault(
    step: &DanceTestStep,
    case: &DancesTestCase,
    bootstrap: &Bootstrap,
) -> Option<Failure> {
    if let Some(token) = step
        .tokens()
        .into_iter()
        .find(|token| token.ledger != case.ledger)
    {
        return Some(Failure::new(format!("{token} belongs to another case")));
    }
    let DanceTestStep::Custom { name, .. } = step else {
        return None;
    };
    let known = bootstrap.executors.keys().map(String::as_str);
    (!bootstrap.executors.contains_key(name)).then(|| {
        Failure::new(format!(
            "no executor is registered for {name:?}; add one with `Bootstrap::with_step`"
        ))
        .suggesting(holons_client::suggest(name, known))
    })
}

fn conductor_need(case: &DancesTestCase, bootstrap: &Bootstrap) -> Option<String> {
    let of_step = |(step, number): (&DanceTestStep, usize)| match step {
        DanceTestStep::CallZome { zome, .. } if zome != COORDINATOR_ZOME => {
            Some(format!("step {number} calls the zome {zome:?}"))
        }
        DanceTestStep::Custom { name, .. } if bootstrap.executors.get(name)?.needs_conductor() => {
            Some(format!("step {number} is {name:?}"))
        }
        _ => None,
    };
    let stated = case.needs_conductor.then(|| "the case says so".to_owned());
    let agents = || (!case.agents.is_empty()).then(|| "the case names agents".to_owned());
    stated
        .or_else(agents)
        .or_else(|| case.steps.iter().zip(1..).find_map(of_step))
}
