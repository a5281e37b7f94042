//! The coordinator's zome functions, from encoded input to encoded output.

use holons_model::{
    DanceResponseEnvelope, ExpandByKeyRequest, ExpandRequest, HolonError, HolonWriteRequest,
    LocalId, SavedHolon, StoredHolonNode, decode, encode,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::adapter::dance_in_call;
use crate::log::{DanceReply, collect_lines};
use crate::storage::{HolonStore, Storage};

/// Every function that the `holons` coordinator exports.
pub const ZOME_FUNCTIONS: &[&str] = &[
    "dance",
    "dance_adapter",
    "get_all_holon_nodes",
    "holon_storage_get",
    "holon_storage_get_many",
    "holon_storage_persist",
    "smartlink_delete",
    "smartlink_expand",
    "smartlink_expand_all",
    "smartlink_expand_by_key",
    "smartlink_put",
];

/// Runs one of [`ZOME_FUNCTIONS`] on MessagePack `input`. On an error, the caller must discard
/// what the call wrote.
pub fn call_zome_function(
    storage: &dyn Storage,
    name: &str,
    input: &[u8],
) -> Result<Vec<u8>, HolonError> {
    let store = HolonStore::new(storage);
    match name {
        "dance" | "dance_adapter" => dance(storage, input),
        "get_all_holon_nodes" => run(input, |()| {
            let roots = store.get_many(&store.all_roots()?)?;
            Ok(roots.into_iter().filter_map(node).collect::<Vec<_>>())
        }),
        "holon_storage_get" => run(input, |id| store.get(&id).map(node)),
        "holon_storage_get_many" => run(input, |ids: Vec<LocalId>| {
            Ok(store
                .get_many(&ids)?
                .into_iter()
                .map(node)
                .collect::<Vec<_>>())
        }),
        "holon_storage_persist" => run(input, |request| persist(&store, request)),
        "smartlink_delete" => run(input, |link_id| store.delete_link(&link_id)),
        "smartlink_expand" => run(input, |request: ExpandRequest| {
            store.links(&request.source_id, &request.relationship_name)
        }),
        "smartlink_expand_all" => run(input, |source| store.all_links(&source)),
        "smartlink_expand_by_key" => run(input, |request: ExpandByKeyRequest| {
            store.links_by_key(
                &request.source_id,
                &request.relationship_name,
                &request.key_match,
            )
        }),
        "smartlink_put" => run(input, |link| store.put_link(&link)),
        _ => Err(HolonError::NotImplemented(format!(
            "there is no zome function {name:?}"
        ))),
    }
}

fn run<I: DeserializeOwned, O: Serialize>(
    input: &[u8],
    function: impl FnOnce(I) -> Result<O, HolonError>,
) -> Result<Vec<u8>, HolonError> {
    encode(&function(decode(input)?)?)
}

fn node(holon: Option<SavedHolon>) -> Option<StoredHolonNode> {
    holon.map(StoredHolonNode::from)
}

fn persist(
    store: &HolonStore<'_>,
    request: HolonWriteRequest,
) -> Result<StoredHolonNode, HolonError> {
    let saved = match request {
        HolonWriteRequest::PublishRoot { holon_node } => {
            store.publish_root(holon_node.property_map)
        }
        HolonWriteRequest::PublishVersion {
            holon_node,
            predecessor_ids,
        } => store.publish_version(holon_node.property_map, &predecessor_ids),
    };
    saved.map(StoredHolonNode::from)
}

fn dance(storage: &dyn Storage, input: &[u8]) -> Result<Vec<u8>, HolonError> {
    let answer = || match decode(input) {
        Ok(envelope) => dance_in_call(storage, envelope),
        Err(error) => Ok(DanceResponseEnvelope {
            response: Err(error).into(),
            session: None,
        }),
    };
    // A native guest logs straight to the host's subscriber.
    let (envelope, log) = if cfg!(target_arch = "wasm32") {
        collect_lines(answer)
    } else {
        (answer(), Vec::new())
    };
    let DanceResponseEnvelope { response, session } = envelope?;
    encode(&DanceReply {
        response,
        session,
        log,
    })
}
