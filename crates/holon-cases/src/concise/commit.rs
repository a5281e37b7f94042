//! Commits, and what must come of them.

use holons_model::{HolonErrorKind, Rule};

use super::{Dance, PlannedHolon, PlannedStep};
use crate::script::{Action, CommitPlan, Var};
use crate::steps::{ExpectedDisposition, ExpectedFinding, ExpectedFindingSubject};

/// A commit. Unless told otherwise, it must be `Complete`.
pub struct PlannedCommit(PlannedStep);

impl Dance {
    /// Commits the transaction. After a complete commit, changes need [`begin`](Self::begin).
    #[track_caller]
    pub fn commit(&self) -> PlannedCommit {
        PlannedCommit(self.add(Action::Commit(CommitPlan::default())))
    }
}

impl PlannedCommit {
    /// The holon gets this disposition.
    #[track_caller]
    pub fn saves(self, holon: &PlannedHolon, disposition: ExpectedDisposition) -> Self {
        self.state(holon, |plan, holon| plan.saves.push((holon, disposition)))
    }

    /// The commit is `Incomplete`, for exactly the causes that the ledger finds.
    pub fn incomplete(self) -> Self {
        self.edit(|plan| plan.is_incomplete = true)
    }

    /// The commit is `Incomplete`: this holon's node fails to write, and it stays live.
    #[track_caller]
    pub fn cannot_save(self, holon: &PlannedHolon, cause: HolonErrorKind) -> Self {
        self.state(holon, |plan, holon| plan.cannot_save.push((holon, cause)))
    }

    /// The commit is `Incomplete`: this holon's node is saved, and none of its links.
    #[track_caller]
    pub fn cannot_link(self, holon: &PlannedHolon, cause: HolonErrorKind) -> Self {
        self.state(holon, |plan, holon| plan.cannot_link.push((holon, cause)))
    }

    /// The commit is `Rejected`, as this holon breaks `rule`. Every finding must be stated.
    #[track_caller]
    pub fn rejects(self, holon: &PlannedHolon, rule: Rule) -> Self {
        self.finds(holon, ExpectedFinding::new(rule))
    }

    /// As [`rejects`](Self::rejects), at the property or relationship named `member`.
    #[track_caller]
    pub fn rejects_at(self, holon: &PlannedHolon, rule: Rule, member: &str) -> Self {
        let subject = ExpectedFindingSubject::Member(member.to_owned());
        self.finds(holon, ExpectedFinding::new(rule).about(subject))
    }

    /// As [`rejects`](Self::rejects), for any finding.
    #[track_caller]
    pub fn finds(self, holon: &PlannedHolon, finding: ExpectedFinding) -> Self {
        self.state(holon, |plan, holon| plan.rejects.push((holon, finding)))
    }

    /// The runtime must refuse to commit, with this kind of error.
    pub fn fails_with(self, kind: HolonErrorKind) {
        self.0.fails_with(kind);
    }

    #[track_caller]
    fn state(self, holon: &PlannedHolon, edit: impl FnOnce(&mut CommitPlan, Var)) -> Self {
        let holon = self.0.dance.variable(holon);
        self.edit(|plan| edit(plan, holon))
    }

    fn edit(self, edit: impl FnOnce(&mut CommitPlan)) -> Self {
        self.0.edit(|statement| {
            if let Action::Commit(plan) = &mut statement.action {
                edit(plan);
            }
        });
        self
    }
}
