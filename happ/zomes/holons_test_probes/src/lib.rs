//! A coordinator zome for tests. It exposes the storage trait with no preflight, so that a test can
//! reach Integrity itself. It is no part of the hApp.

use hdk::prelude::*;
use holons_guest::{Storage, StoredLink};
use holons_model::{LinkKind, LinkWrite, LocalId, MapBytes, StoredAction};
use zome_storage::{CellStorage, guest_error};

/// Creates all the nodes in one call.
#[hdk_extern]
fn probe_create_nodes(entries: Vec<MapBytes>) -> ExternResult<Vec<LocalId>> {
    let create = |entry: &MapBytes| CellStorage.create_node(&entry.0).map_err(guest_error);
    entries.iter().map(create).collect()
}

#[hdk_extern]
fn probe_update_node(input: (LocalId, MapBytes)) -> ExternResult<LocalId> {
    let (original, entry) = input;
    CellStorage
        .update_node(&original, &entry.0)
        .map_err(guest_error)
}

#[hdk_extern]
fn probe_delete_node(id: LocalId) -> ExternResult<()> {
    CellStorage.delete_node(&id).map_err(guest_error)
}

#[hdk_extern]
fn probe_get_actions(ids: Vec<LocalId>) -> ExternResult<Vec<Option<StoredAction>>> {
    CellStorage.get_actions(&ids).map_err(guest_error)
}

#[hdk_extern]
fn probe_anchor(path: String) -> ExternResult<LocalId> {
    CellStorage.anchor(&path).map_err(guest_error)
}

#[hdk_extern]
fn probe_create_link(input: (LinkKind, LocalId, LocalId, MapBytes)) -> ExternResult<LocalId> {
    let (kind, base, target, tag) = input;
    let link = LinkWrite {
        kind,
        base: &base.0,
        target: &target.0,
        tag: &tag.0,
    };
    CellStorage.create_link(link).map_err(guest_error)
}

#[hdk_extern]
fn probe_delete_link(link_id: LocalId) -> ExternResult<()> {
    CellStorage.delete_link(&link_id).map_err(guest_error)
}

#[hdk_extern]
fn probe_get_links(input: (LinkKind, LocalId, MapBytes)) -> ExternResult<Vec<StoredLink>> {
    let (kind, base, tag_prefix) = input;
    CellStorage
        .get_links(kind, &base, &tag_prefix.0)
        .map_err(guest_error)
}

#[hdk_extern]
fn probe_max_actions_per_call(_: ()) -> ExternResult<usize> {
    Ok(CellStorage.max_actions_per_call())
}
