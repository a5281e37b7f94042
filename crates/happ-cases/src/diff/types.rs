//! The entry types and link types of two builds. An action knows its type by number.

use super::change::{ChangeKind, Changes};
use crate::app::{App, Zome};

/// A type's name, and whether it is private.
type Type = (String, bool);

pub(super) fn compare(old: &App, new: &App, role: &str, changes: &mut Changes) {
    let entries = |zome: &Zome| {
        Vec::from_iter(
            zome.entry_types()
                .into_iter()
                .map(|it| (it.name, it.private)),
        )
    };
    let links = |app: &App, zome: &Zome| -> Option<Vec<Type>> {
        app.link_types(zome)
            .iter()
            .map(|it| Some((it.clone()?, false)))
            .collect()
    };
    for before in old.integrity_zomes(role) {
        let (name, all) = (&before.code.name, || new.integrity_zomes(role));
        let renamed = || all().find(|it| it.code.wasm == before.code.wasm);
        let after = all().find(|it| it.code.name == *name).or_else(renamed);
        if after.is_some_and(|it| it.code.wasm == before.code.wasm) {
            continue;
        }
        compare_lists(
            [role, name, "entry type"],
            &entries(before),
            &after.map_or(Vec::new(), entries),
            changes,
        );
        match (
            links(old, before),
            after.map_or(Some(Vec::new()), |it| links(new, it)),
        ) {
            (Some(old), Some(new)) => compare_lists([role, name, "link type"], &old, &new, changes),
            _ => {
                let (old, new) = (
                    before.link_type_count(),
                    after.map_or(0, Zome::link_type_count),
                );
                if old != new {
                    let kind = if new < old {
                        ChangeKind::TypeRemoved
                    } else {
                        ChangeKind::TypeAdded
                    };
                    changes.add(
                        kind,
                        [role, name, ""],
                        format!("the number of link types of {name} goes from {old} to {new}"),
                    );
                }
                let doubt = format!(
                    "the order of the link types of {name}, which only the zome's sources name"
                );
                changes
                    .not_compared
                    .extend((old.min(new) > 0).then_some(doubt));
            }
        }
    }
}

fn compare_lists([role, zome, what]: [&str; 3], old: &[Type], new: &[Type], changes: &mut Changes) {
    let mut add = |kind, name: &str, change: String| {
        changes.add(
            kind,
            [role, zome, name],
            format!("the {what} {name} of {zome} {change}"),
        );
    };
    for (number, (name, was_private)) in old.iter().enumerate() {
        let Some(place) = new.iter().position(|it| it.0 == *name) else {
            add(ChangeKind::TypeRemoved, name, "is removed".to_owned());
            continue;
        };
        if place != number {
            add(
                ChangeKind::TypeReordered,
                name,
                format!("goes from number {number} to {place}, and stored actions have the number"),
            );
        }
        if new[place].1 != *was_private {
            let change = if *was_private {
                "goes from private to public"
            } else {
                "goes from public to private"
            };
            add(ChangeKind::VisibilityChanged, name, change.to_owned());
        }
    }
    for (name, _) in new
        .iter()
        .filter(|it| old.iter().all(|known| known.0 != it.0))
    {
        add(ChangeKind::TypeAdded, name, "is new".to_owned());
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::ChangeKind::{TypeAdded, TypeRemoved, TypeReordered, VisibilityChanged};
    use super::*;

    /// A capital is a private type.
    fn types(letters: &str) -> Vec<Type> {
        Vec::from_iter(
            letters
                .chars()
                .map(|it| (it.to_lowercase().to_string(), it.is_uppercase())),
        )
    }

    #[rstest]
    #[case("aB", &[])]
    #[case("aBc", &[(TypeAdded, "c")])]
    #[case("a", &[(TypeRemoved, "b")])]
    #[case("ab", &[(VisibilityChanged, "b")])]
    #[case("Ba", &[(TypeReordered, "a"), (TypeReordered, "b")])]
    #[case("acB", &[(TypeReordered, "b"), (TypeAdded, "c")])]
    fn a_type_keeps_its_number_and_its_visibility(
        #[case] new: &str,
        #[case] expected: &[(ChangeKind, &str)],
    ) {
        let mut changes = Changes::default();
        compare_lists(
            ["role", "zome", "entry type"],
            &types("aB"),
            &types(new),
            &mut changes,
        );
        let found = changes
            .all
            .iter()
            .map(|it| (it.kind, it.name.as_deref().unwrap()));
        assert_eq!(Vec::from_iter(found), expected);
    }
}
