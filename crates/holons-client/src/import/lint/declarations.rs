//! What a type declares or inherits for its instances.

use std::collections::BTreeMap;

use super::schema::Part;

/// Property and relationship descriptors by name.
pub(super) struct Declarations<'s> {
    pub properties: BTreeMap<&'s str, Part<'s>>,
    pub relationships: BTreeMap<&'s str, Part<'s>>,
}

impl<'s> Declarations<'s> {
    pub fn of(descriptor: Part<'s>) -> Self {
        let members = |list| {
            let members = descriptor.chain().flat_map(|it| it.targets(list));
            members.filter_map(|it| Some((it.name()?, it))).collect()
        };
        Self {
            properties: members("InstanceProperties"),
            relationships: members("InstanceRelationships"),
        }
    }
}
