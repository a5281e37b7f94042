//! What an agent has tried to do to a type.

use crate::app::TypeId;
use crate::checks::is_a_stranger;
use crate::play::{Player, Write, WriteKind};

/// One cell of the table of who may do what.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    /// The entry type or the link type.
    pub subject: TypeId,
    /// The kind of action.
    pub kind: WriteKind,
    /// It changes or copies another agent's write.
    pub is_by_a_stranger: bool,
}

impl Attempt {
    /// That of an honest write, unless it changes another's write to which its author has a claim.
    pub(super) fn of(player: &Player, write: &Write) -> Option<Self> {
        let foreign = player
            .history
            .original_of(write)
            .filter(|it| it.author != write.author);
        foreign
            .is_none_or(|it| is_a_stranger(player, &write.author, it))
            .then_some(Self {
                subject: write.content.subject.clone()?,
                kind: write.content.kind,
                is_by_a_stranger: foreign.is_some(),
            })
    }
}
