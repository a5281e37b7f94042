//! What each step reads of the space, so far as its outcome can depend on it.

use std::collections::HashSet;

use super::{Model, Node, VersionId};
use crate::steps::{Claim, DanceTestStep, PersistedSubject};

/// A part of the space that a step depends on.
#[derive(Debug)]
pub(super) enum Read {
    /// Whether the version is there.
    Version(VersionId),
    /// One of its relationships, in either direction.
    Members(VersionId, String),
    /// Whether that relationship has one member.
    Member(VersionId, String, VersionId),
    /// The links that a copy of it starts with.
    Forward(VersionId),
    /// The heads that have a key.
    Key(String),
    /// Whether a lineage other than this one has a key.
    KeyClaim(String, Option<VersionId>),
    /// Which lineages there are.
    Listing,
    /// Which actions were refused.
    Refusals,
    Everything,
}

pub(super) struct Reader<'a> {
    pub(super) model: &'a Model,
    pub(super) reads: Vec<Read>,
    /// Schema holons whose links are already among the reads.
    schema: HashSet<Node>,
}

impl Model {
    /// Errs towards too much: a read that is left out here is a race that is let through.
    pub(super) fn reads(&self, step: &DanceTestStep) -> Vec<Read> {
        let mut reader = Reader {
            model: self,
            reads: Vec::new(),
            schema: HashSet::new(),
        };
        reader.step(step);
        reader.reads
    }

    /// The holons that a step is given, as they are before it.
    pub(crate) fn given(&self, step: &DanceTestStep) -> Vec<Node> {
        let subject = step.step_token().map(|token| token.source.holon);
        let others = step.tokens().into_iter().skip(subject.iter().len());
        let holons = subject.into_iter().chain(others.map(|it| it.holon()));
        holons.filter_map(|holon| self.head(holon)).collect()
    }
}

impl Reader<'_> {
    /// Has no catch-all arm, so that a new kind of step must say what it reads.
    fn step(&mut self, step: &DanceTestStep) {
        use DanceTestStep as Step;
        let model = self.model;
        let given = model.given(step);
        let subject = given.first().copied();
        match step {
            Step::BeginTransaction { .. }
            | Step::NewHolon { .. }
            | Step::VerifyCommitRejection { .. }
            | Step::ActAs { .. }
            | Step::AwaitAgreement { .. }
            | Step::GoOffline { .. }
            | Step::GoOnline { .. }
            | Step::Restart { .. } => {}
            Step::WithProperties { .. }
            | Step::RemoveProperties { .. }
            | Step::AbandonStagedChanges { .. } => self.holons(given),
            Step::DeleteHolon { .. } => {
                self.holons(given);
                if let Some(version) = subject.and_then(|it| model.link_target(it)) {
                    self.deletion(version);
                }
            }
            Step::AddRelatedHolons {
                relationship_name: name,
                ..
            }
            | Step::RemoveRelatedHolons {
                relationship_name: name,
                ..
            } => {
                if let (Step::RemoveRelatedHolons { .. }, [holon, targets @ ..]) =
                    (step, &given[..])
                {
                    // These stand for their other versions only while their lineages survive.
                    let strangers = model.strangers(*holon, name.as_str(), targets);
                    let roots = strangers.into_iter().filter_map(|it| model.root_of(it));
                    self.reads.extend(roots.map(Read::Version));
                }
                self.holons(given);
                if let Some(holon) = subject {
                    self.members(holon, name.as_str());
                    self.schema(model.type_of(holon));
                }
            }
            Step::WithDescriptor { .. } => {
                self.schema(given.get(1).copied());
                self.holons(given);
            }
            Step::StageHolon { .. }
            | Step::StageNewFromClone { .. }
            | Step::StageNewVersion { .. } => subject.into_iter().for_each(|it| self.whole(it)),
            Step::Commit { .. } => model.nursery().for_each(|draft| self.entry(draft)),
            Step::LookupSavedHolonByKey { key, .. } => self.reads.push(Read::Key(key.0.clone())),
            Step::QueryRelationships {
                query_expression,
                expected_members,
                ..
            } => {
                if let Some(holon) = subject {
                    self.members(holon, query_expression.relationship_name.as_str());
                }
                for member in expected_members.iter().flatten() {
                    self.find(member);
                }
            }
            Step::VerifyPersistedGraph { expected, .. } => {
                for (subject, claim) in &expected.claims {
                    self.claim(subject, claim);
                }
            }
            Step::VerifyDescriptor { descriptor, .. } => {
                let descriptor = self.find(descriptor);
                self.schema(descriptor);
            }
            Step::EnsureDatabaseCount { .. } | Step::PrintDatabase { .. } => {
                self.reads.push(Read::Listing)
            }
            Step::EnsureRefusalCount { .. } => self.reads.push(Read::Refusals),
            Step::MatchSavedContent { .. }
            | Step::LoadHolonsInternal { .. }
            | Step::LoadCoreSchema { .. }
            | Step::LoadFiles { .. }
            | Step::CallZome { .. }
            | Step::Dance { .. }
            | Step::Custom { .. } => self.reads.push(Read::Everything),
        }
    }

    pub(super) fn holons(&mut self, holons: impl IntoIterator<Item = Node>) {
        for holon in holons {
            if let Node::Version(version) = self.model.identity(holon) {
                self.reads.push(Read::Version(version));
            }
        }
    }

    fn members(&mut self, holon: Node, name: &str) {
        self.holons([holon]);
        match holon {
            Node::Version(it) => self.reads.push(Read::Members(it, name.to_owned())),
            Node::Draft(_) => self.holons(self.model.members(holon, name)),
        }
    }

    /// The holon, its forward members and its type.
    pub(super) fn whole(&mut self, holon: Node) {
        self.holons([holon]);
        match holon {
            Node::Version(version) => self.reads.push(Read::Forward(version)),
            Node::Draft(_) => self.holons(self.forward_members(holon)),
        }
        self.schema(self.model.type_of(holon));
    }

    /// Everything that a type leads to: its ancestors, its members, their types and so on.
    fn schema(&mut self, descriptor: Option<Node>) {
        let mut unread = Vec::from_iter(descriptor);
        while let Some(holon) = unread.pop() {
            if !self.schema.insert(holon) {
                continue;
            }
            if let Node::Version(version) = self.model.settled(holon) {
                self.reads
                    .extend([Read::Version(version), Read::Forward(version)]);
            }
            unread.extend(self.forward_members(holon));
        }
    }

    fn forward_members(&self, holon: Node) -> Vec<Node> {
        match holon {
            Node::Draft(draft) => {
                let members = self.model.drafts[draft].relationships.values();
                members.flatten().copied().collect()
            }
            Node::Version(version) => {
                let members = self.model.versions[version].forward.values();
                members.flatten().copied().map(Node::Version).collect()
            }
        }
    }

    fn claim(&mut self, subject: &PersistedSubject, claim: &Claim<PersistedSubject>) {
        let others: Vec<_> = claim.others().iter().map(|it| self.find(it)).collect();
        // What a client holds unsaved, it reads without the space.
        let Some(holon @ Node::Version(version)) = self.find(subject) else {
            return;
        };
        self.holons([holon]);
        match (claim, others.as_slice()) {
            (Claim::Edge(name, ..), [Some(Node::Version(target))]) => {
                self.reads
                    .push(Read::Member(version, name.to_string(), *target));
            }
            (Claim::Edge(name, ..) | Claim::Related(name, _), _) => {
                self.members(holon, name.as_str())
            }
            _ => self.holons(others.into_iter().flatten()),
        }
    }

    /// The holon that an expectation names, noting what it takes to find it.
    fn find(&mut self, subject: &PersistedSubject) -> Option<Node> {
        match subject {
            PersistedSubject::Token(token) => self.model.head(token.holon()),
            PersistedSubject::Key(key) => {
                self.reads.push(Read::Key(key.clone()));
                self.model.heads_with_key(key).pop().map(Node::Version)
            }
            PersistedSubject::Successor { of, generation } => {
                let start = self.find(of)?;
                (0..*generation).try_fold(start, |holon, _| {
                    self.members(holon, "Successor");
                    self.model.members(holon, "Successor").pop()
                })
            }
        }
    }
}
