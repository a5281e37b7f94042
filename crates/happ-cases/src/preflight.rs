//! What can be found wrong with a case before any conductor starts.

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::suggest;
use sweet_stage::key_of;

use crate::app::App;
use crate::checks;
use crate::play::{LOGS_ERROR, SIGNAL_BURST};
use crate::script::Script;
use crate::steps::Step;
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
pub(crate) fn preflight(app: &App, script: &Script) -> Checked {
    check_allowed(app, script)?;
    for (role, _) in &script.properties {
        let known = app
            .catalog
            .require_role(role)
            .map_err(|it| Failure::new(it.into_message()));
        known.map_err(|it| {
            it.at(script.origin.clone())
                .with_hint("`properties` go under the name of a role")
        })?;
    }
    let mut names = None;
    for (step, number) in script.steps.iter().zip(1..) {
        let names = names.get_or_insert_with(|| agents_names(app, &script.agents));
        step.kind
            .definition()
            .preflight(app, names, &step.origin)
            .map_err(|mut failure| {
                failure.hints.extend(name_for_a_role(script, step));
                failure.step = Some(number);
                failure.origin.get_or_insert_with(|| step.origin.clone());
                failure
            })?;
    }
    Ok(())
}

/// Advice for a call whose `role` is the name of a result, without its `$`.
fn name_for_a_role(script: &Script, step: &Step) -> Option<String> {
    let role = step
        .kind
        .as_call()?
        .call
        .role
        .as_ref()?
        .as_literal()?
        .as_str()?;
    let is_a_name = script.has_step(|it| it.definition().result_name() == Some(role));
    is_a_name.then(|| format!("did you mean `${role}`? A name has a `$`"))
}

fn check_allowed(app: &App, script: &Script) -> Checked {
    let mut known = checks::words_of(|it| it.holds_in_every_case());
    known.extend([LOGS_ERROR, SIGNAL_BURST]);
    known.extend(app.invariants.iter().map(|it| &*it.name));
    let Some((word, origin)) = script.allowed.iter().find(|it| !known.contains(&&*it.0)) else {
        return Ok(());
    };
    let why = match (checks::named(word), suggest(word, known.iter().copied())) {
        (Some(_), _) => "is a check of explorations, which only dance.yaml can allow".to_owned(),
        (None, Some(nearest)) => format!("is no check; did you mean `{nearest}`?"),
        (None, None) => format!("is no check; a case can allow {}", known.join(", ")),
    };
    Err(Failure::new(format!("`{word}` {why}"))
        .at(origin.clone())
        .into())
}
