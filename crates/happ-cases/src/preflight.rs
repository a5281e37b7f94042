//! What can be found wrong with a case before any conductor starts.

use std::collections::BTreeMap;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::suggest;
use sweet_stage::key_of;

use crate::app::App;
use crate::builds::Builds;
use crate::checks;
use crate::play::{LOGS_ERROR, SIGNAL_BURST};
use crate::script::Script;
use crate::steps::{Step, StepKind};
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

/// The first call to a function that is not there, or with an input that its type refuses, or the
/// first build that cannot be had.
pub(crate) fn preflight(builds: &Builds, script: &Script) -> Checked {
    let at_its_line = |why| Failure {
        origin: script.happ.as_ref().map(|it| it.1.clone()),
        ..Failure::new(why)
    };
    let app = &builds.get(script.build()).map_err(at_its_line)?;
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
    let (mut names, mut upgraded) = (None, BTreeMap::new());
    let compares = script.check.as_deref().is_some_and(checks::compares_builds);
    for (step, number) in script.steps.iter().zip(1..) {
        let names = names.get_or_insert_with(|| agents_names(app, &script.agents));
        let on = |app: &App| step.kind.definition().preflight(app, names, &step.origin);
        let checked = if let StepKind::Upgrade(upgrade) = &step.kind {
            let agents = if upgrade.agents.is_empty() {
                &script.agents
            } else {
                &upgrade.agents
            };
            let target = upgrade.target(builds, app);
            target.map(|it| upgraded.extend(agents.iter().map(|agent| (agent, it.clone()))))
        } else {
            let owner = step
                .kind
                .as_call()
                .map(|it| it.call.on.as_ref().unwrap_or(&it.call.by));
            let own = on(owner.and_then(|it| upgraded.get(it)).unwrap_or(app));
            // Such a case makes the calls of either build's clients.
            own.or_else(|failure| {
                if compares {
                    on(app).or_else(|_| on(&builds.tested))
                } else {
                    Err(failure)
                }
            })
        };
        checked.map_err(|mut failure| {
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
