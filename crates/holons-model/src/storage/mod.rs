//! What the DHT holds, and the Integrity rules over it as pure functions.

mod action;
mod integrity;
mod link_rules;
mod node;
mod smartlink;
mod tag;
mod violation;

pub use action::{LinkKind, StoredAction, is_action_hash, key_anchor};
pub use integrity::{IntegrityError, IntegrityHost, LinkWrite, Write, check_write};
pub use link_rules::check_smartlink;
pub use node::{HolonNode, HolonWriteRequest, StoredHolonNode, VersionMetadata, check_properties};
pub use smartlink::{
    DeleteOutcome, ExpandByKeyRequest, ExpandRequest, KeyMatch, OccurrenceId, PutOutcome,
    SmartLink, StoredSmartLink,
};
pub use violation::{Malformed, PvlViolation, TagField};
