//! Puts upgrades into a generated case.

use dance_engine::explore::Dice;
use happ_cases::steps::{StepKind, Upgrade};

use crate::explored_app::ExploredApp;
use crate::knowledge::Knowledge;
use crate::old_build::{OldBuild, counterpart};
use crate::planned_step::{PlannedStep, well_formed};

/// The place of the step that an upgrade comes before, and its agent unless it is of all.
type Placed = (usize, Option<usize>);

#[derive(Clone, Copy)]
pub(crate) enum Way {
    /// All upgrade at once, so the new code meets old data.
    Together,
    /// One does so early and the others later or never, so the builds meet each other.
    InTurn,
}

impl Way {
    pub(crate) fn upgrades(
        self,
        explored: &ExploredApp,
        plan: &[PlannedStep],
        knowledge: &Knowledge,
        dice: &mut Dice,
    ) -> Vec<Placed> {
        let earliest = plan
            .iter()
            .rposition(PlannedStep::is_a_join)
            .map_or(0, |it| it + 1);
        let anywhere =
            |dice: &mut Dice, from: usize| from + dice.below(plan.len().saturating_sub(from));
        match self {
            Self::Together => {
                let calls = plan.iter().enumerate().skip(earliest);
                let calls = Vec::from_iter(calls.filter_map(|(at, it)| {
                    Some((at, knowledge.functions[it.as_call()?.function].has_written))
                }));
                // Between a write and a read, and rather late, when there is most to read.
                let gaps = Vec::from_iter(
                    calls
                        .windows(2)
                        .filter(|it| it[0].1 && !it[1].1)
                        .map(|it| it[1].0),
                );
                let gap = gaps.get(dice.below(gaps.len()).max(dice.below(gaps.len())));
                let gap = gap.copied().filter(|_| dice.percent(80));
                vec![(gap.unwrap_or_else(|| anywhere(dice, earliest + 1)), None)]
            }
            Self::InTurn => {
                let first = anywhere(dice, earliest).min(anywhere(dice, earliest));
                let pioneer = dice.below(explored.agents.len());
                vec![
                    (first, Some(pioneer)),
                    (anywhere(dice, first + 1) + anywhere(dice, 0), None),
                ]
            }
        }
    }
}

/// It is empty if no upgrade has a place in it.
pub(crate) fn with_upgrades(
    explored: &ExploredApp,
    old: &OldBuild,
    plan: &[PlannedStep],
    upgrades: &[Placed],
) -> Vec<PlannedStep> {
    let (mut steps, mut upgraded) = (Vec::new(), Vec::new());
    for (at, planned) in plan.iter().enumerate() {
        for (_, agent) in upgrades.iter().filter(|it| it.0 == at) {
            let agents = Vec::from_iter(agent.map(|it| explored.agents[it].clone()));
            steps.push(PlannedStep::Other(StepKind::Upgrade(Upgrade {
                to: None,
                agents,
            })));
            upgraded.push(*agent);
        }
        // A function that is new is there only for those who have upgraded.
        let is_there = planned.calls().iter().all(|call| {
            let (function, owner) = (
                &explored.functions[call.function],
                call.on.unwrap_or(call.by),
            );
            upgraded.iter().any(|it| it.is_none_or(|it| it == owner))
                || counterpart(&old.app, &function.zome, &function.name).is_some()
        });
        steps.extend(is_there.then(|| planned.clone()));
    }
    if upgraded.is_empty() {
        Vec::new()
    } else {
        well_formed(&steps)
    }
}
