//! What cases put before validation, and what it rejected, by the keys of their types.

use std::collections::BTreeSet;

use holons_model::{BrokenBound, CommitStatus, Finding, FindingSubject, HolonErrorKind, Rule};

use crate::model::{DraftId, Model, Node, Phase};
use crate::steps::DanceTestStep;

#[derive(Default)]
pub struct Seen {
    pub types: BTreeSet<String>,
    /// A type, and the name of a property or relationship that an instance had.
    pub members: BTreeSet<(String, String)>,
    pub rejections: BTreeSet<Rejection>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rejection {
    pub type_key: String,
    pub member: Option<String>,
    pub breach: Breach,
}

/// The way in which a holon broke what its type declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breach {
    Abstract,
    Absent,
    Kind,
    Variant,
    Below,
    Above,
    Target,
    /// A member got more sources than the inverse allows.
    Crowded,
    /// A former member was left with fewer.
    Deserted,
    /// It was to be deleted while it had members.
    Blocked,
    /// It was to be deleted, which its type forbids.
    Undeletable,
}

impl Seen {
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
            let (Some(key), Some(breach)) = (&finding.descriptor_identity, breach(finding)) else {
                continue;
            };
            let member = finding.member().map(str::to_owned);
            let had = member.clone().filter(|_| breach != Breach::Absent);
            self.members.extend(had.map(|it| (key.clone(), it)));
            self.types.insert(key.clone());
            self.rejections.insert(Rejection {
                type_key: key.clone(),
                member,
                breach,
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
            breach: Breach::Undeletable,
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
                    breach: Breach::Blocked,
                }));
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.types.extend(other.types);
        self.members.extend(other.members);
        self.rejections.extend(other.rejections);
    }
}

fn breach(finding: &Finding) -> Option<Breach> {
    let (side, inverse_side) = match finding.bound {
        Some(BrokenBound::Min(_)) => (Breach::Below, Breach::Deserted),
        Some(BrokenBound::Max(_)) | None => (Breach::Above, Breach::Crowded),
    };
    let is_of_a_member = matches!(
        finding.subject,
        FindingSubject::Relationship {
            target_identity: Some(_),
            ..
        }
    );
    let rule = finding.rule()?;
    let breaches = [
        (Rule::ConcreteDescribingType, Breach::Abstract),
        (Rule::RequiredPropertyPresence, Breach::Absent),
        (Rule::BaseValueKindMatchesString, Breach::Kind),
        (Rule::BaseValueKindMatchesInteger, Breach::Kind),
        (Rule::BaseValueKindMatchesBoolean, Breach::Kind),
        (Rule::BaseValueKindMatchesBytes, Breach::Kind),
        (Rule::BaseValueKindMatchesEnum, Breach::Kind),
        (Rule::BaseValueKindMatchesArray, Breach::Kind),
        (Rule::EnumTokenMembership, Breach::Variant),
        (Rule::StringLength, side),
        (Rule::BytesLength, side),
        (Rule::IntegerRange, side),
        (Rule::RelationshipEndpointCompatibility, Breach::Target),
        (
            Rule::RelationshipCardinality,
            if is_of_a_member { inverse_side } else { side },
        ),
    ];
    breaches.into_iter().find(|it| it.0 == rule).map(|it| it.1)
}
