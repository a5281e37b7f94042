//! Makes the case of a violation as small as it will go, within a bound on work and not on time.

use std::cell::Cell;

use dance_engine::explore::shrink;
use happ_cases::checks::{Violation, agents_disagree};

use crate::against;
use crate::explored_app::ExploredApp;
use crate::planned_step::{PlannedStep, ending, well_formed};
use crate::replay::shows;

/// What a play costs beside its steps, in steps.
const LEASE: usize = 3;
const NEW_CONDUCTORS: usize = 120;

/// None if the violation does not show again. Each step of `plan` has whether it changed or left anything.
pub(super) fn shortest(
    explored: &ExploredApp,
    plan: &[(PlannedStep, bool)],
    violation: &Violation,
    steps: usize,
) -> Option<Vec<PlannedStep>> {
    // Under another check, agents that differ would end the case before its violation.
    let mut plan = plan.to_vec();
    let count = plan.len() - usize::from(violation.is(agents_disagree::WORD));
    plan[..count]
        .iter_mut()
        .for_each(|it| it.0.stop_comparing());
    let all = Vec::from_iter(plan.iter().map(|it| it.0.clone()));
    let last = all
        .iter()
        .rev()
        .find_map(PlannedStep::as_call)
        .map(|it| it.function);
    let counts = |it: &&(PlannedStep, bool)| it.1 || it.0.as_call().map(|it| it.function) == last;
    let slim = well_formed(&Vec::from_iter(
        plan.iter().filter(counts).map(|it| it.0.clone()),
    ));
    let fails = |plan: &Vec<PlannedStep>| shows(explored, plan, violation).unwrap_or_default();
    let mut cheap = all.clone();
    cheap.retain(|it| !it.spends_conductors());
    let mut guesses = vec![
        ending(&cheap, 1),
        ending(&all, 3),
        ending(&slim, 4),
        ending(&slim, 8),
        slim,
        all,
    ];
    guesses.dedup_by_key(|it| format!("{it:?}"));
    let (start, left) = (guesses.into_iter().find(fails)?, Cell::new(steps));
    let fails_within_the_bound = |plan: &Vec<PlannedStep>| {
        let start = if plan.iter().any(PlannedStep::spends_conductors) {
            NEW_CONDUCTORS
        } else {
            LEASE
        };
        let plays = 1 + usize::from(explored.old.is_some());
        let had = left.replace(left.get().saturating_sub(plays * (start + plan.len())));
        had > 0 && !dance_engine::interrupt::is_requested() && fails(plan)
    };
    let mut plan = shrink(explored, start, &fails_within_the_bound).0;
    // A case that compares builds fails at its last difference.
    if let Some(old) = &explored.old {
        plan.truncate(against::steps_to_show(explored, old, &plan, violation, 0)?);
    }
    Some(plan)
}
