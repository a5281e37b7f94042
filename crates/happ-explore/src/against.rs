//! Holds a generated case against the old build: as it is, and with upgrades put into it.

use dance_engine::explore::Dice;
use dance_source::Origin;
use happ_cases::checks::Violation;
use happ_cases::comparison::Comparison;
use happ_cases::script::Script;
use happ_cases::steps::Step;

use crate::explored_app::ExploredApp;
use crate::generator::Played;
use crate::input::with_rich_texts;
use crate::knowledge::Knowledge;
use crate::old_build::OldBuild;
use crate::planned_step::{PlannedCall, PlannedStep};
use crate::upgrades::{Way, with_upgrades};

/// A case of at most so many steps is upgraded in both ways, and a longer one in one.
const SHORT: usize = 12;
/// Of the cases. A plain word is the same however it is tidied, and a rich one may be refused.
const RICH_PERCENT: usize = 35;

/// Puts what the comparisons show in the place of what the other checks have found.
pub(super) fn compare(
    explored: &ExploredApp,
    old: &OldBuild,
    played: &mut Played,
    knowledge: &Knowledge,
    dice: &mut Dice,
) {
    (played.violations, played.remarks.chances) = Default::default();
    if played.has_hung {
        return;
    }
    played.plan.iter_mut().for_each(|it| it.0.stop_comparing());
    let is_rich = dice.percent(RICH_PERCENT);
    let plan = Vec::from_iter(played.plan.iter().map(
        |it| match it.0.as_call().filter(|_| is_rich) {
            Some(call) => PlannedStep::Call(PlannedCall {
                input: with_rich_texts(&call.input),
                ..call.clone()
            }),
            None => it.0.clone(),
        },
    ));
    let ways = match plan.len() {
        _ if !old.can_upgrade => &[][..],
        ..=SHORT => &[Way::Together, Way::InTurn],
        _ => dice.one_of([&[Way::Together][..], &[Way::InTurn]]),
    };
    let upgraded = Vec::from_iter(ways.iter().map(|it| {
        with_upgrades(
            explored,
            old,
            &plan,
            &it.upgrades(explored, &plan, knowledge, dice),
        )
    }));
    let mut comparison = Comparison::new(&explored.context);
    for plan in [plan]
        .into_iter()
        .chain(upgraded)
        .filter(|it| !it.is_empty())
    {
        let (script, ends) = script_of(explored, old, &plan);
        for (step, violation) in played
            .remarks
            .take("a generated case", comparison.judge(&script, 0))
        {
            let is_idle = |planned: &PlannedStep| {
                played
                    .plan
                    .iter()
                    .any(|it| !it.1 && it.0.id() == planned.id())
            };
            let lead_up = plan.iter().take(steps_up_to(step, &ends));
            let lead_up =
                Vec::from_iter(lead_up.map(|it| (it.clone(), it.id().is_none() || !is_idle(it))));
            played.differences.push((lead_up, violation));
        }
    }
}

/// How many steps it takes until the same check fails for the same cause, if it does. A difference that
/// `seeds` other seeds show to be chance does not count.
pub(super) fn steps_to_show(
    explored: &ExploredApp,
    old: &OldBuild,
    plan: &[PlannedStep],
    wanted: &Violation,
    seeds: u64,
) -> Option<usize> {
    let (script, ends) = script_of(explored, old, plan);
    let compared = Comparison::new(&explored.context)
        .judge(&script, seeds)
        .ok()?;
    let is_it = |it: &Violation| (&it.check, &it.cause) == (&wanted.check, &wanted.cause);
    compared
        .violations
        .iter()
        .find(|it| is_it(&it.1))
        .map(|it| steps_up_to(it.0, &ends))
}

fn steps_up_to(number: usize, ends: &[usize]) -> usize {
    1 + ends.partition_point(|it| *it < number)
}

/// Also gives the number of the last step that each planned one comes to.
fn script_of(explored: &ExploredApp, old: &OldBuild, plan: &[PlannedStep]) -> (Script, Vec<usize>) {
    let (mut script, mut ids, mut ends) = (
        explored.script(plan.iter().any(PlannedStep::is_a_join)),
        Vec::new(),
        Vec::new(),
    );
    for planned in plan {
        let kinds = planned.resolved(explored, &mut ids).into_iter();
        script
            .steps
            .extend(kinds.map(|it| Step::new(Origin::default(), it)));
        ends.push(script.steps.len());
    }
    (old.starting(script), ends)
}
