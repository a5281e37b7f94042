//! What holds for nearly every hApp, and so can be checked with no model of it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CheckKind {
    Trap,
    FailedCallHasEffects,
    HonestWriteRefused,
    AgentsDisagree,
    ChangedByAnother,
    UpdateSkipsRule,
    DeletedButListed,
    ReadWrites,
}

impl CheckKind {
    pub(crate) const ALL: [Self; 8] = [
        Self::Trap,
        Self::FailedCallHasEffects,
        Self::HonestWriteRefused,
        Self::AgentsDisagree,
        Self::ChangedByAnother,
        Self::UpdateSkipsRule,
        Self::DeletedButListed,
        Self::ReadWrites,
    ];

    pub(crate) fn of(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.word() == word)
    }

    pub(crate) const fn word(self) -> &'static str {
        match self {
            Self::Trap => "trap",
            Self::FailedCallHasEffects => "failed_call_has_effects",
            Self::HonestWriteRefused => "honest_write_refused",
            Self::AgentsDisagree => "agents_disagree",
            Self::ChangedByAnother => "changed_by_another",
            Self::UpdateSkipsRule => "update_skips_rule",
            Self::DeletedButListed => "deleted_but_listed",
            Self::ReadWrites => "read_writes",
        }
    }

    pub(crate) fn may_be_allowed(self) -> bool {
        !matches!(self, Self::Trap | Self::HonestWriteRefused)
    }

    /// Whether a finding is about an entry type, as well as a function.
    pub(crate) fn concerns_entries(self) -> bool {
        matches!(
            self,
            Self::ChangedByAnother | Self::UpdateSkipsRule | Self::DeletedButListed
        )
    }
}
