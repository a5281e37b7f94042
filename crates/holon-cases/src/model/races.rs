//! Which write of another agent would change what a step reads.

use super::effects::{Effect, Link};
use super::network::{Visibility, Write};
use super::reads::Read;
use super::{Model, Node, VersionId};
use crate::steps::DanceTestStep;

impl Link {
    /// The member that it gives to a holon's relationship, if it gives any.
    fn member_of(&self, holon: VersionId, name: &str) -> impl Iterator<Item = VersionId> {
        let is_forward = self.source == holon && self.name.as_str() == name;
        let is_back =
            self.named == holon && self.inverse.as_ref().is_some_and(|it| it.as_str() == name);
        let forward = is_forward.then_some(self.target);
        forward.into_iter().chain(is_back.then_some(self.source))
    }
}

impl Model {
    /// The first write that the step depends on and the acting agent has this visibility of, with its
    /// place among the writes.
    pub(crate) fn write_behind(
        &self,
        step: &DanceTestStep,
        visibility: Visibility,
    ) -> Option<(usize, &Write)> {
        let mut writes = self.network.as_ref()?.writes_with(visibility).peekable();
        writes.peek()?;
        let reads = self.reads(step);
        writes.find(|(_, write)| reads.iter().any(|read| self.alters(&write.effect, read)))
    }

    fn alters(&self, effect: &Effect, read: &Read) -> bool {
        match (effect, read) {
            (Effect::Unknown, _) | (_, Read::Everything) => true,
            (Effect::Saved { version, source }, _) => self.saving_alters(*version, *source, read),
            (Effect::Deleted(root), _) => self.deleting_alters(*root, read),
            (Effect::Linked(link) | Effect::Unlinked(link, _), _) => match read {
                Read::Members(holon, name) => link.member_of(*holon, name).next().is_some(),
                Read::Member(holon, name, member) => {
                    let mut members = link.member_of(*holon, name);
                    members.any(|it| it == *member || self.shown_as(it, name) == *member)
                }
                Read::Forward(holon) => link.source == *holon,
                _ => false,
            },
        }
    }

    fn saving_alters(&self, version: VersionId, source: Option<VersionId>, read: &Read) -> bool {
        match read {
            Read::Version(it) => *it == version,
            Read::Listing => source.is_none(),
            // A new version also takes the place of its source as a head.
            Read::Key(key) => source
                .into_iter()
                .chain([version])
                .any(|it| self.has_key(it, key)),
            Read::KeyClaim(key, lineage) => {
                self.has_key(version, key) && *lineage != Some(self.versions[version].root)
            }
            _ => false,
        }
    }

    fn deleting_alters(&self, root: VersionId, read: &Read) -> bool {
        let ends = |version: VersionId| self.versions[version].root == root;
        match read {
            Read::Version(version) | Read::Member(_, _, version) => ends(*version),
            Read::Members(holon, name) => self.linked(*holon, name).any(ends),
            Read::Forward(holon) => {
                let targets = self.versions[*holon].forward.values();
                targets.flatten().copied().any(ends)
            }
            Read::Key(key) | Read::KeyClaim(key, _) => self.key_holders(key).any(ends),
            Read::Listing | Read::Everything => true,
            Read::Refusals => false,
        }
    }

    fn has_key(&self, version: VersionId, key: &str) -> bool {
        self.key(Node::Version(version)) == Some(key)
    }

    /// A write, by the author's names.
    pub(crate) fn tell(&self, write: &Write) -> String {
        let name = |version: VersionId| self.name(Node::Version(version));
        let link = |it: &Link| {
            let (source, target) = (name(it.source), name(it.target));
            format!("the {} link from {source:?} to {target:?}", it.name)
        };
        match &write.effect {
            Effect::Saved { version, .. } => format!("{:?}", name(*version)),
            Effect::Linked(it) => link(it),
            Effect::Unlinked(it, _) => format!("the removal of {}", link(it)),
            Effect::Deleted(root) => format!("the deletion of {:?}", name(*root)),
            Effect::Unknown => "the effect of a call or a custom step".to_owned(),
        }
    }
}
