//! The two passes of a commit.

use std::collections::{BTreeMap, HashMap, HashSet};

use holons_model::{BaseValue, CoreRelationshipTypeName, HolonErrorKind, PropertyMap, encode};

use super::effects::Link;
use super::schema::Declaration;
use super::{Change, DraftId, Links, Model, Node, Phase, VersionId};
use crate::steps::{ExpectedCommitCandidate, ExpectedDisposition, ExpectedRetryParticipant};

/// Failures that the author says a commit will meet, such as those that a test double injects.
#[derive(Default)]
pub struct StatedOutcomes {
    unsaved: HashSet<DraftId>,
    errors: HashMap<DraftId, Vec<HolonErrorKind>>,
}

/// What a commit does with each entry of the Nursery.
#[derive(Debug, Default)]
pub struct CommitEffect {
    /// The entries that were live.
    pub dispositions: BTreeMap<DraftId, ExpectedDisposition>,
    /// The errors that this attempt adds.
    pub errors: BTreeMap<DraftId, Vec<HolonErrorKind>>,
}

impl Model {
    pub(crate) fn stated_outcomes(
        &self,
        candidates: &[ExpectedCommitCandidate],
        retried: &[ExpectedRetryParticipant],
    ) -> StatedOutcomes {
        let errors = candidates.iter().map(|it| (&it.token, &it.new_errors));
        let errors = errors.chain(retried.iter().map(|it| (&it.token, &it.new_errors)));
        StatedOutcomes {
            unsaved: candidates
                .iter()
                .filter(|it| it.disposition == Some(ExpectedDisposition::NotSaved))
                .filter_map(|it| self.draft_of(it.token.holon()))
                .collect(),
            errors: errors
                .filter(|(_, kinds)| !kinds.is_empty())
                .filter_map(|(token, kinds)| Some((self.draft_of(token.holon())?, kinds.clone())))
                .collect(),
        }
    }

    /// The author's logical holons that a commit would now save.
    pub(crate) fn holons_to_save(&self) -> Vec<usize> {
        let will_save = |draft: DraftId| {
            let entry = &self.drafts[draft];
            entry.tx == self.tx && entry.phase == Phase::Live && self.node_failure(draft).is_none()
        };
        self.holons
            .keys()
            .copied()
            .filter(|holon| self.draft_of(*holon).is_some_and(will_save))
            .collect()
    }

    /// How many entries a complete commit would now list as saved.
    pub(crate) fn entries_to_save(&self) -> usize {
        self.nursery()
            .filter(|draft| self.drafts[*draft].phase == Phase::Live)
            .filter(|draft| self.disposition(*draft) != ExpectedDisposition::NoAction)
            .count()
    }

    /// What a commit does with a live entry whose node can be written.
    pub(crate) fn disposition(&self, draft: DraftId) -> ExpectedDisposition {
        match (self.drafts[draft].source, self.drafts[draft].change) {
            (None, _) => ExpectedDisposition::NewRoot,
            (Some(_), Change::Nothing) => ExpectedDisposition::NoAction,
            (Some(_), Change::Links) => ExpectedDisposition::GraphOnly,
            (Some(_), Change::Definition) => ExpectedDisposition::NewVersion,
        }
    }

    /// Commits the active transaction, which validation is taken to accept.
    pub fn commit(&mut self, stated: &StatedOutcomes) -> CommitEffect {
        let nursery: Vec<DraftId> = self.nursery().collect();
        let mut effect = CommitEffect::default();
        for &draft in &nursery {
            if self.drafts[draft].phase == Phase::Live {
                self.save_node(draft, stated, &mut effect);
            }
        }
        if effect
            .dispositions
            .values()
            .any(|it| *it == ExpectedDisposition::NotSaved)
        {
            return effect;
        }
        let mut types: HashMap<Node, BTreeMap<String, Declaration>> = HashMap::new();
        // Types saved by this commit have no links yet, so all are read before any is written.
        for &draft in &nursery {
            if let Some(descriptor) = self.type_of(Node::Draft(draft)) {
                types
                    .entry(descriptor)
                    .or_insert_with(|| self.declarations(descriptor));
            }
        }
        for &draft in &nursery {
            let Phase::Committed(version) = self.drafts[draft].phase else {
                continue;
            };
            let declarations = self
                .type_of(Node::Draft(draft))
                .and_then(|it| types.get(&it));
            let outcome = match stated.errors.get(&draft) {
                Some(kinds) => Err(kinds.clone()),
                None => self
                    .save_links(draft, version, declarations)
                    .map_err(|kind| vec![kind]),
            };
            if let Err(kinds) = outcome {
                effect.errors.insert(draft, kinds);
            }
        }
        if effect.errors.is_empty() {
            self.close(&nursery);
        }
        effect
    }

    fn close(&mut self, nursery: &[DraftId]) {
        self.is_open = false;
        for &draft in nursery {
            let draft = &mut self.drafts[draft];
            if let (Phase::Live, Some(source)) = (draft.phase, draft.source) {
                draft.phase = Phase::Unchanged(source);
            }
        }
    }

    /// Why the first pass would refuse a live entry.
    pub fn node_failure(&self, draft: DraftId) -> Option<HolonErrorKind> {
        let entry = &self.drafts[draft];
        match self.disposition(draft) {
            ExpectedDisposition::NoAction => None,
            _ if entry.source.is_some_and(|it| self.is_deleted(it)) => {
                Some(HolonErrorKind::HolonNotFound)
            }
            _ => (!fits_in_a_node(&entry.properties)).then_some(HolonErrorKind::PvlViolation),
        }
    }

    fn save_node(&mut self, draft: DraftId, stated: &StatedOutcomes, effect: &mut CommitEffect) {
        let failure = self.node_failure(draft);
        if failure.is_some() || stated.unsaved.contains(&draft) {
            let kinds = stated.errors.get(&draft).cloned();
            effect.errors.insert(
                draft,
                kinds.unwrap_or_else(|| failure.into_iter().collect()),
            );
            effect
                .dispositions
                .insert(draft, ExpectedDisposition::NotSaved);
            return;
        }
        let disposition = self.disposition(draft);
        effect.dispositions.insert(draft, disposition);
        let version = match (disposition, self.drafts[draft].source) {
            (ExpectedDisposition::NoAction, _) => return,
            (ExpectedDisposition::GraphOnly, Some(source)) => source,
            (_, source) => {
                let name = self.name(Node::Draft(draft)).to_owned();
                self.add_version(&name, self.drafts[draft].properties.clone(), source)
            }
        };
        self.drafts[draft].phase = Phase::Committed(version);
    }

    /// Writes all of one entry's links, or none.
    fn save_links(
        &mut self,
        draft: DraftId,
        version: VersionId,
        declarations: Option<&BTreeMap<String, Declaration>>,
    ) -> Result<(), HolonErrorKind> {
        if self.is_deleted(version) {
            return Ok(());
        }
        let mut added = self.saved_members(draft);
        let mut removed = Links::new();
        match self.drafts[draft].source {
            Some(source) if source == version => {
                let copied = &self.drafts[draft].copied;
                removed = difference(copied, &added);
                added = difference(&added, copied);
                self.add_moves(draft, version, &mut added, &mut removed);
            }
            Some(source) => {
                added.insert(
                    CoreRelationshipTypeName::Predecessor.as_relationship_name(),
                    vec![source],
                );
            }
            None => {}
        }
        if added.is_empty() && removed.is_empty() {
            return Ok(());
        }
        let declarations = declarations.ok_or(HolonErrorKind::MissingDescribedBy)?;
        let is_taggable = |id: &VersionId| self.key(Node::Version(*id)).is_none_or(fits_in_a_tag);
        let mut lists = Vec::new();
        for (name, targets) in &added {
            let (declaration, mut counts) = (declarations.get(name.as_str()), HashMap::new());
            let link = |&target: &VersionId| Link {
                named: match declaration.is_some_and(|it| it.binds_lineage) {
                    true => self.named_version(draft, name.as_str(), target),
                    false => target,
                },
                occurrence: *counts.entry(target).and_modify(|it| *it += 1).or_default(),
                ..Link::new(
                    version,
                    name,
                    declaration.and_then(|it| it.inverse.as_ref()),
                    target,
                )
            };
            lists.push(Vec::from_iter(targets.iter().map(link)));
        }
        let root = self.versions[version].root;
        let ends = |link: &Link| {
            let declaration = declarations.get(link.name.as_str());
            let inverse = declaration.and_then(|it| it.inverse_descriptor);
            let is_by_root = root != version && inverse.is_some_and(|it| self.binds_lineage(it));
            [link.target, if is_by_root { root } else { version }]
        };
        if !lists
            .iter()
            .flatten()
            .flat_map(ends)
            .all(|it| is_taggable(&it))
        {
            return Err(HolonErrorKind::PvlViolation);
        }
        for (name, targets) in &removed {
            let declaration = declarations.get(name.as_str());
            for &target in targets {
                let link = Link::new(
                    version,
                    name,
                    declaration.and_then(|it| it.inverse.as_ref()),
                    target,
                );
                let mut versions = vec![target];
                if declaration.is_some_and(|it| it.binds_lineage) {
                    versions = self.lineage(target);
                    versions.retain(|it| !self.versions[*it].is_hidden);
                }
                for named in versions {
                    self.unlink(Link {
                        named,
                        ..link.clone()
                    });
                }
            }
        }
        lists.into_iter().for_each(|links| self.link(links));
        Ok(())
    }
}

/// The links of `all` that `others` lacks.
pub(super) fn difference(all: &Links<VersionId>, others: &Links<VersionId>) -> Links<VersionId> {
    all.iter()
        .map(|(name, targets)| {
            let others: HashSet<&VersionId> = others.get(name).into_iter().flatten().collect();
            (
                name.clone(),
                targets
                    .iter()
                    .filter(|it| !others.contains(it))
                    .copied()
                    .collect(),
            )
        })
        .collect()
}

fn fits_in_a_tag(key: &str) -> bool {
    key.len() <= 256 && !key.contains('\0')
}

/// The Integrity limits on a node, stated apart from the code that enforces them.
fn fits_in_a_node(properties: &PropertyMap) -> bool {
    let fits = |name: &str, value: &BaseValue| {
        let (length, allowed) = match value {
            BaseValue::StringValue(text) => (text.0.len(), 0..=16_384),
            BaseValue::EnumValue(token) => (token.0.0.len(), 1..=256),
            BaseValue::BytesValue(bytes) => (bytes.0.len(), 0..=131_072),
            BaseValue::BooleanValue(_) | BaseValue::IntegerValue(_) => (0, 0..=0),
        };
        (1..=128).contains(&name.len())
            && name.trim() == name
            && !name.contains(char::is_control)
            && allowed.contains(&length)
    };
    properties.len() <= 256
        && properties
            .iter()
            .all(|(name, value)| fits(name.as_str(), value))
        && encode(&BTreeMap::from([("property_map", properties)]))
            .is_ok_and(|entry| entry.len() <= 262_144)
}
