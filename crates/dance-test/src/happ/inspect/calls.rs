//! The checks that one call settles: `trap`, `failed_call_has_effects` and `read_writes`.

use sweet_stage::CallError;

use super::breach::Breach;
use super::naming::is_named_as_a_read;
use crate::happ::check_kind::CheckKind;
use crate::happ::play::{Made, Player, Write};
use crate::happ::trace::Trace;

/// `failed_callbacks` is how many had failed before this call.
pub(super) fn judge(player: &Player, made: &Made, failed_callbacks: &mut usize) -> Vec<Breach> {
    let (function, writes) = (&made.call.function, player.story.writes_of(made.step));
    let mut breaches = Vec::new();
    match &made.result {
        Err(CallError::Trap { message, .. }) => {
            let sentence = format!(
                "{function} panics on an input of its own type, so its client gets no reason, and no result."
            );
            breaches.push(trap(function, sentence, message));
        }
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
    let callbacks = player.cast.callback_failures().unwrap_or_default();
    for failure in callbacks.iter().skip(*failed_callbacks) {
        if let CallError::Trap { message, .. } = &failure.error {
            let (agent, callback) = (&failure.agent, &failure.function);
            let sentence = format!(
                "{agent}'s {callback} panics after {function}, so the rest of its work is lost, and no client is told."
            );
            let mut zomes = player.app.catalog.zomes.iter();
            let zome = zomes.find(|it| it.code.name == failure.zome);
            let mut breach = trap(callback, sentence, message);
            breach.source = zome.and_then(|it| it.line_of(callback));
            breaches.push(breach);
        }
    }
    *failed_callbacks = callbacks.len();

    breaches
}

fn trap(function: &str, sentence: String, message: &str) -> Breach {
    let trace = Trace::of(message);
    let breach = Breach::of(CheckKind::Trap, function, sentence).detail(trace.to_string());
    breach.caused_by(trace.place().unwrap_or(function.to_owned()))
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
