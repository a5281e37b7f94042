//! The checks on what a step sets off in the zomes: `trap`, `callback_failed` and `writes_race`.

use sweet_stage::{CallError, IncidentKind, Site};

use super::breach::Breach;
use crate::app::is_callback;
use crate::check_kind::CheckKind;
use crate::play::{Player, Sighting};
use crate::trace::Trace;
use crate::value::cut;

const ERROR_LETTERS: usize = 1000;

pub(super) fn judge(player: &Player, sightings: &[Sighting]) -> Vec<Breach> {
    let mut breaches: Vec<Breach> = Vec::new();
    for seen in sightings {
        let is_its_trap = |it: &&mut Breach| it.is(CheckKind::Trap) && it.function == seen.function;
        if let IncidentKind::CallbackFailed(CallError::Trap { .. }) = seen.kind
            && let Some(trap) = breaches.iter_mut().rfind(is_its_trap)
        {
            trap.is_of_a_callback = true;
        } else if let Some(mut breach) = breach(player, seen) {
            let line = player.app.catalog.line_of(&seen.zome, &breach.function);
            breach.source = breach.source.or(line);
            breaches.push(breach);
        }
    }
    breaches
}

fn breach(player: &Player, seen: &Sighting) -> Option<Breach> {
    let (function, limits) = (&seen.function, player.app.limits);
    let site = format!("{}'s {function}", seen.agent);
    let raise =
        |field: &str| format!("if it needs more, raise `{field}` under `limits` in dance.yaml");
    let mut runaway = match &seen.kind {
        IncidentKind::Panicked(message)
        | IncidentKind::CallbackFailed(CallError::Trap { message, .. }) => {
            return Some(trap(function, panic_in(seen, &site), message));
        }
        IncidentKind::CallbackFailed(error) => return Some(failed_callback(seen, &site, error)),
        IncidentKind::RacesWith(rival) => return Some(race(player, &site, rival)),
        IncidentKind::NotFound | IncidentKind::BadInput | IncidentKind::LoggedError(_) => {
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
            Breach::of(CheckKind::Trap, function, sentence).detail(raise("call_depth"))
        }
    };
    runaway.is_a_runaway = true;
    Some(runaway)
}

fn panic_in(seen: &Sighting, site: &str) -> String {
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

fn trap(function: &str, sentence: String, message: &str) -> Breach {
    let trace = Trace::of(message);
    let breach = Breach::of(CheckKind::Trap, function, sentence).detail(trace.to_string());
    breach.caused_by(trace.place().unwrap_or(function.to_owned()))
}

fn failed_callback(seen: &Sighting, site: &str, error: &CallError) -> Breach {
    let after = seen
        .call
        .as_ref()
        .map(|it| format!(" after {it}"))
        .unwrap_or_default();
    let (what, cure) = match error {
        CallError::UnknownFunction { .. } => {
            (format!("is to run{after}, and does not exist"), None)
        }
        CallError::Unauthorized { .. } => (
            format!("is not let in{after}"),
            Some("`init` must grant everyone access to `recv_remote_signal`"),
        ),
        _ => (format!("fails{after}"), None),
    };
    let sentence = format!(
        "{site} {what}, so its work is lost. Holochain only logs that, and no client is told."
    );
    let error = match error {
        CallError::BadInput { .. } => "it could not decode its input".to_owned(),
        _ => cut(&error.to_string(), ERROR_LETTERS),
    };
    let mut breach = Breach::of(CheckKind::CallbackFailed, &seen.function, sentence).detail(error);
    breach.details.extend(cure.map(str::to_owned));
    breach
}

fn race(player: &Player, site: &str, rival: &Site) -> Breach {
    let pair = match rival.to_string() == site {
        true => format!("Two runs of {site}"),
        false => format!("{rival} and then {site}"),
    };
    let sentence = format!(
        "{pair} write to one chain in strict order. Holochain runs them side by side, so one finds that the chain's head has moved, and its writes are lost."
    );
    let cure =
        "have both write with `ChainTopOrdering::Relaxed`, or make all the writes in one call";
    let mut breach =
        Breach::of(CheckKind::WritesRace, &rival.function, sentence).detail(cure.to_owned());
    breach.source = player.app.catalog.line_of(&rival.zome, &rival.function);
    breach
}
