//! Whether a read on which agents differ is meant to give all of them the same.
//!
//! Nothing in a zome says so, and many a read is for the asker alone. So a difference counts only
//! if the read has been seen to be for all, in one of two ways.

use happ_cases::check_kind::CheckKind;
use happ_cases::inspect::Seen;
use happ_cases::value::{Value, tells};
use sweet_stage::StageError;

use crate::act::{Act, Turn, well_formed};
use crate::ground::Ground;
use crate::lore::Habits;
use crate::replay::sees;

const CHECK: &str = CheckKind::AgentsDisagree.word();

/// `acts` end in the read. Each has whether it changed or left anything.
pub(super) fn is_for_all(
    ground: &Ground,
    acts: &[(Act, bool)],
    read: &Turn,
    habits: &mut Habits,
) -> Result<bool, StageError> {
    let needed = Act::Call(read.clone()).needs();
    let calls = acts.iter().filter_map(|(act, matters)| {
        let turn = act
            .turn()
            .filter(|it| *matters || needed.contains(&it.id))?;
        Some(Turn {
            is_compared: false,
            ..turn.clone()
        })
    });
    let calls = Vec::from_iter(calls);
    for writer in 0..ground.agents.len() {
        if is_shown_to_bystanders(ground, &calls, read, writer)? {
            return Ok(true);
        }
    }
    habits.differs_in_calm = habits.differs_in_calm || differs_in_calm(ground, &calls, read)?;
    Ok(habits.has_agreed && !habits.differs_in_calm)
}

/// Whether agents who have done nothing, and whom nobody has named, are told the same of one
/// agent's writes as that agent is. No inbox, and no list of one's own things, does that.
fn is_shown_to_bystanders(
    ground: &Ground,
    calls: &[Turn],
    read: &Turn,
    writer: usize,
) -> Result<bool, StageError> {
    let is_a_bystander =
        |name: &String| ground.agents.contains(name) && *name != ground.agents[writer];
    let is_own =
        |it: &&Turn| it.by == writer && !it.input.names().iter().any(|it| is_a_bystander(&it.root));
    let own = well_formed(&Vec::from_iter(
        calls.iter().filter(is_own).cloned().map(Act::Call),
    ));
    // What it answers before any write says nothing of who is told.
    let (mut at_first, is_about_a_write) = (None, !Act::Call(read.clone()).needs().is_empty());
    let is_it = |act: &Act, seen: &Seen| {
        let Some(answer) = seen
            .answer
            .as_ref()
            .filter(|_| act.turn().is_some_and(|it| it.is_compared))
        else {
            return false;
        };
        let result = answer.result.clone().unwrap_or(Value::Nil);
        let is_news = is_about_a_write || *at_first.get_or_insert(result.clone()) != result;
        is_news
            && answer.is_shared == Some(true)
            && !result.is_bool()
            && tells(&result, &answer.input)
    };
    Ok(!own.is_empty() && sees(ground, &asked_after_each(own, read), CHECK, is_it)?)
}

/// Whether agents differ even when each write reaches all before the next is made. If not, the
/// order of delivery is to blame.
fn differs_in_calm(ground: &Ground, calls: &[Turn], read: &Turn) -> Result<bool, StageError> {
    let calm = asked_after_each(calls.iter().cloned().map(Act::Call).collect(), read);
    let differs = |_: &Act, seen: &Seen| {
        seen.answer
            .as_ref()
            .is_some_and(|it| it.is_shared == Some(false))
    };
    sees(ground, &calm, CHECK, differs)
}

fn asked_after_each(calls: Vec<Act>, read: &Turn) -> Vec<Act> {
    let asked = [Act::Agree, Act::Call(read.clone())];
    let rounds = calls
        .into_iter()
        .flat_map(|it| [it].into_iter().chain(asked.clone()));
    asked.clone().into_iter().chain(rounds).collect()
}
