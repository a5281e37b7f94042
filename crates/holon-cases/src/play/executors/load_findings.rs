//! A load gives its findings only in words. This reads them back.

use std::collections::HashMap;

use holons_model::{Finding, FindingSubject, HolonErrorKind, LoadError, LoadSet, Rule};

pub(super) fn findings_of(errors: &[LoadError], set: &LoadSet) -> Vec<Finding> {
    let records = set.bundles.iter().flat_map(|it| &it.records);
    let types = records
        .take_while(|_| !errors.is_empty())
        .filter_map(|record| {
            let edge = record
                .relationships
                .iter()
                .find(|it| it.name.as_str() == "DescribedBy")?;
            Some((record.key.as_str(), edge.targets.first()?))
        });
    let types = HashMap::<_, _>::from_iter(types);
    let finding = |error: &LoadError| {
        let (message, ending) = error.message.rsplit_once(" (")?;
        let (key, rule) = (
            error.key.as_deref()?,
            ending.split_once(", ")?.0.parse().ok()?,
        );
        let whole = || FindingSubject::Holon {
            holon_identity: key.to_owned(),
        };
        let subject = subject(rule, key, message).unwrap_or_else(whole);
        Some(Finding {
            descriptor_identity: types.get(key).map(|it| (*it).clone()),
            ..Finding::violation(rule, subject, message.to_owned())
        })
    };
    let invalid = errors
        .iter()
        .filter(|it| it.kind == HolonErrorKind::ValidationError);
    invalid.filter_map(finding).collect()
}

fn subject(rule: Rule, key: &str, message: &str) -> Option<FindingSubject> {
    let (words, holon_identity) = (message.strip_prefix(key)?, key.to_owned());
    if let Some(name) = words.strip_prefix(" lacks the required property ") {
        let name = name.to_owned();
        return Some(FindingSubject::Property {
            holon_identity,
            name,
        });
    }
    if ![
        Rule::RelationshipCardinality,
        Rule::RelationshipEndpointCompatibility,
    ]
    .contains(&rule)
    {
        let property = words
            .strip_prefix(" has a ")?
            .split_once(" that ")?
            .0
            .to_owned();
        return Some(FindingSubject::Value {
            holon_identity,
            property,
        });
    }
    // Either "has 3 in Name; ..." or "has Member in Name, which ...".
    let (before, target) = match words.split_once(", which ") {
        Some((before, _)) => (
            before,
            before
                .rsplit_once(" in ")?
                .0
                .split_once("has ")
                .map(|it| it.1),
        ),
        None => (words.split([';', ',']).next()?, None),
    };
    Some(FindingSubject::Relationship {
        source_identity: holon_identity,
        name: before.rsplit_once(" in ")?.1.to_owned(),
        target_identity: target.map(str::to_owned),
    })
}
