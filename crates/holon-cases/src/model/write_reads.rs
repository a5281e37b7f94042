//! What a commit and a delete read of the space before they write.

use std::collections::BTreeSet;

use super::commit::difference;
use super::reads::{Read, Reader};
use super::{DraftId, Node, Phase, VersionId};

impl Reader<'_> {
    /// What a commit reads to validate and write one entry of the Nursery.
    pub(super) fn entry(&mut self, draft: DraftId) {
        let model = self.model;
        let (holon, entry) = (Node::Draft(draft), &model.drafts[draft]);
        if entry.phase == Phase::Abandoned {
            return;
        }
        self.whole(holon);
        self.holons(entry.source.map(Node::Version));
        if let (Some(key), Some(_)) = (model.key(holon), model.type_of(holon)) {
            let lineage = entry.source.map(|it| model.versions[it].root);
            self.reads.push(Read::KeyClaim(key.to_owned(), lineage));
        }
        let members = model.saved_members(draft);
        // A new version of a member shares its lineage's sources.
        let mut counted = members.clone();
        for (name, drafted) in &entry.relationships {
            let updated = drafted.iter().filter_map(|member| match member {
                Node::Draft(it) => model.drafts[*it].source,
                Node::Version(_) => None,
            });
            counted.entry(name.clone()).or_default().extend(updated);
        }
        let former = entry.source.map(|it| (Node::Version(it), &entry.copied));
        for (source, links) in former.into_iter().chain([(holon, &counted)]) {
            for (name, targets) in links {
                let declaration = model.declaration(source, name.as_str());
                if let Some(inverse) = declaration.and_then(|it| it.bounded_inverse(model)) {
                    targets
                        .iter()
                        .for_each(|it| self.sources(*it, inverse.as_str()));
                }
            }
        }
        if let Some(source) = entry.source {
            self.own_sources(holon, source);
        }
        // Links are written to a version that is already saved only where they differ from its own.
        let Node::Version(version) = model.identity(holon) else {
            return;
        };
        for (links, others) in [(&members, &entry.copied), (&entry.copied, &members)] {
            for (name, targets) in difference(links, others) {
                let link = |target| Read::Member(version, name.to_string(), target);
                self.reads.extend(targets.into_iter().map(link));
            }
        }
        let rewritten = model.reordered(draft).into_keys();
        for name in rewritten.chain(model.written_anew(draft).into_keys()) {
            self.reads.push(Read::Members(version, name.to_string()));
        }
    }

    /// The sources that an update of `source` needs.
    fn own_sources(&mut self, update: Node, source: VersionId) {
        let model = self.model;
        for required in model
            .type_of(update)
            .into_iter()
            .flat_map(|it| model.required_sources(it))
        {
            self.sources(source, required.inverse.as_str());
        }
    }

    /// One relationship over a whole lineage, and whether a later version replaces a member.
    fn sources(&mut self, holon: VersionId, name: &str) {
        let model = self.model;
        for version in model.lineage(holon) {
            self.reads.push(Read::Members(version, name.to_owned()));
            let lineages = model.linked(version, name).flat_map(|it| model.lineage(it));
            self.reads.extend(lineages.map(Read::Version));
        }
    }

    /// What decides how far a delete reaches, and whether it is blocked.
    pub(super) fn deletion(&mut self, version: VersionId) {
        let model = self.model;
        for root in model.deletion(version).ended {
            let versions = model.lineage(root);
            let types = versions.iter().map(|it| model.type_of(Node::Version(*it)));
            // The latest version says whether the lineage may end.
            if types.flatten().any(|it| model.forbids_deletion(it)) {
                self.reads
                    .extend(versions.iter().copied().map(Read::Version));
            }
            let deletion_rules = versions.iter().flat_map(|it| model.deletion_rules(*it));
            for name in deletion_rules.map(|it| it.name).collect::<BTreeSet<_>>() {
                self.sources(root, name);
                // A new version may give up its members.
                if versions
                    .iter()
                    .any(|it| model.linked(*it, name).next().is_some())
                {
                    self.reads
                        .extend(versions.iter().copied().map(Read::Version));
                }
            }
        }
    }
}
