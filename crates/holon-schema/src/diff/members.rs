//! Which members a holon type has gained, lost, renamed or kept.

use std::collections::HashMap;

use holons_model::{Rule, ValueKind};

use super::change::Observation;
use super::example::{Trigger, sample};
use super::pair::Pair;
use super::properties::{admits_values, default_caveat, lacking, misfit, takes_any_text};
use crate::inspect::schema::{Content, HolonType, Members, Property, Relationship, Schema};
use crate::inspect::words;

/// The property that validation lets every holon have.
const KEY: &str = "Key";

/// A property or a relationship, as a member of a type.
pub(super) trait Compared: Sized {
    const NOUN: &'static str;
    /// The kinds of change: added, removed and renamed.
    const KINDS: [&'static str; 3];

    fn key(&self) -> &str;
    fn name(&self) -> &str;
    fn members(holon_type: &HolonType) -> &Members<Self>;
    /// Whether instances may have its name undeclared. No type inherits openness.
    fn needs_no_declaration(&self, holon_type: &HolonType) -> bool;
    fn compare(&self, new: &Self, pair: Pair<'_>) -> Vec<Observation>;
    /// What it allows, in brief.
    fn summary(&self) -> String;
    /// If every instance needs it: words on that, and a holon without it.
    fn need(&self) -> Option<(&'static str, Trigger)>;
    /// A holon that has the name undeclared, in a way that this member refuses.
    fn misuse(&self) -> Option<Trigger>;
    /// Whether an instance could have it.
    fn is_usable(&self) -> bool;
    /// Whether all that it allows stays valid in `new` on a type that does not declare it.
    fn can_go_undeclared(&self, new: &Schema) -> bool;
    /// A holon that has it.
    fn usage(&self) -> Option<Trigger>;
}

/// What each pair of members came to, by their keys, since many types may share them.
pub(super) type Known<'a> = HashMap<(&'a str, &'a str), Vec<Observation>>;

impl<'a> Pair<'a> {
    pub(super) fn compare_members<M: Compared + 'a>(
        &self,
        old: &'a HolonType,
        new: &'a HolonType,
        known: &mut Known<'a>,
    ) -> Vec<Observation> {
        let (before, after) = (M::members(old), M::members(new));
        let gained = || {
            after
                .descriptors()
                .filter(|it| before.named(it.name()).is_none())
        };
        let mut unmatched: HashMap<_, _> = gained().map(|it| (it.key(), it)).collect();
        let mut all = Vec::new();
        for was in before.descriptors() {
            let Some(is) = after
                .named(was.name())
                .or_else(|| unmatched.remove(was.key()))
            else {
                all.push(self.removal(was, new));
                continue;
            };
            if was.name() != is.name() {
                let breaks = self.removal(was, new).breaks || self.addition(is, old).breaks;
                let text = format!("was renamed from {} to {}", was.name(), is.name());
                let observation =
                    Observation::safe(is.key(), M::KINDS[2], text).breaking_if(breaks);
                all.push(observation.shown_by(was.usage()));
            }
            let compared = known.entry((was.key(), is.key()));
            all.extend_from_slice(compared.or_insert_with(|| was.compare(is, *self)));
        }
        let added = gained().filter(|it| unmatched.contains_key(it.key()));
        all.extend(added.map(|it| self.addition(it, old)));
        all
    }

    fn removal<M: Compared>(&self, member: &M, new: &'a HolonType) -> Observation {
        let has = |it: &HolonType| M::members(it).named(member.name()).is_some();
        let subject = self.origin(&new.key, |old, new| has(old) && !has(new));
        let text = format!("lost the {} {}", M::NOUN, member.name());
        let is_tolerated = member.needs_no_declaration(new) && member.can_go_undeclared(self.new);
        let observation = Observation::safe(subject, M::KINDS[1], text).shown_by(member.usage());
        observation.breaking_if(!is_tolerated && member.is_usable())
    }

    fn addition<M: Compared>(&self, member: &M, old: &'a HolonType) -> Observation {
        let has = |it: &HolonType| M::members(it).named(member.name()).is_some();
        let subject = self.origin(&old.key, |old, new| !has(old) && has(new));
        let gained = |need: &str, remark: &str| {
            let (noun, name, summary) = (M::NOUN, member.name(), member.summary());
            let text = format!("gained the {need} {noun} {name} ({summary}){remark}");
            Observation::safe(subject, M::KINDS[0], text)
        };
        let misuse = member.misuse().filter(|_| member.needs_no_declaration(old));
        match (member.need(), misuse) {
            (Some((remark, trigger)), _) => gained("required", remark)
                .breaking_if(true)
                .shown_by(trigger),
            (None, Some(trigger)) => {
                let remark = "; holons may already have it undeclared, in a way that it refuses";
                gained("optional", remark)
                    .breaking_if(true)
                    .shown_by(trigger)
            }
            (None, None) => gained("optional", ""),
        }
    }
}

impl Compared for Property {
    const NOUN: &'static str = "property";
    const KINDS: [&'static str; 3] = ["property_added", "property_removed", "property_renamed"];

    fn key(&self) -> &str {
        &self.key
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn members(holon_type: &HolonType) -> &Members<Self> {
        &holon_type.properties
    }

    fn needs_no_declaration(&self, holon_type: &HolonType) -> bool {
        self.name == KEY || (holon_type.allows_additional_properties && !holon_type.is_abstract)
    }

    fn compare(&self, new: &Self, pair: Pair<'_>) -> Vec<Observation> {
        pair.compare_properties(self, new)
    }

    fn summary(&self) -> String {
        match self.value.kind {
            ValueKind::Enum => format!("enum [{}]", words::some_of(&self.value.variants)),
            _ => words::rule(&self.value),
        }
    }

    fn need(&self) -> Option<(&'static str, Trigger)> {
        self.is_required
            .then(|| (default_caveat(self), lacking(self)))
    }

    fn misuse(&self) -> Option<Trigger> {
        let is_harmless = self.name == KEY && takes_any_text(&self.value);
        let value = misfit(&self.value).filter(|_| !is_harmless)?;
        Some(Trigger::value(&self.name, value))
    }

    fn is_usable(&self) -> bool {
        admits_values(&self.value)
    }

    fn can_go_undeclared(&self, _: &Schema) -> bool {
        true
    }

    fn usage(&self) -> Option<Trigger> {
        Some(Trigger::undeclared_property(
            &self.name,
            sample(&self.value)?,
        ))
    }
}

impl Compared for Relationship {
    const NOUN: &'static str = "relationship";
    const KINDS: [&'static str; 3] = [
        "relationship_added",
        "relationship_removed",
        "relationship_renamed",
    ];

    fn key(&self) -> &str {
        &self.key
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn members(holon_type: &HolonType) -> &Members<Self> {
        &holon_type.relationships
    }

    fn needs_no_declaration(&self, holon_type: &HolonType) -> bool {
        holon_type.allows_additional_relationships && !holon_type.is_abstract
    }

    fn compare(&self, new: &Self, pair: Pair<'_>) -> Vec<Observation> {
        pair.compare_relationships(self, new)
    }

    fn summary(&self) -> String {
        let target = self.target_type.as_deref().unwrap_or("any holon");
        format!("{} of {target}", words::cardinality(self.cardinality))
    }

    fn need(&self) -> Option<(&'static str, Trigger)> {
        let trigger = || Trigger::plain(&self.name, Rule::RelationshipCardinality);
        (self.cardinality.min > 0).then(|| ("", trigger()))
    }

    fn misuse(&self) -> Option<Trigger> {
        Some(Trigger::target(&self.name, None))
    }

    fn is_usable(&self) -> bool {
        self.cardinality.max.is_none_or(|max| max > 0)
    }

    /// An undeclared link writes no inverse, so it helps no target to its minimum.
    fn can_go_undeclared(&self, new: &Schema) -> bool {
        let is_needed = matches!(
            new.entry(&self.key).map(|it| &it.content),
            Some(Content::Relationship(it)) if it.inverse.iter().any(|it| it.cardinality.min > 0)
        );
        !self.allows_duplicates && !is_needed
    }

    fn usage(&self) -> Option<Trigger> {
        Some(Trigger::undeclared_relationship(&self.name))
    }
}
