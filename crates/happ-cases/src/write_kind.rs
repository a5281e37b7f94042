//! The kinds of action.

use serde::{Deserialize, Serialize};

/// The kind of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum WriteKind {
    /// A new entry.
    Create,
    /// A new version of an entry.
    Update,
    /// The delete of an entry.
    Delete,
    /// A new link.
    CreateLink,
    /// The delete of a link.
    DeleteLink,
    /// The start of a chain that continues another.
    OpenChain,
    /// The end of a chain.
    CloseChain,
    /// One of the actions that Holochain writes by itself.
    Genesis,
}

impl WriteKind {
    /// As `writes` has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::CreateLink => "create_link",
            Self::DeleteLink => "delete_link",
            Self::OpenChain => "open_chain",
            Self::CloseChain => "close_chain",
            Self::Genesis => "genesis",
        }
    }
}
