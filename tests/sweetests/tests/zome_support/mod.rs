//! Values and calls that the direct-zome suites share.

use holons_guest::read_dance_reply;
use holons_model::*;
use sweet_stage::{CallError, Outcome, Zome};

pub fn node(key: &str) -> HolonNode {
    node_with("Key", key)
}

/// A node with one property, whose name is taken as it is.
pub fn node_with(name: &str, value: impl ToBaseValue) -> HolonNode {
    HolonNode {
        property_map: [(PropertyName(name.into()), value.to_base_value())].into(),
    }
}

/// A node's bytes, whether or not it keeps the rules.
pub fn entry(node: &HolonNode) -> MapBytes {
    MapBytes(encode(node).unwrap())
}

pub fn root_request(holon_node: HolonNode) -> HolonWriteRequest {
    HolonWriteRequest::PublishRoot { holon_node }
}

pub fn version_request(holon_node: HolonNode, predecessors: &[&LocalId]) -> HolonWriteRequest {
    let predecessor_ids = predecessors.iter().map(|&id| id.clone()).collect();
    HolonWriteRequest::PublishVersion {
        holon_node,
        predecessor_ids,
    }
}

pub fn persist(holons: &Zome, request: HolonWriteRequest) -> StoredHolonNode {
    holons.call("holon_storage_persist", request).unwrap()
}

pub fn publish_root(holons: &Zome, key: &str) -> LocalId {
    persist(holons, root_request(node(key)))
        .version_metadata
        .version_id
}

pub fn publish_version(holons: &Zome, key: &str, predecessor: &LocalId) -> LocalId {
    persist(holons, version_request(node(key), &[predecessor]))
        .version_metadata
        .version_id
}

pub fn link(source: &LocalId, name: &str, target: &LocalId, key: &str) -> SmartLink {
    SmartLink::new(
        source.clone(),
        RelationshipName(name.into()),
        target.clone(),
        Some(&key.into()),
    )
}

/// Puts a link that must be new, and gives its id.
#[track_caller]
pub fn insert(holons: &Zome, link: &SmartLink) -> LocalId {
    match holons.call("smartlink_put", link).unwrap() {
        PutOutcome::Inserted(id) => id,
        other => panic!("expected a new link, found {other:?}"),
    }
}

pub fn expand_all(holons: &Zome, source: &LocalId) -> Vec<StoredSmartLink> {
    holons.call("smartlink_expand_all", source).unwrap()
}

/// A well-formed id that nothing has.
pub fn unknown_id() -> LocalId {
    id_of(&sweet_stage::holochain::prelude::ActionHash::from_raw_32(
        vec![7; 32],
    ))
}

pub fn id_of(hash: &sweet_stage::holochain::prelude::ActionHash) -> LocalId {
    LocalId(hash.get_raw_39().to_vec())
}

/// Asserts that the coordinator refused the call for this cause, and that it wrote nothing.
#[track_caller]
pub fn assert_refused(outcome: &Outcome, cause: &str) {
    let error = outcome.assert_wrote_nothing().assert_err();
    let is_it = matches!(error, CallError::Guest { message, .. } if message.contains(cause));
    assert!(
        is_it,
        "expected a guest error with {cause:?}, found: {error}"
    );
}

/// Asserts that Integrity refused the call with exactly this reason, and that it wrote nothing.
#[track_caller]
pub fn assert_rejected(outcome: &Outcome, reason: &str) {
    outcome.assert_rejected(reason).assert_wrote_nothing();
}

pub const TX: TxId = TxId(1);

/// A request in a transaction that has nothing in it, from a client that knows no space.
pub fn envelope(request: DanceRequest) -> DanceRequestEnvelope {
    let session = SessionStateWire {
        tx_id: Some(TX),
        ..SessionStateWire::default()
    };
    DanceRequestEnvelope {
        request,
        session: Some(session),
    }
}

pub fn get_all() -> DanceRequestEnvelope {
    envelope(DanceRequest::standalone(
        DanceRequest::GET_ALL_HOLONS,
        RequestBody::None,
    ))
}

/// A commit of one new holon, whose temporary id is its key.
pub fn commit_of(key: &str) -> DanceRequestEnvelope {
    let mut commit = envelope(DanceRequest::standalone(
        DanceRequest::COMMIT,
        RequestBody::None,
    ));
    let holon = StagedHolon::for_create(TemporaryId(key.into()), node(key).property_map);
    commit
        .session
        .as_mut()
        .unwrap()
        .staged_holons
        .holons
        .push(holon);
    commit
}

pub fn dance(holons: &Zome, envelope: &DanceRequestEnvelope) -> DanceResponseEnvelope {
    read_dance_reply(
        &holons
            .call_raw("dance_adapter", encode(envelope).unwrap())
            .unwrap(),
    )
    .unwrap()
}

/// Dances once, which creates the space holon if there is none, and gives its id.
pub fn space(holons: &Zome) -> LocalId {
    dance(holons, &get_all())
        .session
        .unwrap()
        .local_holon_space
        .unwrap()
}
