//! Plays steps again, to see whether they show the same.

use happ_cases::checks::Violation;
use happ_cases::judge::Seen;
use sweet_stage::StageError;

use crate::against;
use crate::explored_app::ExploredApp;
use crate::planned_step::PlannedStep;
use crate::session::{Session, StepError, Terms};

/// Whether the same check fails in the same function, for the same cause.
pub(super) fn shows(
    explored: &ExploredApp,
    plan: &[PlannedStep],
    wanted: &Violation,
) -> Result<bool, StageError> {
    if let Some(old) = &explored.old {
        return Ok(against::steps_to_show(explored, old, plan, wanted, 0).is_some());
    }
    let is_it = |it: &Violation| {
        (&it.function, &it.cause, &it.aspect) == (&wanted.function, &wanted.cause, &wanted.aspect)
    };
    sees(explored, plan, &wanted.check, |_, seen| {
        seen.violations.iter().any(is_it)
    })
}

/// Whether `is_it` holds of any step, under that one check.
pub(super) fn sees(
    explored: &ExploredApp,
    plan: &[PlannedStep],
    check: &str,
    mut is_it: impl FnMut(&PlannedStep, &Seen) -> bool,
) -> Result<bool, StageError> {
    let terms = Terms {
        only: Some(check),
        is_probed: false,
        has_a_late_agent: plan.iter().any(PlannedStep::is_a_join),
    };
    let mut session = Session::open(explored, terms)?;
    for planned in plan {
        match session.play(planned) {
            Ok(seen) if is_it(planned, &seen) => return Ok(true),
            Ok(_) => {}
            Err(StepError::Impossible(_) | StepError::Hung) => break,
        }
    }
    Ok(false)
}
