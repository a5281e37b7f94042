//! What is settled about a case before anything boots.

use dance_engine::player::NotPlayed;
use dance_report::{Failure, Lane, Verdict};
use holons_happ::COORDINATOR_ZOME;

use super::Executors;
use super::dry_run::dry_run;
use crate::planning::DancesTestCase;
use crate::space::SpaceConfig;
use crate::steps::{DanceTestStep, any_step};

pub(crate) fn preflight(
    case: &DancesTestCase,
    config: &SpaceConfig,
    executors: &Executors,
) -> Option<NotPlayed> {
    if let Some(reason) = &case.skip_reason {
        return Some(NotPlayed::Ignored(Verdict::Skipped, reason.clone()));
    }
    if let Some(failure) = malformed(case, executors).or_else(|| dry_run(case, config)) {
        return Some(NotPlayed::Failed(failure));
    }
    let reason =
        conductor_need(case, executors).filter(|_| matches!(config.lane, Ok(Lane::Memory)))?;
    Some(NotPlayed::Ignored(Verdict::NeedsConductor, reason))
}

fn malformed(case: &DancesTestCase, executors: &Executors) -> Option<Failure> {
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
        let failure = step_fault(step, case, executors)?;
        Some(Failure {
            step: Some(number),
            ..failure.at(step.origin().clone())
        })
    })
}

fn step_fault(
    step: &DanceTestStep,
    case: &DancesTestCase,
    executors: &Executors,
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
    let known = executors.keys().map(String::as_str);
    (!executors.contains_key(name)).then(|| {
        Failure::new(format!(
            "no executor is registered for {name:?}; add one with `Bootstrap::with_step`"
        ))
        .suggesting(dance_source::suggest(name, known))
    })
}

fn conductor_need(case: &DancesTestCase, executors: &Executors) -> Option<String> {
    let of_step = |(step, number): (&DanceTestStep, usize)| match step {
        DanceTestStep::CallZome { zome, .. } if zome != COORDINATOR_ZOME => {
            Some(format!("step {number} calls the zome {zome:?}"))
        }
        DanceTestStep::Custom { name, .. } if executors.get(name)?.needs_conductor() => {
            Some(format!("step {number} is {name:?}"))
        }
        any_step!(making | editing | loading | checking | calling | networking | transacting) => {
            None
        }
    };
    let stated = case.needs_conductor.then(|| "the case says so".to_owned());
    let agents = || (!case.agents.is_empty()).then(|| "the case names agents".to_owned());
    stated
        .or_else(agents)
        .or_else(|| case.steps.iter().zip(1..).find_map(of_step))
}
