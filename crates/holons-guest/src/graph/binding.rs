//! What the type of a holon makes of its members: which of them repeat, and which version each is.

use std::collections::HashMap;

use holons_core::{Descriptors, LinkRules, SpaceGraph, is_schema_fault};
use holons_model::{HolonError, RelationshipName};

use super::{Graph, Holon, Members, distinct};

/// By an entry and its relationship, the version that was named for each root that is a member.
pub(super) type NamedVersions = HashMap<(usize, RelationshipName), HashMap<Holon, Holon>>;

impl Graph<'_> {
    /// Gives each relationship the members that its links will have. `repeated` has the whole lists
    /// in which a member repeats, by entry and place. A type is read only where it matters.
    pub(super) fn bind_members(
        &mut self,
        repeated: &HashMap<(usize, usize), Members>,
    ) -> Result<(), HolonError> {
        let (descriptors, mut bound) = (Descriptors::new(&*self), Vec::new());
        let mut named = NamedVersions::new();
        for (position, relationships) in self.relationships.iter().enumerate() {
            for (place, (name, members)) in relationships.iter().enumerate() {
                let whole = repeated.get(&(position, place));
                if whole.is_none() && self.are_roots(members)? {
                    continue;
                }
                let rules = match descriptors.link_rules(Holon::Entry(position), name.as_str()) {
                    // Validation reports it.
                    Err(fault) if is_schema_fault(&fault) => LinkRules::default(),
                    rules => rules?,
                };
                let mut members = whole.unwrap_or(members).to_vec();
                if rules.binds_lineage {
                    let versions = named.entry((position, name.clone())).or_default();
                    for member in &mut members {
                        let version = std::mem::replace(member, self.lineage(*member)?);
                        versions.entry(*member).or_insert(version);
                    }
                }
                let members = match rules.allows_duplicates {
                    true => members.into(),
                    false => distinct(&members),
                };
                bound.push((position, place, members));
            }
        }
        self.named_versions = named;
        for (position, place, members) in bound {
            self.relationships[position][place].1 = members;
        }
        Ok(())
    }

    /// The version of `member` that the entry named. The link back starts there.
    pub fn named_version(&self, position: usize, name: &RelationshipName, member: Holon) -> Holon {
        if self.named_versions.is_empty() {
            return member;
        }
        let versions = self.named_versions.get(&(position, name.clone()));
        versions
            .and_then(|it| it.get(&member))
            .map_or(member, |it| *it)
    }

    /// How many members of the entries from `first` on repeat an earlier one.
    pub fn repeats_from(&self, first: usize) -> usize {
        let lists = self.relationships[first..].iter().flatten();
        let long = lists.map(|it| &it.1).filter(|it| it.len() > 1);
        long.map(|it| it.len() - distinct(it).len()).sum()
    }

    fn are_roots(&self, members: &[Holon]) -> Result<bool, HolonError> {
        for &member in members {
            if self.lineage(member)? != member {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
