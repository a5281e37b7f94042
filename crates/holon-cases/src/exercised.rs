//! What cases put before validation, and what it rejected, by the keys of their types.

use std::collections::BTreeSet;

use holons_model::{BrokenBound, CommitStatus, Finding, FindingSubject, HolonErrorKind, Rule};

use crate::model::{DraftId, Model, Node, Phase};
use crate::steps::DanceTestStep;

/// The types, members and rules that passing cases reached.
#[derive(Default)]
pub struct Exercised {
    /// The types of which an instance was validated.
    pub types: BTreeSet<String>,
    /// A type, and the name of a property or relationship that an instance had.
    pub members: BTreeSet<(String, String)>,
    /// The rules that validation was seen to enforce.
    pub rejections: BTreeSet<Rejection>,
}

/// One way in which validation rejected an instance.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rejection {
    /// The instance's type.
    pub type_key: String,
    /// The property or relationship at fault.
    pub member: Option<String>,
    /// What was wrong.
    pub kind: RejectionKind,
}

/// The way in which a holon broke what its type declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RejectionKind {
    /// Its type is abstract.
    Abstract,
    /// It lacked a required property.
    Absent,
    /// A value was of the wrong kind.
    Kind,
    /// A value was no variant of its enum.
    Variant,
    /// A value, a length or a count was under its minimum.
    Below,
    /// A value, a length or a count was over its maximum.
    Above,
    /// A member was of the wrong type.
    Target,
    /// A member got more sources than the inverse allows.
    TooManySources,
    /// A former member was left with fewer.
    TooFewSources,
    /// It was to be deleted while it had members.
    Blocked,
    /// It was to be deleted, which its type forbids.
    Undeletable,
}

impl Exercised {
    pub(crate) fn note_saved(&mut self, model: &Model) {
        for (id, draft) in model.drafts.iter().enumerate() {
            if let Phase::Committed(version) = draft.phase {
                self.note_draft(model, id, Node::Version(version));
            }
        }
    }

    /// A rejected commit has validated every holon that is still staged.
    fn note_rejected(&mut self, model: &Model) {
        let is_live = |it: &DraftId| model.drafts[*it].phase == Phase::Live;
        for id in model.nursery().filter(is_live) {
            self.note_draft(model, id, Node::Draft(id));
        }
    }

    fn note_draft(&mut self, model: &Model, id: DraftId, holon: Node) {
        let Some(key) = model.type_of(holon).and_then(|it| model.key(it)) else {
            return;
        };
        let draft = &model.drafts[id];
        let linked = draft.relationships.iter().filter(|it| !it.1.is_empty());
        let names = draft.properties.keys().map(|it| it.to_string());
        let names = names.chain(linked.map(|it| it.0.to_string()));
        self.members.extend(names.map(|it| (key.to_owned(), it)));
        self.types.insert(key.to_owned());
    }

    pub(crate) fn note_findings(&mut self, findings: &[Finding]) {
        for finding in findings {
            let (Some(key), Some(kind)) = (&finding.descriptor_identity, rejection_kind(finding))
            else {
                continue;
            };
            let member = finding.member().map(str::to_owned);
            let had = member.clone().filter(|_| kind != RejectionKind::Absent);
            self.members.extend(had.map(|it| (key.clone(), it)));
            self.types.insert(key.clone());
            self.rejections.insert(Rejection {
                type_key: key.clone(),
                member,
                kind,
            });
        }
    }

    /// Notes what a step that has passed saw refused, of which the model keeps no trace.
    pub(crate) fn note_step(&mut self, model: &Model, step: &DanceTestStep) {
        if let DanceTestStep::DeleteHolon { step_token, .. } = step
            && step.expected_error() == Some(HolonErrorKind::DeletionNotAllowed)
        {
            self.note_blocked(model, step_token.source.holon);
        } else if let DanceTestStep::Commit {
            expected_status: CommitStatus::Rejected,
            ..
        } = step
            && step.expected_error().is_none()
        {
            self.note_rejected(model);
        }
    }

    /// What blocks a delete is a link from a holon that it would end to one that it would not.
    fn note_blocked(&mut self, model: &Model, holon: usize) {
        let Some(Node::Version(version)) = model.head(holon) else {
            return;
        };
        let deletion = model.deletion(version);
        let bans = deletion.bans.iter().filter_map(|it| model.key(*it));
        self.rejections.extend(bans.map(|key| Rejection {
            type_key: key.to_owned(),
            member: None,
            kind: RejectionKind::Undeletable,
        }));
        if !deletion.bans.is_empty() {
            return;
        }
        let ended = deletion.ended;
        let ends = |it: &Node| matches!(it, Node::Version(it) if ended.contains(&model.versions[*it].root));
        for doomed in (0..model.versions.len()).map(Node::Version).filter(ends) {
            let Some(key) = model.type_of(doomed).and_then(|it| model.key(it)) else {
                continue;
            };
            let links = model.relationships(doomed).into_iter();
            let outlasting = links.filter(|it| !it.1.iter().all(ends));
            self.rejections
                .extend(outlasting.map(|(name, _)| Rejection {
                    type_key: key.to_owned(),
                    member: Some(name.to_string()),
                    kind: RejectionKind::Blocked,
                }));
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.types.extend(other.types);
        self.members.extend(other.members);
        self.rejections.extend(other.rejections);
    }
}

fn rejection_kind(finding: &Finding) -> Option<RejectionKind> {
    let (side, inverse_side) = match finding.bound {
        Some(BrokenBound::Min(_)) => (RejectionKind::Below, RejectionKind::TooFewSources),
        Some(BrokenBound::Max(_)) | None => (RejectionKind::Above, RejectionKind::TooManySources),
    };
    let is_of_a_member = matches!(
        finding.subject,
        FindingSubject::Relationship {
            target_identity: Some(_),
            ..
        }
    );
    let rule = finding.rule()?;
    let kinds = [
        (Rule::ConcreteDescribingType, RejectionKind::Abstract),
        (Rule::RequiredPropertyPresence, RejectionKind::Absent),
        (Rule::BaseValueKindMatchesString, RejectionKind::Kind),
        (Rule::BaseValueKindMatchesInteger, RejectionKind::Kind),
        (Rule::BaseValueKindMatchesBoolean, RejectionKind::Kind),
        (Rule::BaseValueKindMatchesBytes, RejectionKind::Kind),
        (Rule::BaseValueKindMatchesEnum, RejectionKind::Kind),
        (Rule::BaseValueKindMatchesArray, RejectionKind::Kind),
        (Rule::EnumTokenMembership, RejectionKind::Variant),
        (Rule::StringLength, side),
        (Rule::BytesLength, side),
        (Rule::IntegerRange, side),
        (
            Rule::RelationshipEndpointCompatibility,
            RejectionKind::Target,
        ),
        (
            Rule::RelationshipCardinality,
            if is_of_a_member { inverse_side } else { side },
        ),
    ];
    kinds.into_iter().find(|it| it.0 == rule).map(|it| it.1)
}
