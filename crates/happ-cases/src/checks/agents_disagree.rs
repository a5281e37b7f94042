//! `agents_disagree`: a read answers two agents differently, though they hold the same data.

use dance_engine::player::Checked;
use sweet_stage::CallError;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write};
use crate::value::{is_same, leaves, show};

/// Two agents who each toss a coin get the same six times more once in 4,096.
const REPEATS: usize = 6;

/// The check's name.
pub const WORD: &str = "agents_disagree";

pub(super) struct AgentsDisagree;

impl Check for AgentsDisagree {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::ComparedCall)
    }

    fn on_shared_read(
        &mut self,
        player: &mut Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Checked<Option<Violation>> {
        let (is_shared, violation) = compare(player, made)?;
        learnt.is_shared = is_shared;
        learnt.chance(WORD, is_shared.is_some());
        Ok(violation)
    }
}

/// Whether all get the same. None if that says nothing: the read is of private data, or it failed
/// for all. A read that differs from one call to the next is not shared, and is no violation.
fn compare(player: &mut Player, made: &FinishedCall) -> Checked<(Option<bool>, Option<Violation>)> {
    if is_of_private_data(player, made) {
        return Ok((None, None));
    }
    for agent in player
        .agents()
        .iter()
        .filter(|it| it.name() != made.call.by)
    {
        let other = player.call_as(agent.name(), &made.call)?;
        if !player.history.writes_of(made.step).is_empty() {
            return Ok((None, None));
        }
        if is_alike(made, &other) {
            continue;
        }
        // A peer may have written on a signal, which no call shows.
        if !player.deliver_all()?.arrivals.is_empty() {
            return Ok((None, None));
        }
        for first in [made, &other].repeat(REPEATS) {
            if !is_alike(first, &player.call(&first.call)?) {
                return Ok((Some(false), None));
            }
        }
        return Ok((Some(false), Some(violation(player, [made, &other]))));
    }
    Ok((made.result.is_ok().then_some(true), None))
}

fn is_alike(a: &FinishedCall, b: &FinishedCall) -> bool {
    match (&a.result, &b.result) {
        (Ok(a), Ok(b)) => is_same(a, b),
        // That is for another check to tell.
        (Err(CallError::Trap { .. }), _) | (_, Err(CallError::Trap { .. })) => true,
        (a, b) => a.is_ok() == b.is_ok(),
    }
}

fn is_of_private_data(player: &Player, made: &FinishedCall) -> bool {
    let mut private = (player.history.writes.iter()).filter(|it| it.content.is_private);
    let given = leaves(&made.input);
    private.any(|it| {
        let own = it.as_value();
        (given.iter().filter(|it| it.is_bin()))
            .any(|it| is_same(it, &own["hash"]) || is_same(it, &own["entry_hash"]))
    })
}

fn violation(player: &Player, pair: [&FinishedCall; 2]) -> Violation {
    let function = &pair[0].call.function;
    let sentence = format!(
        "{function} answers {} and {} differently though they hold the same data, so they will never see the same.",
        pair[0].agent, pair[1].agent
    );
    let mut violation = Violation::new(WORD, function, sentence);
    violation.details.extend(pair.map(|it| match &it.result {
        Ok(result) => format!("{} gets {}", it.agent, show(result, &player.history.names)),
        Err(error) => format!("for {}, {}", it.agent, it.describe(error)),
    }));
    let parts = pair.map(|it| it.result.as_ref().map(leaves).unwrap_or_default());
    let is_in_both = |it: &Write| {
        parts
            .iter()
            .all(|parts| parts.contains(&it.hash.get_raw_39().into()))
    };
    let mut writes = player.history.writes.iter();
    match writes.any(|it| it.content.is_private && is_in_both(it)) {
        true => violation
            .details
            .push("both are led to one entry, which is private".to_owned()),
        false => violation.may_be_personal = true,
    }

    violation
}
