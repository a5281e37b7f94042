//! Simpler forms of one statement.

use holon_cases::script::{Action, Ref, Var, any_action};
use holons_model::{BaseValue, ContentSet, ToBaseValue};
use serde_json::Value;

use super::holons_in;

/// Forms of `action` that are each strictly simpler, so that shrinking ends.
pub(super) fn simpler(action: &Action, earlier: &[Var], types: &[&str]) -> Vec<Action> {
    let mut forms = match action {
        Action::Stage(Some(key)) if key.len() > 2 => vec![Action::Stage(Some("Z".to_owned()))],
        Action::Transient(key) => vec![Action::Stage(key.clone())],
        Action::StageFrom(_) => vec![Action::Stage(Some("Y".to_owned()))],
        Action::CloneAs(_, key) => vec![Action::Stage(Some(key.clone()))],
        Action::With(holon, name, value) => simpler_values(value)
            .map(|value| Action::With(holon.clone(), name.clone(), value))
            .collect(),
        Action::Relate(holon, name, targets) => one_fewer(targets)
            .map(|targets| Action::Relate(holon.clone(), name.clone(), targets))
            .collect(),
        Action::Unrelate(holon, name, targets) => one_fewer(targets)
            .map(|targets| Action::Unrelate(holon.clone(), name.clone(), targets))
            .collect(),
        Action::DescribedBy(holon, Ref::Key(key)) => {
            let plainer = types.iter().take_while(|it| *it != key).take(8);
            let describe =
                |it: &&str| Action::DescribedBy(holon.clone(), Ref::Key((*it).to_owned()));
            plainer.map(describe).collect()
        }
        Action::Load(files, expected) => {
            let smaller = smaller_files(files).into_iter();
            let loads = smaller.map(|it| Action::Load(it, expected.clone()));
            // A load also commits what is staged, which may be all that it is there for.
            let commit = Action::Commit(Default::default());
            std::iter::once(commit).chain(loads).collect()
        }
        any_action!(
            checking
                | calling
                | networking
                | Begin
                | Commit
                | Delete
                | Stage
                | Update
                | Lookup
                | Without
                | DescribedBy
                | Abandon
                | LoadSet
                | LoadCore
        ) => Vec::new(),
    };
    for place in 0..holons_in(&mut action.clone()).len() {
        for &older in earlier {
            let mut form = action.clone();
            let holon = holons_in(&mut form).swap_remove(place);
            if !matches!(holon, Ref::Holon(own) if *own <= older) {
                *holon = Ref::Holon(older);
                forms.push(form);
            }
        }
    }
    forms
}

fn simpler_values(value: &BaseValue) -> impl Iterator<Item = BaseValue> {
    let plain = [
        "x".to_base_value(),
        "xxx".to_base_value(),
        1.to_base_value(),
    ];
    plain.into_iter().take_while(move |it| it != value)
}

/// Each list that lacks one of `items`, unless it would be empty.
fn one_fewer<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let places = (0..items.len()).filter(|_| items.len() > 1);
    places.map(|place| [&items[..place], &items[place + 1..]].concat())
}

/// The generated file without one record, or without one record's properties or relationships.
fn smaller_files(files: &ContentSet) -> Vec<ContentSet> {
    let parsed = files
        .files_to_load
        .first()
        .map(|it| serde_json::from_str::<Value>(&it.raw_contents));
    let Some(records) = parsed.and_then(|it| it.ok()?.get("holons")?.as_array().cloned()) else {
        return Vec::new();
    };
    let mut forms: Vec<Vec<Value>> = one_fewer(&records).collect();
    for place in 0..records.len() {
        for field in ["properties", "relationships"]
            .into_iter()
            .filter(|it| records[place].get(it).is_some())
        {
            let mut form = records.clone();
            if let Some(record) = form[place].as_object_mut() {
                record.retain(|name, _| name != field);
            }
            forms.push(form);
        }
    }
    let write = |records| {
        let mut files = files.clone();
        files.files_to_load[0].raw_contents = serde_json::json!({ "holons": records }).to_string();
        files
    };
    forms.into_iter().map(write).collect()
}
