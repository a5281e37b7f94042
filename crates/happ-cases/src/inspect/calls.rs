//! The checks that one call settles: `failed_call_has_effects` and `read_writes`.

use sweet_stage::CallError;

use super::breach::Breach;
use super::naming::is_named_as_a_read;
use crate::check_kind::CheckKind;
use crate::play::{Made, Player, Write};

pub(super) fn judge(player: &Player, made: &Made) -> Vec<Breach> {
    let (function, writes) = (&made.call.function, player.story.writes_of(made.step));
    let mut breaches = Vec::new();
    match &made.result {
        // That is for `trap` to tell.
        Err(CallError::Trap { .. }) => {}
        Err(error) => breaches.extend(effects(player, made, error)),
        Ok(_) if is_named_as_a_read(function) && !writes.is_empty() => {
            let sentence = format!(
                "{function} is named as a read but writes, so reading grows the chain, and can make another call fail."
            );
            let breach = Breach::of(CheckKind::ReadWrites, function, sentence);
            breaches.push(breach.detail(format!("it wrote: {}", listed(player, writes))));
        }
        Ok(_) => {}
    }
    breaches
}

fn effects(player: &Player, made: &Made, error: &CallError) -> Option<Breach> {
    let (function, signalled) = (&made.call.function, player.story.signalled());
    let (what, harm, detail) = match (player.story.writes_of(made.step), &signalled[..]) {
        ([], []) => return None,
        ([], agents) => (
            "has sent a signal",
            "a client is told of something that did not happen",
            format!("it signalled {}", agents.join(" and ")),
        ),
        (writes, _) => (
            "has written in another cell",
            "a client that tries again writes that twice",
            format!("it wrote: {}", listed(player, writes)),
        ),
    };
    let sentence = format!("{function} fails after it {what}, so {harm}.");
    let breach = Breach::of(CheckKind::FailedCallHasEffects, function, sentence);
    Some(breach.detail(detail).detail(made.describe(error)))
}

fn listed(player: &Player, writes: &[Write]) -> String {
    let mut each = Vec::from_iter(writes.iter().map(|it| {
        let subject =
            (it.content.subject.iter()).map(|it| format!(" {}", player.app.type_name(it)));
        format!(
            "{}'s {}{}",
            it.author,
            it.content.kind.word(),
            String::from_iter(subject)
        )
    }));
    each.dedup();
    each.join(", ")
}
