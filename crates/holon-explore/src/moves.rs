//! The kinds of thing that a generated case does, and how often.

/// One kind of thing that the generator does. Now and then each is aimed at the wrong holon, so
/// that the runtime must refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Stages a new holon, mostly with a type and all that the type requires.
    Create,
    /// Creates a transient holon, or stages a copy of one.
    Transient,
    /// Stages a clone.
    Clone,
    /// Stages an update of a saved holon.
    Update,
    /// Sets a property to a valid or an invalid value.
    SetProperty,
    /// Removes a property.
    RemoveProperty,
    /// Adds members to a relationship.
    Relate,
    /// Removes members from a relationship.
    Unrelate,
    /// Gives a holon a type, or another type.
    Describe,
    /// Abandons a staged holon.
    Abandon,
    /// Deletes a saved holon.
    Delete,
    /// Commits. After a rejection it mostly corrects the holons and commits again.
    Commit,
    /// Begins a transaction while the last is still open.
    Begin,
    /// Loads a few records from an import file.
    Load,
    /// Looks up a key.
    Lookup,
    /// Reads a property, a relationship, a type or the count, as a client does.
    Read,
    /// Lets another agent act. This move and those below need several agents.
    SwitchAgent,
    /// Awaits agreement, and compares what has arrived.
    Agree,
    /// Takes an agent offline, or brings one back.
    Partition,
    /// Restarts an agent.
    Restart,
    /// Parts two agents, lets both write to one holon or key, and joins them again.
    Conflict,
}

impl Move {
    pub(super) const WEIGHTS: [(Self, u16); 21] = [
        (Self::Create, 14),
        (Self::Transient, 4),
        (Self::Clone, 4),
        (Self::Update, 14),
        (Self::SetProperty, 10),
        (Self::RemoveProperty, 3),
        (Self::Relate, 22),
        (Self::Unrelate, 10),
        (Self::Describe, 3),
        (Self::Abandon, 3),
        (Self::Delete, 5),
        (Self::Commit, 16),
        (Self::Begin, 1),
        (Self::Load, 3),
        (Self::Lookup, 4),
        (Self::Read, 8),
        (Self::SwitchAgent, 12),
        (Self::Agree, 6),
        (Self::Partition, 6),
        (Self::Restart, 1),
        (Self::Conflict, 6),
    ];

    pub(super) fn needs_agents(self) -> bool {
        self >= Self::SwitchAgent
    }
}
