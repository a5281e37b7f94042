//! Rejected commits, and their findings.

use dance_report::{Difference, Failure};
use holons_client::CommitOutcome;
use holons_core::StagedReference;
use holons_model::{CommitStatus, Finding, FindingSubject};

use crate::model::{DraftId, Node, Phase};
use crate::play::compare::figure;
use crate::play::matching::pair_off;
use crate::play::player::Player;
use crate::play::{Checked, agree};
use crate::steps::{ExpectedFinding, ExpectedFindingSubject, ExpectedRejectedHolon};

impl Player<'_> {
    /// An abandoned holon keeps the findings of its last attempt, but no later commit assesses it.
    fn assessed_entries(&self) -> impl Iterator<Item = (DraftId, &StagedReference)> {
        self.staged_entries()
            .filter(|(draft, _)| self.holons.model.drafts[*draft].phase != Phase::Abandoned)
    }

    /// What holds of every rejection: it has findings, names their holons, and wrote nothing.
    pub(super) fn check_rejection(&self, outcome: &CommitOutcome) -> Checked {
        let (mut carriers, mut count) = (Vec::new(), 0);
        for (draft, entry) in self.assessed_entries() {
            let findings = entry.findings()?.len() as i64;
            count += findings;
            carriers.extend((findings > 0).then_some(Node::Draft(draft)));
        }
        let holons = &self.holons;
        let mut differences = Vec::from_iter(
            (count == 0).then(|| Difference::new("findings", "at least one", "none")),
        );
        differences.extend(figure(
            "ValidationViolationCount",
            count,
            outcome.violation_count,
        ));
        differences.extend(holons.member_difference(
            "RejectedHolons",
            carriers,
            holons.members(&outcome.rejected),
            false,
        ));
        differences.extend(holons.member_difference(
            "SavedHolons",
            [],
            holons.members(&outcome.saved),
            false,
        ));
        agree(differences)?;
        self.check_unchanged("the commit was rejected, but something changed")
    }

    pub(super) fn keep_findings(&mut self) -> Checked {
        let found = self.assessed_entries().map(|(_, entry)| entry.findings());
        let found = found.collect::<Result<Vec<_>, _>>()?;
        self.findings.extend(found.into_iter().flatten());
        Ok(())
    }

    pub(super) fn verify_rejection(
        &self,
        expected: &[ExpectedRejectedHolon],
        count: i64,
    ) -> Checked {
        let Some(outcome) = self
            .last_commit
            .as_ref()
            .filter(|it| it.status == CommitStatus::Rejected)
        else {
            return Err(Failure::new(
                "this transaction's last commit was not rejected, so it has no findings to check",
            )
            .into());
        };
        let model = &self.holons.model;
        let (mut differences, mut messages) = (Vec::new(), Vec::new());
        for (draft, entry) in self.assessed_entries() {
            let stated: Vec<_> = expected
                .iter()
                .filter(|it| model.draft_of(it.token.holon()) == Some(draft))
                .collect();
            let wished: Vec<&ExpectedFinding> = stated.iter().flat_map(|it| &it.findings).collect();
            let (found, state) = (entry.findings()?, entry.validation_state()?);
            let mut own: Vec<_> = stated
                .iter()
                .filter_map(|it| figure("validation state", it.validation_state, state))
                .collect();
            if !pair_off(&wished, &found, |wanted, finding| fits(wanted, finding)) {
                messages.extend(found.iter().map(ToString::to_string));
                let found = Vec::from_iter(found.iter().map(summary));
                own.push(Difference::new("findings", listed(&wished), listed(&found)));
            }
            differences.extend(own.into_iter().map(|it| it.of(self.draft_name(draft))));
        }
        if differences.is_empty() {
            let stated = expected
                .iter()
                .map(|it| self.holons.head(it.token.holon()))
                .collect::<Result<Vec<_>, _>>()?;
            let rejected = self.holons.members(&outcome.rejected);
            differences.extend(self.holons.member_difference(
                "RejectedHolons",
                stated,
                rejected,
                false,
            ));
            differences.extend(figure(
                "ValidationViolationCount",
                count,
                outcome.violation_count,
            ));
        }
        agree(differences).map_err(|failure| failure.explained_by(messages).into())
    }
}

/// The finding as an author would state it.
fn summary(finding: &Finding) -> ExpectedFinding {
    use ExpectedFindingSubject as Wished;
    ExpectedFinding {
        rule: finding.rule(),
        subject: Some(match &finding.subject {
            FindingSubject::Property { name, .. } => Wished::Property(name.clone()),
            FindingSubject::Value { property, .. } => Wished::Value(property.clone()),
            FindingSubject::Relationship { name, .. } => Wished::Relationship(name.clone()),
            _ => Wished::Holon,
        }),
    }
}

pub(super) fn listed(items: &[impl ToString]) -> String {
    format!(
        "[{}]",
        items
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("; ")
    )
}

fn fits(wanted: &ExpectedFinding, finding: &Finding) -> bool {
    use ExpectedFindingSubject::{Member, Property, Relationship, Value};
    let found = summary(finding);
    let is_about_it = match (&wanted.subject, &found.subject) {
        (None, _) => true,
        (Some(Member(wished)), Some(Property(name) | Value(name) | Relationship(name))) => {
            wished == name
        }
        (wished, subject) => wished == subject,
    };
    is_about_it && wanted.rule == found.rule
}
