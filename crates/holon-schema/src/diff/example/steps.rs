//! An example as a script, and as the steps of a case file.

use dance_engine::case_file::{StepFields, write_steps};
use dance_source::Origin;
use holon_cases::case_file::step_fields;
use holon_cases::script::{Action, CommitPlan, Ref, Script};
use holons_model::{PropertyName, RelationshipName};

use super::holons::{Planned, Target};

/// Stages the holons, last first, and commits them. A link to a holon that is staged later waits.
pub(super) fn script(holons: &[Planned<'_>]) -> Script {
    let mut script = Script {
        name: "example".to_owned(),
        ..Script::default()
    };
    let mut push = |action| script.push(Origin::default(), action);
    let (mut staged, mut waiting) = (vec![None; holons.len()], Vec::new());
    let relate = |staged: &[Option<Ref>], source: usize, links: &[(&str, Target<'_>)]| {
        let targets = links.iter().map(|(_, target)| match *target {
            Target::Planned(index) => staged[index].clone(),
            Target::Provisioned(key) => Some(Ref::Key(key.to_owned())),
        });
        let name = RelationshipName(links.first()?.0.into());
        Some(Action::Relate(
            staged[source].clone()?,
            name,
            targets.collect::<Option<_>>()?,
        ))
    };
    for (index, holon) in holons.iter().enumerate().rev() {
        let own = Ref::Holon(push(Action::Stage(Some(holon.key.clone()))));
        staged[index] = Some(own.clone());
        push(Action::DescribedBy(
            own.clone(),
            Ref::Key(holon.holon_type.key.clone()),
        ));
        for (name, value) in &holon.values {
            push(Action::With(
                own.clone(),
                PropertyName((*name).into()),
                value.clone(),
            ));
        }
        if let Some(name) = holon.removed_default {
            push(Action::Without(own, PropertyName(name.into())));
        }
        let mut links = holon.links.clone();
        links.sort_by_key(|(name, _)| *name);
        for links in links.chunk_by(|a, b| a.0 == b.0) {
            match relate(&staged, index, links) {
                Some(action) => drop(push(action)),
                None => waiting.push((index, links.to_vec())),
            }
        }
    }
    for action in waiting
        .iter()
        .filter_map(|(index, links)| relate(&staged, *index, links))
    {
        push(action);
    }
    push(Action::Commit(CommitPlan::default()));
    script
}

/// The steps, with the edits of one holon folded into one step, as a person would write them.
pub(super) fn written(script: &Script) -> Option<String> {
    let mut steps = Vec::<StepFields>::new();
    for step in step_fields(script).ok()? {
        let (Some(last), [("edit", holon), (field, value)]) = (steps.last_mut(), &step[..]) else {
            steps.push(step);
            continue;
        };
        if last.first()?.1 != *holon {
            steps.push(step);
            continue;
        }
        // Two mappings under one field become one.
        let (last_field, members) = last.last_mut()?;
        match (members.strip_suffix('}'), value.strip_prefix('{')) {
            (Some(open), Some(more)) if last_field == field => *members = format!("{open}, {more}"),
            _ => last.push((field, value.clone())),
        }
    }
    Some(write_steps(&steps, 0))
}
