//! The rules that a package's types declare, and which of them a case saw reject.

use holon_cases::exercised::{Rejection, RejectionKind};
use holons_model::ValueKind;

use super::{Checklist, Scope};
use crate::inspect::schema::{Cardinality, HolonType, Property, Relationship};

/// A rule in words, and what breaks it. Types that share a descriptor share its rules.
type Rule = (String, RejectionKind);

pub(super) fn checklist(scope: &Scope<'_>) -> Checklist {
    let mut checklist = Checklist::default();
    let mut tick = |holon_type: &HolonType, member: Option<&String>, rules: Vec<Rule>| {
        for (words, kind) in rules {
            let rejection = Rejection {
                type_key: holon_type.key.clone(),
                member: member.cloned(),
                kind,
            };
            checklist.tick(words, scope.exercised.rejections.contains(&rejection));
        }
    };
    for it in scope.types() {
        if it.is_abstract && scope.own_types.contains(it.key.as_str()) {
            tick(
                it,
                None,
                vec![(format!("{} is abstract", it.key), RejectionKind::Abstract)],
            );
        }
        if let Some(ban) = it
            .deletion_ban
            .as_ref()
            .filter(|it| scope.own_types.contains(it.as_str()))
        {
            let words = format!("no {ban} can be deleted");
            tick(it, None, vec![(words, RejectionKind::Undeletable)]);
        }
        for member in it.properties.iter().filter(|it| scope.lists(it)) {
            let property = &member.descriptor;
            tick(it, Some(&property.name), of_property(scope, property));
        }
        for member in it.relationships.iter().filter(|it| scope.lists(it)) {
            let relationship = &member.descriptor;
            tick(it, Some(&relationship.name), of_relationship(relationship));
            // What is wrong at the other end goes by the target's type and the inverse's name.
            let (Some(inverse), Some(target)) = (&relationship.inverse, &relationship.target_type)
            else {
                continue;
            };
            let rules = [
                at_least(&inverse.key, inverse.cardinality, RejectionKind::Below),
                blocks(&inverse.key, inverse.deletion_semantic.as_deref()),
            ];
            let rules = Vec::from_iter(rules.into_iter().flatten());
            let targets = scope.schema.concrete_types(target);
            for target in targets.take_while(|_| !rules.is_empty()) {
                tick(target, Some(&inverse.name), rules.clone());
            }
        }
    }
    checklist
}

fn of_property(scope: &Scope<'_>, property: &Property) -> Vec<Rule> {
    let (key, value) = (&property.key, &property.value);
    let value_key = value.key.as_ref().unwrap_or(key);
    let (unit, floor) = match value.kind {
        ValueKind::String => (" characters long", 0),
        ValueKind::Bytes => (" bytes long", 0),
        _ => ("", i64::MIN),
    };
    let is_own = |bound: &i64| {
        let mut all = value
            .constraints
            .iter()
            .filter(|it| scope.is_beyond_core(&it.key));
        value.kind != ValueKind::Array
            && all.any(|it| it.bounds.iter().flatten().any(|it| it.1 == *bound))
    };
    // A default is filled in before validation, and nothing is below the floor.
    let required = property.is_required && property.default.is_none();
    let least = value.min.filter(|it| *it > floor).filter(is_own);
    let rules = [
        required.then(|| (format!("{key} is required"), RejectionKind::Absent)),
        (value.kind != ValueKind::Any).then(|| {
            (
                format!("{key} takes only {} values", value.kind),
                RejectionKind::Kind,
            )
        }),
        (value.kind == ValueKind::Enum).then(|| {
            (
                format!("{value_key} takes only its variants"),
                RejectionKind::Variant,
            )
        }),
        least.map(|it| {
            (
                format!("{value_key} is at least {it}{unit}"),
                RejectionKind::Below,
            )
        }),
        value.max.filter(is_own).map(|it| {
            (
                format!("{value_key} is at most {it}{unit}"),
                RejectionKind::Above,
            )
        }),
    ];
    rules.into_iter().flatten().collect()
}

fn of_relationship(relationship: &Relationship) -> Vec<Rule> {
    let (key, inverse) = (&relationship.key, relationship.inverse.as_ref());
    let target = relationship.target_type.as_ref();
    let target = target.filter(|it| *it != "HolonType.TypeDescriptor");
    let rules = [
        target.map(|it| (format!("{key} takes only {it}"), RejectionKind::Target)),
        at_least(key, relationship.cardinality, RejectionKind::Below),
        at_most(key, relationship.cardinality, RejectionKind::Above),
        blocks(key, relationship.deletion_semantic.as_deref()),
        inverse.and_then(|it| at_least(&it.key, it.cardinality, RejectionKind::TooFewSources)),
        inverse.and_then(|it| at_most(&it.key, it.cardinality, RejectionKind::TooManySources)),
    ];
    rules.into_iter().flatten().collect()
}

fn at_least(key: &str, Cardinality { min, .. }: Cardinality, kind: RejectionKind) -> Option<Rule> {
    (min > 0).then(|| (format!("{key} has at least {min}"), kind))
}

fn at_most(key: &str, Cardinality { max, .. }: Cardinality, kind: RejectionKind) -> Option<Rule> {
    max.map(|max| (format!("{key} has at most {max}"), kind))
}

fn blocks(key: &str, semantic: Option<&str>) -> Option<Rule> {
    (semantic == Some("Block")).then(|| (format!("{key} blocks a delete"), RejectionKind::Blocked))
}
