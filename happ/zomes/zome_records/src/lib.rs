//! Holochain's hashes and records as the holon model sees them, for all the zomes alike.

use hdi::hash_path::path::{Component, Path};
use hdi::prelude::*;
use holons_model::{LinkKind, LocalId, StoredAction};

/// The bytes of a hash of any kind.
pub fn id_of<T: HashType>(hash: &HoloHash<T>) -> LocalId {
    LocalId(hash.get_raw_39().to_vec())
}

/// The action hash in `id`.
pub fn action_hash(id: &LocalId) -> ExternResult<ActionHash> {
    ActionHash::try_from_raw_39(id.0.clone())
        .map_err(|_| wasm_error!(WasmErrorInner::Guest("Invalid ActionHash".into())))
}

/// The address of a path of one component.
pub fn anchor(path: &str) -> ExternResult<LocalId> {
    // Not `Path::from(path)`, which gives a meaning to the dots and colons in a key.
    Ok(id_of(
        &Path::from(vec![Component::from(path)]).path_entry_hash()?,
    ))
}

/// The kind that a link type's index stands for.
pub fn link_kind(link_type: LinkType) -> Option<LinkKind> {
    LinkKind::ALL.get(usize::from(link_type.0)).copied()
}

/// The bytes of an app entry. A node is the only kind.
pub fn node_bytes(entry: Option<&Entry>) -> Option<&[u8]> {
    match entry? {
        Entry::App(bytes) => Some(bytes.bytes()),
        _ => None,
    }
}

/// What a record stands for.
pub fn stored_action(record: &Record) -> StoredAction {
    let node = |root| {
        node_bytes(record.entry.as_option()).map(|entry| StoredAction::Node {
            root,
            entry: entry.to_vec(),
        })
    };
    let action = match &record.action().data {
        ActionData::Create(_) => node(None),
        ActionData::Update(update) => node(Some(id_of(&update.original_action_address))),
        ActionData::CreateLink(link) => link_kind(link.link_type).map(|kind| StoredAction::Link {
            kind,
            base: id_of(&link.base_address),
        }),
        _ => None,
    };
    action.unwrap_or(StoredAction::Other)
}
