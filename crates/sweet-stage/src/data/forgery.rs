//! A write that no coordinator made.

use holochain::prelude::{ActionHash, AnyLinkableHash, AppEntryDef, LinkType, ZomeIndex};

/// An action that a changed client can sign, whatever the hApp's coordinators would allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forgery {
    /// A new entry.
    Create {
        /// Its type, and whether that is private.
        entry_type: AppEntryDef,
        /// Its MessagePack.
        entry: Vec<u8>,
    },
    /// A new version of an entry, of the same type.
    Update {
        /// The create or the update that it follows.
        of: ActionHash,
        /// Its MessagePack.
        entry: Vec<u8>,
    },
    /// The delete of an entry.
    Delete {
        /// The create or the update that it deletes.
        of: ActionHash,
    },
    /// A new link.
    CreateLink {
        /// The integrity zome that has its type.
        zome: ZomeIndex,
        /// Its type, among that zome's.
        link_type: LinkType,
        /// Where it begins.
        base: AnyLinkableHash,
        /// Where it leads.
        target: AnyLinkableHash,
        /// Its tag.
        tag: Vec<u8>,
    },
    /// The delete of a link.
    DeleteLink {
        /// The action that made the link.
        of: ActionHash,
    },
}
