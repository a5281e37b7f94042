//! Saved versions, their lineages and their links.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use holons_model::{BaseValue, PropertyMap, ToPropertyName, key_of};

use super::effects::{Effect, Link};
use super::{Links, Model, VersionId};

/// The space holon.
pub const SPACE: VersionId = 0;
pub(super) const SPACE_KEY: &str = "LocalHolonSpace";

/// How the model learnt of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provenance {
    /// It was there before the case began.
    Provisioned,
    /// A commit or load of the case saved it.
    Saved,
    /// Only its key is known.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Version {
    /// Its key, made unique among all versions.
    pub(crate) name: String,
    pub properties: PropertyMap,
    pub forward: Links<VersionId>,
    pub(crate) inverse: Links<VersionId>,
    pub root: VersionId,
    pub(crate) provenance: Provenance,
    /// Whether a later version was made from it.
    pub is_superseded: bool,
    /// On a root: the later versions of its lineage.
    pub(crate) descendants: Vec<VersionId>,
    /// On a root: whether its lineage has ended.
    pub(super) is_deleted: bool,
    /// Whether another agent wrote it, and it need not have reached the acting one.
    pub(crate) is_hidden: bool,
}

impl Model {
    /// Saves a node, as a root or as a version made from `source`.
    pub(super) fn add_version(
        &mut self,
        name: &str,
        properties: PropertyMap,
        source: Option<VersionId>,
    ) -> VersionId {
        let id = self.versions.len();
        let root = source.map_or(id, |source| self.versions[source].root);
        let mut name = name.to_owned();
        if let Some(source) = source {
            self.edit(source).is_superseded = true;
            self.edit(root).descendants.push(id);
            name += &format!(" (version {})", self.versions[root].descendants.len() + 1);
        }
        if let Some(key) = key_of(&properties) {
            let holders = self.keys.entry(key.0.clone()).or_default();
            if holders
                .iter()
                .any(|other| self.versions[*other].root != root)
            {
                name += &format!(" #{}", holders.len() + 1);
            }
            holders.push(id);
        }
        self.versions.push(Arc::new(Version {
            name,
            properties,
            forward: Links::new(),
            inverse: Links::new(),
            root,
            provenance: Provenance::Saved,
            is_superseded: false,
            descendants: Vec::new(),
            is_deleted: false,
            is_hidden: false,
        }));
        self.note_write(|| Effect::Saved {
            version: id,
            source,
        });
        self.touched.insert(id);
        id
    }

    /// Notes that a holon with this key exists, though no step showed the model what it holds.
    pub(super) fn add_unknown(&mut self, key: &str) -> VersionId {
        let properties = [("Key".to_property_name(), BaseValue::StringValue(key.into()))].into();
        // Learning of a holon is not a write of it.
        let network = self.network.take();
        let id = self.add_version(key, properties, None);
        self.network = network;
        self.edit(id).provenance = Provenance::Unknown;
        self.touched.remove(&id);
        id
    }

    /// Makes everything saved so far the starting point of cases.
    pub(crate) fn mark_provisioned(&mut self) {
        for id in SPACE + 1..self.versions.len() {
            self.edit(id).provenance = Provenance::Provisioned;
        }
        self.drafts.clear();
        self.touched.clear();
        self.begin();
    }

    /// Whether a client finds nothing there: the lineage has ended, or the version is hidden.
    pub fn is_deleted(&self, version: VersionId) -> bool {
        let version = &self.versions[version];
        version.is_hidden || self.versions[version.root].is_deleted
    }

    /// Ends the lineage, and those that it cascades to.
    pub(super) fn delete(&mut self, version: VersionId) {
        for root in self.deletion(version).ended {
            self.end_lineage(root);
        }
    }

    fn end_lineage(&mut self, root: VersionId) {
        self.edit(root).is_deleted = true;
        self.note_write(|| Effect::Deleted(root));
        for id in self.lineage(root) {
            let version = &self.versions[id];
            let neighbours = version
                .forward
                .values()
                .chain(version.inverse.values())
                .flatten();
            self.touched.extend(neighbours.chain([&id]));
        }
    }

    /// Every version of the lineage that `version` is in.
    pub fn lineage(&self, version: VersionId) -> Vec<VersionId> {
        let root = self.versions[version].root;
        std::iter::once(root)
            .chain(self.versions[root].descendants.iter().copied())
            .collect()
    }

    /// The roots of all lineages that have not ended.
    pub(crate) fn live_roots(&self) -> impl Iterator<Item = VersionId> {
        (0..self.versions.len())
            .filter(|id| self.versions[*id].root == *id && !self.is_deleted(*id))
    }

    /// The roots of the live lineages that the case saved.
    pub fn lineages_saved_by_case(&self) -> impl Iterator<Item = VersionId> {
        self.live_roots()
            .filter(|root| self.versions[*root].provenance == Provenance::Saved)
    }

    /// The versions of surviving lineages that have `key`, superseded or not.
    pub fn key_holders(&self, key: &str) -> impl Iterator<Item = VersionId> {
        self.keys
            .get(key)
            .into_iter()
            .flatten()
            .copied()
            .filter(|id| !self.is_deleted(*id))
    }

    /// The versions that a lookup of `key` matches.
    pub fn heads_with_key(&self, key: &str) -> Vec<VersionId> {
        self.key_holders(key)
            .filter(|id| !self.versions[*id].is_superseded)
            .collect()
    }

    /// The keys that a lookup can find, in order.
    pub(crate) fn live_keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = self
            .keys
            .keys()
            .map(String::as_str)
            .filter(|key| !self.heads_with_key(key).is_empty())
            .collect();
        keys.sort_unstable();
        keys
    }

    /// The surviving targets of one version's links of one name, in either direction.
    pub fn linked(&self, version: VersionId, name: &str) -> impl Iterator<Item = VersionId> {
        let version = &self.versions[version];
        let both = [version.forward.get(name), version.inverse.get(name)];
        let mut seen = HashSet::new();
        let may_repeat = both.iter().all(Option::is_some);
        both.into_iter()
            .flatten()
            .flatten()
            .copied()
            .filter(move |target| {
                !self.is_deleted(*target) && (!may_repeat || seen.insert(*target))
            })
    }

    /// Writes those of `links` that are not there. They have one source and one name.
    pub(super) fn link(&mut self, links: Vec<Link>) {
        let mut counts: HashMap<VersionId, usize> = HashMap::new();
        let present = links
            .first()
            .and_then(|it| self.versions[it.source].forward.get(&it.name));
        for target in present.into_iter().flatten() {
            *counts.entry(*target).or_default() += 1;
        }
        for link in links {
            let count = counts.entry(link.target).or_default();
            let is_new = *count <= link.occurrence;
            if is_new {
                *count += 1;
                let targets = self.edit(link.source).forward.entry(link.name.clone());
                targets.or_default().push(link.target);
            }
            let back = link.inverse.as_ref().filter(|name| {
                let sources = self.versions[link.named].inverse.get(*name);
                link.occurrence == 0
                    && (is_new || !sources.is_some_and(|it| it.contains(&link.source)))
            });
            if let Some(name) = back {
                let sources = self.edit(link.named).inverse.entry(name.clone());
                sources.or_default().push(link.source);
            }
            if is_new || back.is_some() {
                self.touched.extend([link.source, link.target, link.named]);
                self.note_write(|| Effect::Linked(link));
            }
        }
    }

    /// Takes every occurrence of the link away.
    pub(super) fn unlink(&mut self, link: Link) {
        if let Some(targets) = self.edit(link.source).forward.get_mut(&link.name) {
            targets.retain(|it| *it != link.target);
        }
        if let Some(sources) =
            (link.inverse.as_ref()).and_then(|name| self.edit(link.named).inverse.get_mut(name))
        {
            sources.retain(|it| *it != link.source);
        }
        self.touched.extend([link.source, link.target, link.named]);
        if let Some(network) = &mut self.network {
            network.write_removal(link);
        }
    }

    pub(super) fn edit(&mut self, version: VersionId) -> &mut Version {
        Arc::make_mut(&mut self.versions[version])
    }
}
