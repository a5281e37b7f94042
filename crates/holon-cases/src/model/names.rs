//! The names and keys that a case knows, so that a misspelt one can be told from an absent one.

use std::fmt;

use holons_model::{LoadSet, PropertyMap, key_of};

use super::{Model, Node};
use crate::steps::{DanceTestStep, any_step};

/// What a name in a step stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// A holon's key.
    Key,
    /// A property's name.
    Property,
    /// A relationship's name.
    Relationship,
}

impl fmt::Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key => "key",
            Self::Property => "property",
            Self::Relationship => "relationship",
        })
    }
}

impl Model {
    /// Every name of one kind that a step has used, a saved holon has, or a schema declares.
    pub fn names(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        let built_in: &[&str] = match kind {
            NameKind::Key => &[],
            NameKind::Property => &["Key"],
            NameKind::Relationship => &["DescribedBy", "Predecessor", "Successor"],
        };
        let used = self.used_names.iter().filter(move |(of, _)| *of == kind);
        let saved = (0..self.versions.len()).flat_map(move |id| {
            let (version, node) = (&self.versions[id], Node::Version(id));
            let declared = self.type_name(node).filter(|_| self.declares(node) == kind);
            let own: Vec<&str> = match kind {
                NameKind::Key => Vec::from_iter(self.key(node)),
                NameKind::Property => version.properties.keys().map(|it| it.as_str()).collect(),
                NameKind::Relationship => version.forward.keys().map(|it| it.as_str()).collect(),
            };
            own.into_iter().chain(declared)
        });
        let used = used.map(|(_, name)| name.as_str());
        built_in.iter().copied().chain(used).chain(saved)
    }

    /// What a descriptor's `TypeName` may be the name of.
    fn declares(&self, descriptor: Node) -> NameKind {
        let has_a_target = |it| self.targets(it, "TargetType").next().is_some();
        if self.chain(descriptor).any(has_a_target) {
            return NameKind::Relationship;
        }
        NameKind::Property
    }

    pub(crate) fn note_names(&mut self, step: &DanceTestStep) {
        match step {
            DanceTestStep::NewHolon {
                properties, key, ..
            } => {
                self.note(NameKind::Key, key);
                self.note_properties(properties);
            }
            DanceTestStep::WithProperties { properties, .. } => self.note_properties(properties),
            DanceTestStep::StageNewFromClone { new_key, .. } => self.note(NameKind::Key, [new_key]),
            DanceTestStep::AddRelatedHolons {
                relationship_name, ..
            } => self.note(NameKind::Relationship, [relationship_name]),
            any_step!(
                loading
                    | checking
                    | calling
                    | networking
                    | transacting
                    | StageHolon
                    | StageNewVersion
                    | LookupSavedHolonByKey
                    | RemoveProperties
                    | RemoveRelatedHolons
                    | WithDescriptor
                    | AbandonStagedChanges
            ) => {}
        }
    }

    /// Notes the keys of a load, which may be refused.
    pub(crate) fn note_records(&mut self, set: &LoadSet) {
        let records = set.bundles.iter().flat_map(|bundle| &bundle.records);
        self.note(NameKind::Key, records.map(|record| &record.key));
    }

    fn note_properties(&mut self, properties: &PropertyMap) {
        self.note(NameKind::Property, properties.keys());
        self.note(NameKind::Key, key_of(properties));
    }

    fn note(&mut self, kind: NameKind, names: impl IntoIterator<Item = impl ToString>) {
        let names = names.into_iter().map(|name| (kind, name.to_string()));
        self.used_names.extend(names);
    }
}
