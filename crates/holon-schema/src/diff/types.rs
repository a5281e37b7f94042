//! How the holon types of two schemas differ.

use std::collections::{HashMap, HashSet};

use holons_model::{Rule, ToBaseValue};

use super::change::{Changes, Observation, Observer};
use super::example::Trigger;
use super::members::Known;
use super::pair::Pair;
use super::relationships::minimum;
use crate::inspect::schema::{Entry, HolonType, Inverse, Property, Relationship, Schema, Source};

/// A name for a member that no type is likely to declare.
const UNDECLARED: &str = "AnythingElse";

/// The inverses with a minimum, by the key of the type whose instances need them.
type Needed<'a> = HashMap<&'a str, Vec<&'a Inverse>>;

impl<'a> Pair<'a> {
    /// Types of Core and of dependencies are compared too, but may come and go unremarked. Of
    /// another release of Core, only what reaches the other types counts.
    pub(super) fn compare_types(&self, changes: &mut Changes) {
        let needed = [self.old, self.new].map(needed_inverses);
        let (mut properties, mut relationships) = (Known::new(), Known::new());
        for entry in &self.old.entries {
            let is_left_out = self.is_across_cores && entry.source == Source::Core;
            let Some(old) = entry.holon_type().filter(|_| !is_left_out) else {
                continue;
            };
            let mut all = Vec::new();
            match self.new.holon_type(&old.key) {
                None if entry.source == Source::Own => {
                    let observation = Observation::safe(&old.key, "type_removed", "was removed");
                    all.push(
                        observation
                            .breaking_if(true)
                            .shown_by(Trigger::refused(&old.key)),
                    );
                }
                None => {}
                Some(new) if old.fault.is_some() || new.fault.is_some() => {
                    all.extend(compare_faults(old, new));
                }
                Some(new) => {
                    all.extend(compare_flags(old, new));
                    all.extend(self.compare_ancestors(old, new));
                    all.extend(self.compare_members::<Property>(old, new, &mut properties));
                    all.extend(self.compare_members::<Relationship>(old, new, &mut relationships));
                    all.extend(self.compare_needs(old, new, &needed));
                    all.extend(self.taken_names(old, new));
                }
            }
            let observer = self.observer(old, entry.source);
            for observation in all {
                let breaks = observation.breaks && old.fault.is_none();
                changes.note(observer, &observation.breaking_if(breaks));
            }
        }
        for new in (self.new.own_types()).filter(|it| self.old.holon_type(&it.key).is_none()) {
            changes.note(
                Observer::OtherPackages,
                &Observation::safe(&new.key, "type_added", "was added"),
            );
        }
    }

    /// The package answers for its abstract types, whatever its own subtypes make of a change.
    fn observer(&self, old: &'a HolonType, source: Source) -> Observer<'a> {
        let has_subtype = self.old.concrete_types(&old.key).next().is_some();
        match (old.is_abstract, has_subtype && source != Source::Own) {
            (false, _) => Observer::Concrete(&old.key),
            (true, true) => Observer::Ancestor,
            (true, false) => Observer::OtherPackages,
        }
    }

    fn compare_ancestors(&self, old: &'a HolonType, new: &'a HolonType) -> Vec<Observation> {
        let mut all = Vec::new();
        for lost in old
            .ancestors
            .iter()
            .filter(|it| !new.ancestors.contains(it))
        {
            let has = |it: &HolonType| it.ancestors.contains(lost);
            let subject = self.origin(&old.key, |old, new| has(old) && !has(new));
            let observation = |text| Observation::safe(subject, "ancestor_removed", text);
            // A relationship that is gone, or has another target, is a change of its own.
            let still_wants_it = |was: &'a Relationship| {
                let holder = self.old.holder(was)?;
                let is = self
                    .new
                    .holon_type(&holder.key)?
                    .relationships
                    .named(&was.name)?;
                (is.target_type == was.target_type).then_some((holder, was))
            };
            let wanting = self
                .old
                .targeting(lost)
                .iter()
                .find_map(|it| still_wants_it(it));
            all.push(match wanting {
                None => observation(format!("no longer extends {lost}")),
                Some((holder, it)) => {
                    let trigger = Trigger::target(&it.name, Some(&old.key)).of_type(&holder.key);
                    let text = format!("no longer extends {lost}, the target of {}", it.key);
                    observation(text).breaking_if(true).shown_by(trigger)
                }
            });
        }
        for gained in new
            .ancestors
            .iter()
            .filter(|it| !old.ancestors.contains(it))
        {
            let has = |it: &HolonType| it.ancestors.contains(gained);
            let subject = self.origin(&old.key, |old, new| !has(old) && has(new));
            all.push(Observation::safe(
                subject,
                "ancestor_added",
                format!("now extends {gained}"),
            ));
        }
        all
    }

    /// How many holons must point at an instance. The relationship may be another type's, or new.
    fn compare_needs(
        &self,
        old: &HolonType,
        new: &HolonType,
        needed: &[Needed<'a>; 2],
    ) -> Vec<Observation> {
        let of = |it: &HolonType, needed: &Needed<'a>| {
            Vec::from_iter(
                it.lineage()
                    .filter_map(|key| needed.get(key))
                    .flatten()
                    .copied(),
            )
        };
        let (before, after) = (of(old, &needed[0]), of(new, &needed[1]));
        let minimums = |all: &[&'a Inverse]| -> HashMap<&'a str, i64> {
            let names = all
                .iter()
                .flat_map(|it| [&it.key, &it.name].map(|id| (&**id, it.cardinality.min)));
            names.collect()
        };
        let (was, is) = (minimums(&before), minimums(&after));
        let counterpart = |all: &HashMap<&str, i64>, it: &Inverse| {
            all.get(&*it.key).or(all.get(&*it.name)).copied()
        };
        let mut all = Vec::new();
        for it in after {
            let (name, min) = (&it.name, it.cardinality.min);
            let observation = match counterpart(&was, it) {
                Some(old) => minimum(&it.key, old, min),
                None => {
                    let text = format!("now needs at least {min} in the inverse {name}");
                    Some(Observation::safe(&it.key, "inverse_required", text).breaking_if(true))
                }
            };
            let trigger = Trigger::plain(name, Rule::RelationshipCardinality);
            all.extend(observation.map(|it| it.shown_by(trigger)));
        }
        let dropped = before
            .into_iter()
            .filter(|it| counterpart(&is, it).is_none());
        all.extend(dropped.map(|it| {
            let text = format!("no longer needs any in the inverse {}", it.name);
            Observation::safe(&it.key, "inverse_optional", text)
        }));
        all
    }

    /// Not even an open type may write a relationship that has an inverse's name.
    fn taken_names(&self, old: &HolonType, new: &HolonType) -> Vec<Observation> {
        let was_open = old.allows_additional_relationships;
        if old.is_abstract || !(was_open || new.allows_additional_relationships) {
            return Vec::new();
        }
        let taken: HashSet<_> = self.old.incoming(old).map(|(_, it)| &it.name).collect();
        let inverses = self.new.incoming(new).map(|(_, it)| it);
        let could_write = |name: &String| {
            old.relationships.named(name).is_some() || (was_open && !taken.contains(name))
        };
        let newly_taken = inverses
            .filter(|it| could_write(&it.name) && new.relationships.named(&it.name).is_none());
        let observation = |it: &Inverse| {
            let text = format!(
                "takes the name {}, which holons of an open type may use",
                it.name
            );
            let observation = Observation::safe(&it.key, "inverse_added", text).breaking_if(true);
            observation.shown_by(Trigger::undeclared_relationship(&it.name))
        };
        newly_taken.map(observation).collect()
    }
}

fn needed_inverses(schema: &Schema) -> Needed<'_> {
    let needed = |entry| {
        let Entry { key, .. }: &Entry = entry;
        let inverses = schema
            .targeting(key)
            .iter()
            .filter_map(|it| it.inverse.as_ref());
        (
            key.as_str(),
            inverses.filter(|it| it.cardinality.min > 0).collect(),
        )
    };
    schema.entries.iter().map(needed).collect()
}

fn compare_faults(old: &HolonType, new: &HolonType) -> Option<Observation> {
    match (&old.fault, &new.fault) {
        (None, Some(why)) => {
            let observation = Observation::safe(
                &new.key,
                "type_unusable",
                format!("can no longer be used: {why}"),
            );
            Some(observation.breaking_if(true).shown_by(Trigger::unusable()))
        }
        (Some(_), None) => Some(Observation::safe(
            &new.key,
            "type_usable",
            "can now be used",
        )),
        _ => None,
    }
}

fn compare_flags(old: &HolonType, new: &HolonType) -> Vec<Observation> {
    let mut all = Vec::new();
    if old.is_abstract != new.is_abstract {
        all.push(match new.is_abstract {
            true => Observation::safe(&new.key, "type_abstract", "is now abstract")
                .breaking_if(true)
                .shown_by(Trigger::plain(&new.key, Rule::ConcreteDescribingType)),
            false => Observation::safe(&new.key, "type_concrete", "is no longer abstract"),
        });
    }
    match (&old.deletion_ban, &new.deletion_ban) {
        (None, Some(key)) => all.push(Observation::safe(
            key,
            "deletion_changed",
            "its instances can no longer be deleted",
        )),
        (Some(key), None) => all.push(Observation::safe(
            key,
            "deletion_changed",
            "its instances can now be deleted",
        )),
        (None, None) | (Some(_), Some(_)) => {}
    }
    let mut openness = |noun, was_open: bool, is_open: bool, trigger| match (was_open, is_open) {
        (true, false) => {
            let observation = Observation::safe(
                &new.key,
                "type_closed",
                format!("is now closed to other {noun}"),
            );
            // No type inherits openness.
            all.push(observation.breaking_if(!old.is_abstract).shown_by(trigger));
        }
        (false, true) => {
            all.push(Observation::safe(
                &new.key,
                "type_opened",
                format!("is now open to other {noun}"),
            ));
        }
        _ => {}
    };
    openness(
        "properties",
        old.allows_additional_properties,
        new.allows_additional_properties,
        Trigger::undeclared_property(UNDECLARED, 1.to_base_value()),
    );
    openness(
        "relationships",
        old.allows_additional_relationships,
        new.allows_additional_relationships,
        Trigger::undeclared_relationship(UNDECLARED),
    );
    all
}
