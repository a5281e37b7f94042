//! How two versions of one relationship differ.

use holons_model::Rule;

use super::change::Observation;
use super::example::Trigger;
use super::pair::Pair;
use crate::inspect::schema::{Inverse, Relationship};
use crate::inspect::words;
use crate::inspect::words::or_none;

impl Pair<'_> {
    /// The inverse's minimum binds the targets, so it is compared with them.
    pub(super) fn compare_relationships(
        &self,
        old: &Relationship,
        new: &Relationship,
    ) -> Vec<Observation> {
        let (name, key, mut all) = (&old.name, &new.key, Vec::new());
        let (was, is) = (old.cardinality, new.cardinality);
        let too_few = Trigger::plain(name, Rule::RelationshipCardinality);
        all.extend(minimum(key, was.min, is.min).map(|it| it.shown_by(too_few)));
        let too_many = is
            .max
            .map(|max| Trigger::members(name, max.saturating_add(1).max(was.min)));
        all.extend(maximum(key, was.max, is.max).map(|it| it.shown_by(too_many)));
        all.extend(self.compare_targets(old, new));
        if old.allows_duplicates != new.allows_duplicates {
            let text = match new.allows_duplicates {
                true => "now allows duplicates",
                false => "no longer allows duplicates",
            };
            all.push(
                Observation::safe(key, "duplicates_changed", text)
                    .breaking_if(old.allows_duplicates),
            );
        }
        let flags = [
            ("order_changed", "ordered", old.is_ordered, new.is_ordered),
            (
                "definitional_changed",
                "definitional",
                old.is_definitional,
                new.is_definitional,
            ),
        ];
        for (kind, word, _, is) in flags.into_iter().filter(|(_, _, was, is)| was != is) {
            let when = if is { "now" } else { "no longer" };
            all.push(Observation::safe(key, kind, format!("is {when} {word}")));
        }
        all.extend(deletion(
            key,
            old.deletion_semantic.as_ref(),
            new.deletion_semantic.as_ref(),
        ));
        all.extend(binding(key, old.binds_lineage, new.binds_lineage));
        if let (Some(was), Some(is)) = (&old.inverse, &new.inverse) {
            all.extend(compare_inverses(name, was, is));
        }
        all
    }

    fn compare_targets(&self, old: &Relationship, new: &Relationship) -> Option<Observation> {
        if old.target_type == new.target_type {
            return None;
        }
        let [from, to] = [old, new].map(|it| it.target_type.as_deref().unwrap_or("any holon"));
        let text = format!("its target changed from {from} to {to}");
        let observation = Observation::safe(&new.key, "target_changed", text);
        let Some(wanted) = &new.target_type else {
            return Some(observation);
        };
        let was = old.target_type.as_deref();
        let lost = self.misfit(was.unwrap_or("HolonType.TypeDescriptor"), wanted);
        let is_narrower = was.is_none_or(|was| {
            let kept = self.new.entry(was);
            kept.is_some_and(|it| !it.ancestors.contains(wanted))
        });
        let trigger = Trigger::target(&old.name, lost.as_deref());
        Some(
            observation
                .breaking_if(lost.is_some() || is_narrower)
                .shown_by(trigger),
        )
    }
}

fn compare_inverses(name: &str, old: &Inverse, new: &Inverse) -> Vec<Observation> {
    let (was, is) = (old.cardinality, new.cardinality);
    let crowded = is
        .max
        .map(|max| Trigger::sources(name, max.saturating_add(1).max(was.min)));
    let renamed = (old.name != new.name).then(|| {
        let (from, to) = (&old.name, &new.name);
        let text = format!("was renamed from {from} to {to}; saved links keep the old name");
        Observation::safe(&new.key, "inverse_renamed", text).breaking_if(true)
    });
    let all = [
        maximum(&new.key, was.max, is.max).map(|it| it.shown_by(crowded)),
        deletion(
            &new.key,
            old.deletion_semantic.as_ref(),
            new.deletion_semantic.as_ref(),
        ),
        binding(&new.key, old.binds_lineage, new.binds_lineage),
        renamed,
    ];
    all.into_iter().flatten().collect()
}

pub(super) fn minimum(key: &str, old: i64, new: i64) -> Option<Observation> {
    let text = format!("its minimum changed from {old} to {new}");
    (old != new).then(|| cardinality(key, text, new > old.max(0)))
}

fn maximum(key: &str, old: Option<i64>, new: Option<i64>) -> Option<Observation> {
    let text = format!(
        "its maximum changed from {} to {}",
        or_none(old),
        or_none(new)
    );
    (old != new).then(|| cardinality(key, text, new.unwrap_or(i64::MAX) < old.unwrap_or(i64::MAX)))
}

fn cardinality(key: &str, text: String, is_tighter: bool) -> Observation {
    let kind = if is_tighter {
        "cardinality_tightened"
    } else {
        "cardinality_loosened"
    };
    Observation::safe(key, kind, text).breaking_if(is_tighter)
}

fn binding(key: &str, old: bool, new: bool) -> Option<Observation> {
    let (from, to) = (words::binding(old), words::binding(new));
    let text = format!("its TargetBinding changed from {from} to {to}");
    (old != new).then(|| Observation::safe(key, "binding_changed", text))
}

fn deletion(key: &str, old: Option<&String>, new: Option<&String>) -> Option<Observation> {
    let text = format!(
        "its DeletionSemantic changed from {} to {}",
        or_none(old),
        or_none(new)
    );
    (old != new).then(|| Observation::safe(key, "deletion_changed", text))
}
