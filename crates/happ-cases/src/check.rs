//! What can be found wrong with a case before any conductor starts.

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::suggest;
use sweet_stage::key_of;

use crate::app::{App, Miss};
use crate::check_kind::{CheckKind, LOGS_ERROR, SIGNAL_BURST};
use crate::encode::encode;
use crate::step::{Call, Expect, Script, Step, Word};
use crate::value::Names;

/// The agents of a case, and those that the settings name.
pub(crate) fn agents_names(app: &App, agents: &[String]) -> Names {
    let mut names = Names::default();
    for agent in agents.iter().chain(&app.mentioned) {
        if let Ok(key) = key_of(agent) {
            names.bind(agent, key.get_raw_39().into());
        }
    }
    names
}

/// The first call to a function that is not there, or with an input that its type refuses.
pub(crate) fn check(app: &App, script: &Script) -> Checked {
    check_allowed(app, script)?;
    let mut names = None;
    for (step, number) in script.steps.iter().zip(1..) {
        let names = names.get_or_insert_with(|| agents_names(app, &script.agents));
        check_step(app, step, names).map_err(|mut failure| {
            failure.step = Some(number);
            failure.origin.get_or_insert_with(|| step.origin.clone());
            failure
        })?;
    }
    Ok(())
}

/// What a case must have for its `check` to be able to fail, if it has not.
pub(crate) fn lacking_for(kind: CheckKind, script: &Script) -> Option<&'static str> {
    let has = |is_it: fn(&Word) -> bool| script.steps.iter().any(|it| is_it(&it.word));
    let (holds, what) = match kind {
        CheckKind::Trap
        | CheckKind::CallbackFailed
        | CheckKind::WritesRace
        | CheckKind::FailedCallHasEffects
        | CheckKind::ReadWrites => (has(|it| matches!(it, Word::Call(..))), "a call"),
        CheckKind::UpdateSkipsRule | CheckKind::DeletedButListed => {
            (script.steps.len() >= 3, "three steps")
        }
        CheckKind::HonestWriteRefused | CheckKind::ChangedByAnother => (
            script.agents.len() > 1
                && has(|it| matches!(it, Word::AwaitAgreement | Word::Deliver { .. })),
            "two agents and a delivery",
        ),
        CheckKind::AgentsDisagree => (
            has(
                |it| matches!(it, Word::Call(_, all, _) if all.iter().any(|it| matches!(it, Expect::SameForAll))),
            ),
            "a call that has `same_for_all: true`",
        ),
    };
    (!holds).then_some(what)
}

fn check_allowed(app: &App, script: &Script) -> Checked {
    let faults = CheckKind::ALL.into_iter().filter(|it| it.is_of_a_fault());
    let mut known = Vec::from_iter(
        faults
            .map(CheckKind::word)
            .chain([LOGS_ERROR, SIGNAL_BURST]),
    );
    known.extend(app.invariants.iter().map(|it| &*it.name));
    let Some((word, origin)) = script.allowed.iter().find(|it| !known.contains(&&*it.0)) else {
        return Ok(());
    };
    let why = match (CheckKind::of(word), suggest(word, known.iter().copied())) {
        (Some(_), _) => "is a check of explorations, which only dance.yaml can allow".to_owned(),
        (None, Some(nearest)) => format!("is no check; did you mean `{nearest}`?"),
        (None, None) => format!("is no check; a case can allow {}", known.join(", ")),
    };
    Err(Failure::new(format!("`{word}` {why}"))
        .at(origin.clone())
        .into())
}

fn check_step(app: &App, step: &Step, names: &Names) -> Checked {
    match &step.word {
        Word::Call(call, ..) => check_call(app, step, call, names),
        Word::CreateClone(clone) => Ok(app
            .catalog
            .require_role(&clone.role)
            .map_err(|it| Failure::new(it.into_message()))?),
        Word::Deliver { to, .. } if !app.has_arc(to) => Err(Failure::new(format!(
            "{to} has no arc, so it stores nothing, and asks for what it needs"
        ))
        .into()),
        Word::ExpectSignals { .. }
        | Word::ExpectRefusals { .. }
        | Word::AwaitAgreement
        | Word::AdvanceTime(_)
        | Word::Deliver { .. }
        | Word::Partition(_)
        | Word::Heal
        | Word::ActAs(_)
        | Word::GoOffline(_)
        | Word::GoOnline(_)
        | Word::Restart(_)
        | Word::SetClone { .. } => Ok(()),
    }
}

fn check_call(app: &App, step: &Step, call: &Call, names: &Names) -> Checked {
    let role = call.role.as_ref().map(|it| it.value(names)).transpose();
    let role = role.map_err(|it| it.into_failure(&step.origin))?.flatten();
    let found = app.catalog.find(
        &call.function,
        call.zome.as_deref(),
        role.as_ref().and_then(|it| it.as_str()),
    );
    let zome = match found {
        Ok(zome) => zome,
        // The role is a result, which will settle it.
        Err(Miss::Ambiguous(_)) if call.role.is_some() && role.is_none() => return Ok(()),
        Err(miss @ (Miss::Ambiguous(_) | Miss::Unknown(_))) => {
            return Err(Failure::new(miss.into_message()).into());
        }
    };
    if !call.is_scheduled {
        let encoded = encode(
            &call.function,
            call.input.as_ref(),
            &zome.input(&call.function),
            names,
        );
        encoded.map_err(|it| it.into_failure(&step.origin))?;
    }
    Ok(())
}
