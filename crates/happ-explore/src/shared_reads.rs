//! Whether a read on which agents differ is meant to give all of them the same.
//!
//! Nothing in a zome says so, and many a read is for the asker alone. So a difference counts only
//! if the read has been seen to be for all, in one of two ways.

use happ_cases::checks::agents_disagree;
use happ_cases::judge::Seen;
use happ_cases::value::{Value, tells};
use sweet_stage::StageError;

use crate::explored_app::ExploredApp;
use crate::planned_step::{PlannedCall, PlannedStep, well_formed};
use crate::replay::sees;

const CHECK: &str = agents_disagree::WORD;

/// What is known of one read on which agents have differed.
#[derive(Default)]
pub(super) struct Doubts {
    /// How often there was no sign that it is meant for all.
    pub(super) count: usize,
    /// It has told every agent the same, and that was not nothing.
    pub(super) has_agreed: bool,
    /// Agents have differed on it with every write delivered at once.
    differs_in_calm: bool,
}

/// `plan` ends in the read. Each step has whether it changed or left anything.
pub(super) fn is_for_all(
    explored: &ExploredApp,
    plan: &[(PlannedStep, bool)],
    read: &PlannedCall,
    doubts: &mut Doubts,
) -> Result<bool, StageError> {
    let needed = PlannedStep::Call(read.clone()).needs();
    let calls = plan.iter().filter_map(|(planned, matters)| {
        let call = planned
            .as_call()
            .filter(|it| *matters || needed.contains(&it.id))?;
        Some(PlannedCall {
            is_compared: false,
            ..call.clone()
        })
    });
    let calls = Vec::from_iter(calls);
    for writer in 0..explored.agents.len() {
        if is_shown_to_bystanders(explored, &calls, read, writer)? {
            return Ok(true);
        }
    }
    doubts.differs_in_calm = doubts.differs_in_calm || differs_in_calm(explored, &calls, read)?;
    Ok(doubts.has_agreed && !doubts.differs_in_calm)
}

/// Whether agents who have done nothing, and whom nobody has named, are told the same of one
/// agent's writes as that agent is. No inbox, and no list of one's own things, does that.
fn is_shown_to_bystanders(
    explored: &ExploredApp,
    calls: &[PlannedCall],
    read: &PlannedCall,
    writer: usize,
) -> Result<bool, StageError> {
    let is_a_bystander =
        |name: &String| explored.agents.contains(name) && *name != explored.agents[writer];
    let is_own = |it: &&PlannedCall| {
        it.by == writer && !it.input.names().iter().any(|it| is_a_bystander(&it.root))
    };
    let own = well_formed(&Vec::from_iter(
        calls.iter().filter(is_own).cloned().map(PlannedStep::Call),
    ));
    // What it answers before any write says nothing of who is told.
    let (mut at_first, is_about_a_write) =
        (None, !PlannedStep::Call(read.clone()).needs().is_empty());
    let is_it = |planned: &PlannedStep, seen: &Seen| {
        let Some(answer) = seen
            .answer
            .as_ref()
            .filter(|_| planned.as_call().is_some_and(|it| it.is_compared))
        else {
            return false;
        };
        let result = answer.result.clone().unwrap_or(Value::Nil);
        let is_news = is_about_a_write || *at_first.get_or_insert(result.clone()) != result;
        is_news
            && answer.learnt.is_shared == Some(true)
            && !result.is_bool()
            && tells(&result, &answer.input)
    };
    Ok(!own.is_empty() && sees(explored, &asked_after_each(own, read), CHECK, is_it)?)
}

/// Whether agents differ even when each write reaches all before the next is made. If not, the
/// order of delivery is to blame.
fn differs_in_calm(
    explored: &ExploredApp,
    calls: &[PlannedCall],
    read: &PlannedCall,
) -> Result<bool, StageError> {
    let calm = asked_after_each(calls.iter().cloned().map(PlannedStep::Call).collect(), read);
    let differs = |_: &PlannedStep, seen: &Seen| {
        seen.answer
            .as_ref()
            .is_some_and(|it| it.learnt.is_shared == Some(false))
    };
    sees(explored, &calm, CHECK, differs)
}

fn asked_after_each(calls: Vec<PlannedStep>, read: &PlannedCall) -> Vec<PlannedStep> {
    let asked = [PlannedStep::AGREEMENT, PlannedStep::Call(read.clone())];
    let rounds = calls
        .into_iter()
        .flat_map(|it| [it].into_iter().chain(asked.clone()));
    asked.clone().into_iter().chain(rounds).collect()
}
