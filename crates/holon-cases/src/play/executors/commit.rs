//! The commit step.

use std::collections::HashMap;

use dance_report::{Difference, Failure};
use holons_client::{CommitOutcome, TransactionAction};
use holons_core::{HolonReference, StagedReference};
use holons_model::{CommitStatus, HolonError, HolonErrorKind, StagedState};

use crate::model::{CommitEffect, DraftId, Node, Phase};
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::{Checked, agree};
use crate::steps::{
    DanceTestStep, ExpectedCommitCandidate, ExpectedDisposition, ExpectedRetryParticipant,
};

/// How many errors each entry of the Nursery has had so far.
type ErrorCounts = HashMap<DraftId, usize>;

impl Player<'_> {
    pub(super) fn commit(
        &mut self,
        step: &DanceTestStep,
        expected: CommitStatus,
        candidates: &[ExpectedCommitCandidate],
        retried: &[ExpectedRetryParticipant],
    ) -> Checked {
        self.last_commit = None;
        self.check_participants(candidates, retried)?;
        let before = self.error_counts()?;
        let result = self.transact(TransactionAction::Commit);
        let Some(response) = self.settle(step, result)? else {
            return Ok(());
        };
        let outcome = CommitOutcome::read(&response.into_reference()?)?;
        if outcome.status != expected {
            return Err(self
                .explain(
                    Failure::mismatch("status", expected, outcome.status),
                    &before,
                )?
                .into());
        }
        if expected == CommitStatus::Rejected {
            self.check_rejection(&outcome)?;
            self.keep_findings()?;
        } else {
            let stated = self.holons.model.stated_outcomes(candidates, retried);
            let effect = self.holons.model.commit(&stated);
            agree(self.stated_differences(&effect, candidates, retried))?;
            agree(self.pair_saved(&effect)?)?;
            if let Err(failure) = agree(self.outcome_differences(&effect, &outcome, &before)?) {
                return Err(self.explain(*failure, &before)?.into());
            }
            // Which nodes and links an incomplete commit wrote is part of what the step states.
            if expected == CommitStatus::Incomplete && !self.holons.model.has_blind_spots {
                agree(self.saved_differences(false)?)?;
            }
        }
        self.last_commit = Some(outcome);
        Ok(())
    }

    /// The Nursery's entries that steps staged, with their real references.
    pub(super) fn staged_entries(&self) -> impl Iterator<Item = (DraftId, &StagedReference)> {
        self.holons
            .model
            .nursery()
            .filter_map(|draft| match self.holons.draft(draft)? {
                HolonReference::Staged(entry) => Some((draft, entry)),
                _ => None,
            })
    }

    fn error_counts(&self) -> Checked<ErrorCounts> {
        self.staged_entries()
            .map(|(draft, entry)| Ok((draft, entry.errors()?.len())))
            .collect()
    }

    fn new_errors(entry: &StagedReference, before: Option<&usize>) -> Checked<Vec<HolonError>> {
        Ok(entry
            .errors()?
            .into_iter()
            .skip(before.copied().unwrap_or_default())
            .collect())
    }

    pub(super) fn draft_name(&self, draft: DraftId) -> &str {
        self.holons
            .model
            .name(self.holons.model.settled(Node::Draft(draft)))
    }

    /// A statement about a holon that takes no part in the commit could never fail.
    fn check_participants(
        &self,
        candidates: &[ExpectedCommitCandidate],
        retried: &[ExpectedRetryParticipant],
    ) -> Checked {
        let model = &self.holons.model;
        let stated = candidates
            .iter()
            .map(|it| (&it.token, it.disposition.map(|_| true)))
            .chain(retried.iter().map(|it| (&it.token, Some(false))));
        for (token, must_be_live) in stated {
            let draft = model
                .draft_of(token.holon())
                .map(|it| &model.drafts[it])
                .filter(|it| it.tx == model.tx);
            let role = match (draft.map(|it| it.phase), must_be_live) {
                (Some(Phase::Live), Some(true) | None)
                | (Some(Phase::Committed(_)), Some(false) | None) => continue,
                (_, Some(true)) => "staged and live",
                (_, Some(false)) => "saved by an earlier attempt",
                (_, None) => "staged",
            };
            let name = model.name(self.holons.head(token.holon())?);
            return Err(Failure::new(format!("{name:?} is not {role} in this transaction")).into());
        }
        Ok(())
    }

    /// Adds to `failure` the findings and errors that the commit left on its holons.
    fn explain(&self, mut failure: Failure, before: &ErrorCounts) -> Checked<Failure> {
        let mut lines = Vec::new();
        for (draft, entry) in self.staged_entries() {
            let name = self.draft_name(draft);
            let errors = Self::new_errors(entry, before.get(&draft))?;
            lines.extend(
                errors
                    .iter()
                    .map(|error| format!("{name}: {error} ({})", error.kind())),
            );
            let findings = entry.findings()?;
            lines.extend(findings.iter().map(ToString::to_string));
            if !findings.is_empty() {
                failure = self.suggest_declared(failure, draft);
            }
        }
        Ok(failure.explained_by(lines))
    }

    fn suggest_declared(&self, mut failure: Failure, draft: DraftId) -> Failure {
        let (node, holon) = (Node::Draft(draft), &self.holons.model.drafts[draft]);
        for name in holon.properties.keys() {
            failure = self.suggest_member(failure, node, "InstanceProperties", name.as_str());
        }
        for name in holon.relationships.keys() {
            failure = self.suggest_member(failure, node, "InstanceRelationships", name.as_str());
        }
        failure
    }

    /// Holds what the author stated against the model, which is then held against the runtime.
    fn stated_differences(
        &self,
        effect: &CommitEffect,
        candidates: &[ExpectedCommitCandidate],
        retried: &[ExpectedRetryParticipant],
    ) -> Vec<Difference> {
        let stated = candidates
            .iter()
            .map(|it| (&it.token, Some(it.disposition), &it.new_errors));
        let stated = stated.chain(retried.iter().map(|it| (&it.token, None, &it.new_errors)));
        let mut differences = Vec::new();
        for (token, disposition, errors) in stated {
            let Some(draft) = self.holons.model.draft_of(token.holon()) else {
                continue;
            };
            let mut own = Vec::new();
            match (disposition, effect.dispositions.get(&draft)) {
                (Some(Some(stated)), Some(found)) => own.extend(figure(
                    "disposition",
                    format!("{stated:?}"),
                    format!("{found:?}"),
                )),
                (Some(None), Some(ExpectedDisposition::NotSaved)) => {
                    own.push(Difference::new("disposition", "saved", "NotSaved"))
                }
                _ => {}
            }
            own.extend(figure(
                "new errors",
                kinds(errors.clone()),
                kinds(effect.errors.get(&draft).cloned().unwrap_or_default()),
            ));
            differences.extend(own.into_iter().map(|it| it.of(self.draft_name(draft))));
        }
        differences
    }

    /// Learns the id of each version that the commit wrote, from the entry that became it.
    pub(super) fn pair_saved(&mut self, effect: &CommitEffect) -> Checked<Vec<Difference>> {
        let mut differences = Vec::new();
        let entries: Vec<_> = self
            .staged_entries()
            .map(|(draft, entry)| (draft, entry.clone()))
            .collect();
        for (draft, entry) in entries {
            let (
                Some(ExpectedDisposition::NewRoot | ExpectedDisposition::NewVersion),
                Phase::Committed(version),
            ) = (
                effect.dispositions.get(&draft),
                self.holons.model.drafts[draft].phase,
            )
            else {
                continue;
            };
            let found = match entry.staged_state()? {
                StagedState::Committed(id) => match self.holons.node_of_id(&id) {
                    Some(other) => format!("the id of {:?}", self.holons.model.name(other)),
                    None => {
                        self.holons.record_version(version, id);
                        continue;
                    }
                },
                other => format!("none, in the state {other:?}"),
            };
            differences.push(Difference::new("id", "a new one", found).of(self.draft_name(draft)));
        }
        Ok(differences)
    }

    fn outcome_differences(
        &self,
        effect: &CommitEffect,
        outcome: &CommitOutcome,
        before: &ErrorCounts,
    ) -> Checked<Vec<Difference>> {
        let model = &self.holons.model;
        let mut differences = Vec::new();
        for (draft, entry) in self.staged_entries() {
            let expected = kinds(effect.errors.get(&draft).cloned().unwrap_or_default());
            let errors = Self::new_errors(entry, before.get(&draft))?;
            let found = kinds(errors.iter().map(HolonError::kind).collect());
            let difference = figure("new errors", expected, found);
            differences.extend(difference.map(|it| it.of(self.draft_name(draft))));
        }
        let with = |wanted: fn(ExpectedDisposition) -> bool| {
            let drafts = effect
                .dispositions
                .iter()
                .filter(move |(_, it)| wanted(**it));
            drafts.map(|(draft, _)| model.settled(Node::Draft(*draft)))
        };
        let saved = with(|it| {
            !matches!(
                it,
                ExpectedDisposition::NoAction | ExpectedDisposition::NotSaved
            )
        });
        let abandoned = model
            .nursery()
            .filter(|it| model.drafts[*it].phase == Phase::Abandoned)
            .map(Node::Draft);
        let abandoned = abandoned.chain(with(|it| it == ExpectedDisposition::NotSaved));
        let holons = &self.holons;
        differences.extend(holons.member_difference(
            "SavedHolons",
            saved,
            holons.members(&outcome.saved),
            false,
        ));
        differences.extend(holons.member_difference(
            "AbandonedHolons",
            abandoned,
            holons.members(&outcome.abandoned),
            false,
        ));
        differences.extend(holons.member_difference(
            "RejectedHolons",
            [],
            holons.members(&outcome.rejected),
            false,
        ));
        differences.extend(figure(
            "CommitsAttempted",
            effect.dispositions.len() as i64,
            outcome.attempted,
        ));
        differences.extend(figure(
            "ValidationViolationCount",
            0,
            outcome.violation_count,
        ));
        let status = if effect.errors.is_empty() {
            CommitStatus::Complete
        } else {
            CommitStatus::Incomplete
        };
        differences.extend(figure("status for these holons", status, outcome.status));
        differences.extend(self.transaction_differences()?);
        Ok(differences)
    }
}

fn kinds(mut kinds: Vec<HolonErrorKind>) -> String {
    kinds.sort();
    format!("{kinds:?}")
}
