//! What holds for nearly every hApp, and so can be checked with no model of it.

/// The warnings that a case may get, by the words with which it allows them.
pub(crate) const LOGS_ERROR: &str = "logs_error";
pub(crate) const SIGNAL_BURST: &str = "signal_burst";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckKind {
    Trap,
    CallbackFailed,
    WritesRace,
    FailedCallHasEffects,
    HonestWriteRefused,
    AgentsDisagree,
    ChangedByAnother,
    UpdateSkipsRule,
    DeletedButListed,
    ReadWrites,
}

impl CheckKind {
    pub(crate) const ALL: [Self; 10] = [
        Self::Trap,
        Self::CallbackFailed,
        Self::WritesRace,
        Self::FailedCallHasEffects,
        Self::HonestWriteRefused,
        Self::AgentsDisagree,
        Self::ChangedByAnother,
        Self::UpdateSkipsRule,
        Self::DeletedButListed,
        Self::ReadWrites,
    ];

    pub fn of(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.word() == word)
    }

    pub const fn word(self) -> &'static str {
        match self {
            Self::Trap => "trap",
            Self::CallbackFailed => "callback_failed",
            Self::WritesRace => "writes_race",
            Self::FailedCallHasEffects => "failed_call_has_effects",
            Self::HonestWriteRefused => "honest_write_refused",
            Self::AgentsDisagree => "agents_disagree",
            Self::ChangedByAnother => "changed_by_another",
            Self::UpdateSkipsRule => "update_skips_rule",
            Self::DeletedButListed => "deleted_but_listed",
            Self::ReadWrites => "read_writes",
        }
    }

    /// Whether it holds in every case, and not only in an exploration.
    pub(crate) fn is_of_a_fault(self) -> bool {
        matches!(
            self,
            Self::Trap | Self::CallbackFailed | Self::HonestWriteRefused | Self::WritesRace
        )
    }

    /// In `dance.yaml`. A single case may allow any.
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
