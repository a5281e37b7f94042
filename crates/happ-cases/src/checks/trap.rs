//! `trap`: a function or a callback panics, or runs past a limit.

use sweet_stage::{CallError, IncidentKind};

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::app::is_callback;
use crate::play::{FinishedCall, Player, SeenIncident};
use crate::trap_trace::Trace;

pub(crate) const WORD: &str = "trap";

pub(super) struct Trap;

impl Check for Trap {
    fn about(&self) -> About {
        About::new(WORD, Topic::GraveFault, Needs::Call)
    }

    fn on_call(&mut self, _: &Player, _: &FinishedCall, learnt: &mut Learnt) -> Option<Violation> {
        learnt.chance(WORD, true);
        None
    }

    fn on_incident(
        &mut self,
        player: &Player,
        seen: &SeenIncident,
        found: &mut [Violation],
    ) -> Option<Violation> {
        let is_its_trap = |it: &&mut Violation| it.is(WORD) && it.function == seen.function;
        if let IncidentKind::CallbackFailed(CallError::Trap { .. }) = seen.kind
            && let Some(trap) = found.iter_mut().rfind(is_its_trap)
        {
            trap.is_of_a_callback = true;
            return None;
        }
        violation(player, seen)
    }
}

fn violation(player: &Player, seen: &SeenIncident) -> Option<Violation> {
    let (function, limits) = (&seen.function, player.app.limits);
    let site = seen.site();
    let raise =
        |field: &str| format!("if it needs more, raise `{field}` under `limits` in dance.yaml");
    let mut runaway = match &seen.kind {
        IncidentKind::Panicked(message)
        | IncidentKind::CallbackFailed(CallError::Trap { message, .. }) => {
            return Some(trap(function, panic_in(seen, &site), message));
        }
        IncidentKind::CallbackFailed(_)
        | IncidentKind::RacesWith(_)
        | IncidentKind::NotFound
        | IncidentKind::BadInput
        | IncidentKind::LoggedError(_) => {
            return None;
        }
        IncidentKind::OutOfInstructions(message) => {
            let sentence = format!(
                "{site} never finished: it ran past Holochain's limit on instructions, which holds a conductor's thread for long and then fails."
            );
            trap(function, sentence, message)
        }
        IncidentKind::OutOfMemory(message) => {
            let sentence = format!(
                "{site} ran out of memory, at the limit of {} MiB. Holochain would let it take up to 4 GiB of its user's machine.",
                limits.memory_mib
            );
            trap(function, sentence, message).detail(raise("memory_mib"))
        }
        IncidentKind::TooDeep(waiting) => {
            let circle = Vec::from_iter(
                waiting
                    .iter()
                    .skip_while(|it| *it != function)
                    .map(|it| &**it),
            );
            let what = match circle[..] {
                [] => format!("{site} is called"),
                [_] => format!("{site} calls itself without end,"),
                _ => format!("{} call each other without end,", circle.join(" and ")),
            };
            let sentence = format!(
                "{what} past the limit of {} nested calls. Holochain has no such limit, so its conductor would run out of threads.",
                limits.call_depth
            );
            Violation::new(WORD, function, sentence).detail(raise("call_depth"))
        }
    };
    runaway.is_a_runaway = true;
    Some(runaway)
}

fn panic_in(seen: &SeenIncident, site: &str) -> String {
    let function = &seen.function;
    let during = |word: &str| {
        seen.call
            .as_ref()
            .map(|it| format!(" {word} {it}"))
            .unwrap_or_default()
    };
    match &**function {
        _ if seen.is_direct => format!(
            "{function} panics on an input of its own type, so its client gets no reason, and no result."
        ),
        "validate" => format!(
            "{site} panics{}, so the write is neither accepted nor refused.",
            during("on a write of")
        ),
        "init" => format!("{site} panics, so no call to that cell can succeed."),
        _ if is_callback(function) || seen.call.is_none() => format!(
            "{site} panics{}, so the rest of its work is lost, and no client is told.",
            during("after")
        ),
        _ => format!(
            "{site} panics{}, so its caller gets no reason, and no result.",
            during("under")
        ),
    }
}

fn trap(function: &str, sentence: String, message: &str) -> Violation {
    let trace = Trace::of(message);
    let violation = Violation::new(WORD, function, sentence).detail(trace.to_string());
    violation.caused_by(trace.place().unwrap_or(function.to_owned()))
}
