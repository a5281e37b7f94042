//! Differences that no holon type need see: declarations on their own, prose, and the package's own data.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::change::{Changes, Observation, Observer};
use super::pair::Pair;
use crate::inspect::schema::{Content, Entry, Relationship, Schema, Source};

/// The fields of a declaration that are compared by what they mean.
const MEANINGFUL: [&str; 33] = [
    "AllowsAdditionalProperties",
    "AllowsAdditionalRelationships",
    "AllowsDuplicates",
    "ComponentOf",
    "ConstraintIntegerValue",
    "ConstraintIsInclusive",
    "ConstraintLength",
    "ConstraintName",
    "Constraints",
    "DefaultValue",
    "DeletionSemantic",
    "Extends",
    "HasInverse",
    "InstanceDeletionAllowed",
    "InstanceProperties",
    "InstanceRelationships",
    "IsDefinitional",
    "IsOrdered",
    "IsValueRequired",
    "MaxCardinality",
    "Maximum",
    "MaximumIsInclusive",
    "MinCardinality",
    "Minimum",
    "MinimumIsInclusive",
    "OwnedBy",
    "RuleOf",
    "SchemaName",
    "TargetBinding",
    "TargetType",
    "TypeName",
    "ValueType",
    "Variants",
];

impl Pair<'_> {
    pub(super) fn compare_others(&self, changes: &mut Changes) {
        let (was_used, is_used) = (used(self.old), used(self.new));
        let mut note =
            |observation: Observation| changes.note(Observer::OtherPackages, &observation);
        for old in self.old.own() {
            let Some(new) = self.new.entry(&old.key) else {
                self.departure(old, &was_used)
                    .into_iter()
                    .for_each(&mut note);
                continue;
            };
            self.lost_ancestor(old, new).into_iter().for_each(&mut note);
            self.compare_declarations(old, new)
                .into_iter()
                .for_each(&mut note);
            self.compare_fields(old, new)
                .into_iter()
                .for_each(&mut note);
        }
        let added = self
            .new
            .own()
            .filter(|it| self.old.entry(&it.key).is_none());
        for new in added.filter(|it| stands_alone(it, &is_used)) {
            note(Observation::safe(&new.key, "holon_added", "was added"));
        }
    }

    /// A relationship outside Core through which data may link to whatever is or extends `key`.
    fn linking_to(&self, key: &str) -> Option<&str> {
        let is_for_data = |it: &&Arc<Relationship>| {
            let source = self.old.entry(&it.key).map(|it| it.source);
            source != Some(Source::Core) && self.old.holder(it).is_some()
        };
        Some(&self.old.targeting(key).iter().find(is_for_data)?.key)
    }

    fn departure(&self, old: &Entry, used: &HashSet<&str>) -> Option<Observation> {
        let mut lineage = [&old.key].into_iter().chain(&old.ancestors);
        let remark = match lineage.find_map(|it| self.linking_to(it)) {
            _ if old.holon_type().is_some() => return None,
            Some(relationship) => format!("; holons may link to it through {relationship}"),
            None if matches!(old.content, Content::Instance) => {
                "; holons may link to it".to_owned()
            }
            None if stands_alone(old, used) => String::new(),
            None => return None,
        };
        let observation =
            Observation::safe(&old.key, "holon_removed", format!("was removed{remark}"));
        Some(observation.breaking_if(!remark.is_empty()))
    }

    /// Of a declaration that is no holon type, to which data may link all the same.
    fn lost_ancestor(&self, old: &Entry, new: &Entry) -> Option<Observation> {
        if old.holon_type().is_some() {
            return None;
        }
        let mut lost = old
            .ancestors
            .iter()
            .filter(|it| !new.ancestors.contains(it));
        let (lost, relationship) = lost.find_map(|it| Some((it, self.linking_to(it)?)))?;
        let text = format!("no longer extends {lost}, the target of {relationship}");
        Some(Observation::safe(&old.key, "ancestor_removed", text).breaking_if(true))
    }

    /// Used or not, since a use here may be narrower than another package's, or may have ended.
    fn compare_declarations(&self, old: &Entry, new: &Entry) -> Vec<Observation> {
        let mut all = match (&old.content, &new.content) {
            (Content::Property(old), Content::Property(new)) => self.compare_properties(old, new),
            (Content::Value(was), Content::Value(is)) => {
                self.compare_value_type(&new.key, was, is, "")
            }
            (Content::Relationship(old), Content::Relationship(new)) => {
                self.compare_relationships(old, new)
            }
            (
                Content::Property(_) | Content::Value(_) | Content::Relationship(_),
                Content::Unreadable(why),
            ) => {
                let text = format!("can no longer be used: {why}");
                vec![Observation::safe(&new.key, "type_unusable", text).breaking_if(true)]
            }
            _ => Vec::new(),
        };
        let is_member = matches!(old.content, Content::Property(_) | Content::Relationship(_));
        if let (true, Some(from), Some(to)) = (is_member, &old.name, &new.name)
            && from != to
        {
            let text = format!("was renamed from {from} to {to}");
            all.push(Observation::safe(&new.key, "member_renamed", text).breaking_if(true));
        }
        all
    }

    fn compare_fields(&self, old: &Entry, new: &Entry) -> Option<Observation> {
        let is_told_here = |name: &str| match old.content {
            // MAP's bootstrap adds an owner to every holon.
            Content::Schema | Content::Instance => name != "OwnedBy",
            Content::Type(_) if name == "IsAbstractType" => false,
            Content::Type(_) | Content::Value(_) => {
                name == "TypeName" || !MEANINGFUL.contains(&name)
            }
            // Its ends only mirror those of its relationship.
            Content::Inverse(_) => name != "SourceType" && !MEANINGFUL.contains(&name),
            Content::Property(_)
            | Content::Relationship(_)
            | Content::Unreadable(_)
            | Content::Part => !MEANINGFUL.contains(&name),
        };
        // A schema names its Core by a key that has the version in it.
        let is_only_the_core = |name: &str| {
            let [was, is] = [(old, self.old), (new, self.new)].map(|(entry, schema)| {
                let keys = entry
                    .fields
                    .get(name)
                    .into_iter()
                    .flat_map(|it| it.split(", "));
                Vec::from_iter(
                    keys.filter(|key| schema.entry(key).is_none_or(|it| it.source != Source::Core)),
                )
            });
            name == "DependsOn" && self.is_across_cores && was == is
        };
        let names = old
            .fields
            .keys()
            .chain(new.fields.keys())
            .map(String::as_str);
        let edited: BTreeSet<_> = names
            .filter(|it| is_told_here(it) && old.fields.get(*it) != new.fields.get(*it))
            .filter(|it| !is_only_the_core(it))
            .collect();
        let text = format!(
            "its {} changed",
            Vec::from_iter(edited.iter().copied()).join(", ")
        );
        // Holons that link to it may need its old type.
        let is_retyped = matches!(old.content, Content::Instance) && edited.contains("DescribedBy");
        (!edited.is_empty())
            .then(|| Observation::safe(&new.key, "fields_changed", text).breaking_if(is_retyped))
    }
}

/// The keys of the declarations that some holon type has, or that those build on.
fn used(schema: &Schema) -> HashSet<&str> {
    let mut direct = HashSet::new();
    for it in schema.entries.iter().filter_map(Entry::holon_type) {
        for property in it.properties.descriptors() {
            direct.extend(
                [Some(&property.key), property.value.key.as_ref()]
                    .into_iter()
                    .flatten(),
            );
        }
        direct.extend(it.relationships.descriptors().map(|it| &it.key));
    }
    let entries = direct.into_iter().filter_map(|key| schema.entry(key));
    let keys = entries.flat_map(|it| it.ancestors.iter().chain([&it.key]));
    keys.map(String::as_str).collect()
}

/// Whether its coming or going is told by no other change.
fn stands_alone(entry: &Entry, used: &HashSet<&str>) -> bool {
    match entry.content {
        Content::Type(_) | Content::Inverse(_) | Content::Part => false,
        Content::Schema | Content::Instance | Content::Unreadable(_) => true,
        Content::Property(_) | Content::Value(_) | Content::Relationship(_) => {
            !used.contains(&*entry.key)
        }
    }
}
