//! What the real integrity zome refuses, and that preflight refuses the same before it writes.

#[path = "pvl_validation/index_links.rs"]
mod index_links;
use std::panic::catch_unwind;

use dance_test::conductor_support::*;
use holons_guest::StoredLink;
use holons_happ::ROLE;
use holons_model::LinkKind::{HolonKey, LocalHolonSpace};
use holons_model::*;
use rstest::rstest;
use sweet_stage::holochain::prelude::{
    ActionType, EntryType, GrantConstraint, GrantZomeCallCapabilityGrant,
    GrantZomeCallCapabilityPayload, GrantedFunctions, ZomeCallGrant,
};
use sweet_stage::{CallError, Outcome, Zome, block_on};

use crate::zome_support::*;

fn node_of(count: usize, value: impl ToBaseValue + Clone) -> HolonNode {
    let property = |n| {
        (
            format!("P{n}").to_property_name(),
            value.clone().to_base_value(),
        )
    };
    HolonNode {
        property_map: (0..count).map(property).collect(),
    }
}

/// A SmartLink tag from its name, its key, and what follows the version.
fn tag(name: &str, key: &str, payload: &[u8]) -> Vec<u8> {
    [
        &[0xE2, 0x82, 0xB7],
        name.as_bytes(),
        &[0],
        key.as_bytes(),
        &[0, 1],
        payload,
    ]
    .concat()
}

fn raw_link(
    probes: &Zome,
    kind: LinkKind,
    base: &LocalId,
    target: &LocalId,
    tag: &[u8],
) -> Outcome {
    probes.attempt(
        "probe_create_link",
        (kind, base, target, MapBytes(tag.to_vec())),
    )
}

fn anchor(probes: &Zome, path: &str) -> LocalId {
    probes.call("probe_anchor", path).unwrap()
}

fn index(probes: &Zome, kind: LinkKind, path: &str) -> Vec<StoredLink> {
    probes
        .call(
            "probe_get_links",
            (kind, anchor(probes, path), MapBytes(vec![])),
        )
        .unwrap()
}

#[rstest]
#[case(node_of(3, MapBytes(vec![0; 100_000])), "MAP-PVL-1003: HolonNode exceeds 262144-byte limit")]
#[case(node_of(257, true), "MAP-PVL-1101: property count exceeds 256")]
#[case(node_with("", 1), "MAP-PVL-1102: property name is empty")]
#[case(node_with("Name ", 1), "MAP-PVL-1103: property name is invalid")]
#[case(node_with(&"N".repeat(129), 1), "MAP-PVL-1104: property name exceeds 128-byte limit")]
#[case(node_of(1, "s".repeat(16_385)), "MAP-PVL-1110: string value exceeds 16384-byte limit")]
#[case(node_of(1, MapEnumValue("e".repeat(257).into())), "MAP-PVL-1111: enum value exceeds 256-byte limit")]
#[case(node_of(1, MapBytes(vec![0; 131_073])), "MAP-PVL-1112: bytes value exceeds 131072-byte limit")]
#[case(node_of(1, MapEnumValue("".into())), "MAP-PVL-1116: enum value is empty")]
#[tokio::test]
async fn preflight_and_integrity_refuse_a_node_alike(
    #[case] bad: HolonNode,
    #[case] message: &str,
) {
    let backend = lease_probe_enabled_conductor().await;

    let preflight = backend
        .holons()
        .attempt("holon_storage_persist", root_request(bad.clone()));
    assert_preflight_rejected_with_pvl(preflight.assert_wrote_nothing().result().as_ref(), message);

    let integrity = backend
        .probes()
        .attempt("probe_create_nodes", [entry(&bad)]);
    assert_commit_rejected_with_pvl(integrity.assert_wrote_nothing().result().as_ref(), message);
}

#[rstest]
#[case(vec![0xC1], "decode failed")]
#[case(vec![0x91, 0x80], "non-canonical encoding")]
#[case::deeply_nested([&b"\x81\xA1x"[..], &[0x91; 200_000]].concat(), "decode failed")]
#[tokio::test]
async fn integrity_rejects_bytes_that_are_no_node(#[case] bytes: Vec<u8>, #[case] reason: &str) {
    let backend = lease_probe_enabled_conductor().await;
    let outcome = backend
        .probes()
        .attempt("probe_create_nodes", [MapBytes(bytes)]);
    assert_rejected(
        &outcome,
        &format!("MAP-PVL-1001: malformed HolonNode ({reason})"),
    );
}

#[tokio::test]
async fn the_rules_for_a_root_hold_for_a_version() {
    const MESSAGE: &str = "MAP-PVL-1102: property name is empty";
    let backend = lease_probe_enabled_conductor().await;
    let (root, bad) = (publish_root(&backend.holons(), "Ada"), node_with("", 1));

    let request = version_request(bad.clone(), &[&root]);
    let preflight = backend.holons().attempt("holon_storage_persist", request);
    preflight.assert_guest_error(MESSAGE).assert_wrote_nothing();
    assert_rejected(
        &backend
            .probes()
            .attempt("probe_update_node", (root, entry(&bad))),
        MESSAGE,
    );
}

#[tokio::test]
async fn one_rejected_write_discards_the_valid_ones_of_its_call() {
    let backend = lease_probe_enabled_conductor().await;
    let entries = [node("Ada"), node_with("", 1), node("Bob")]
        .each_ref()
        .map(entry);
    let outcome = backend.probes().attempt("probe_create_nodes", entries);
    assert_rejected(&outcome, "MAP-PVL-1102: property name is empty");
}

#[tokio::test]
async fn integrity_rejects_a_delete_of_what_is_no_node() {
    let backend = lease_probe_enabled_conductor().await;
    let chain = backend.cast().agents()[0].chain(ROLE).unwrap();
    let agent_key = chain
        .iter()
        .find(|it| it.action().entry_type() == Some(&EntryType::AgentPubKey));

    let outcome = backend.probes().attempt(
        "probe_delete_node",
        id_of(agent_key.unwrap().action_address()),
    );

    assert_rejected(&outcome, "MAP-PVL-1303: delete target is invalid");
}

#[tokio::test]
async fn integrity_lets_a_capability_be_revoked() {
    let backend = setup_probe_enabled_conductor().await;
    let (conductor, cell_id) = (backend.conductor.clone(), backend.cell.clone());
    let cap_grant = GrantZomeCallCapabilityGrant {
        tag: "any caller".into(),
        constraint: GrantConstraint::Unrestricted,
        grant: ZomeCallGrant {
            functions: GrantedFunctions::All,
        },
    };
    let payload = GrantZomeCallCapabilityPayload { cell_id, cap_grant };
    let grant = block_on(async move { conductor.grant_zome_call_capability(payload).await });

    let outcome = backend
        .probes()
        .attempt("probe_delete_node", id_of(&grant.unwrap()));

    outcome.assert_wrote(&[ActionType::Delete]);
}

#[rstest]
#[case("", "k", "MAP-PVL-2101: relationship name is empty")]
#[case("Likes\n", "k", "MAP-PVL-2102: relationship name is invalid")]
#[case(&"N".repeat(129), "k", "MAP-PVL-2103: relationship name exceeds 128-byte limit")]
#[case("Likes", &"k".repeat(600), "MAP-PVL-2201: SmartLink tag exceeds 512-byte limit")]
#[case("Likes", &"k".repeat(257), "MAP-PVL-2202: canonical key exceeds 256-byte limit")]
#[tokio::test]
async fn preflight_and_integrity_refuse_a_link_alike(
    #[case] name: &str,
    #[case] key: &str,
    #[case] message: &str,
) {
    let backend = lease_probe_enabled_conductor().await;
    let end = unknown_id();

    let preflight = backend
        .holons()
        .attempt("smartlink_put", link(&end, name, &end, key));
    assert_preflight_rejected_with_pvl(preflight.assert_wrote_nothing().result().as_ref(), message);

    let integrity = raw_link(
        &backend.probes(),
        LinkKind::SmartLink,
        &end,
        &end,
        &tag(name, key, &[0]),
    );
    assert_commit_rejected_with_pvl(integrity.assert_wrote_nothing().result().as_ref(), message);
}

#[rstest]
#[case(vec![0; 3], "MAP-PVL-2001: malformed SmartLink (invalid discriminant at TagHeader)")]
#[case::proxy_that_is_no_hash(tag("Likes", "k", &[1; 40]), "MAP-PVL-2002: SmartLink endpoint is invalid")]
#[case::nameless_property(tag("Likes", "k", &[0, 1, 0, 6, 0, 0, 2, 0, 1, 1]), "MAP-PVL-1102: property name is empty")]
#[tokio::test]
async fn integrity_rejects_a_bad_tag(#[case] tag: Vec<u8>, #[case] message: &str) {
    let backend = lease_probe_enabled_conductor().await;
    let end = unknown_id();
    assert_rejected(
        &raw_link(&backend.probes(), LinkKind::SmartLink, &end, &end, &tag),
        message,
    );
}

#[tokio::test]
async fn integrity_rejects_a_smartlink_with_either_end_at_a_path() {
    let backend = lease_probe_enabled_conductor().await;
    let probes = backend.probes();
    let (action, path) = (unknown_id(), anchor(&probes, "somewhere"));

    for (base, target) in [(&action, &path), (&path, &action)] {
        let outcome = raw_link(
            &probes,
            LinkKind::SmartLink,
            base,
            target,
            &tag("Likes", "k", &[0]),
        );
        assert_rejected(
            &outcome,
            "MAP-PVL-2003: SmartLink endpoint kind is unsupported",
        );
    }
}

/// Why no test here expects `MAP-PVL-2004`.
#[tokio::test]
async fn holochain_refuses_a_link_delete_of_what_is_no_link_before_integrity_sees_it() {
    let backend = lease_probe_enabled_conductor().await;
    let root = publish_root(&backend.holons(), "Ada");
    assert_refused(
        &backend.probes().attempt("probe_delete_link", root),
        "conductor error",
    );
}

#[tokio::test]
async fn a_valid_root_version_link_and_link_deletion_are_accepted() {
    let backend = lease_probe_enabled_conductor().await;
    let probes = backend.probes();

    let [root]: [LocalId; 1] = probes
        .call("probe_create_nodes", [entry(&node("Ada"))])
        .unwrap();
    let version = probes
        .call("probe_update_node", (&root, entry(&node("Ada"))))
        .unwrap();
    let linked = raw_link(
        &probes,
        LinkKind::SmartLink,
        &version,
        &root,
        &tag("Likes", "Ada", &[0]),
    );
    probes
        .call::<LocalId, ()>("probe_delete_link", linked.assert_ok())
        .unwrap();

    let chain = backend.cast().agents()[0].chain(ROLE).unwrap();
    let written: Vec<_> = chain
        .iter()
        .map(|record| record.action().action_type())
        .collect();
    use ActionType::{Create, CreateLink, DeleteLink, Update};
    assert!(
        written.ends_with(&[Create, Update, CreateLink, DeleteLink]),
        "{written:?}"
    );
}

#[tokio::test]
async fn the_first_dance_creates_the_space_which_only_the_coordinator_protects() {
    let backend = lease_probe_enabled_conductor().await;
    let (holons, probes) = (backend.holons(), backend.probes());
    assert_eq!(index(&probes, LocalHolonSpace, "local_holon_space"), []);

    let space = space(&holons);
    let anchors = index(&probes, LocalHolonSpace, "local_holon_space");
    assert_eq!(
        anchors.iter().map(|link| &link.target).collect::<Vec<_>>(),
        [&space]
    );

    let second_session = holons.attempt("dance_adapter", get_all());
    let answer: DanceResponseEnvelope = second_session.assert_wrote_nothing().assert_ok();
    assert_eq!(
        answer.session.unwrap().local_holon_space.as_ref(),
        Some(&space)
    );

    let delete = DanceType::DeleteMethod(space.clone());
    let delete = envelope(DanceRequest::new(
        DanceRequest::DELETE_HOLON,
        delete,
        RequestBody::None,
    ));
    let refusal = dance(&holons, &delete).response.into_result().unwrap_err();
    assert_eq!(refusal.kind(), HolonErrorKind::DeletionNotAllowed);
    probes
        .attempt("probe_delete_node", space)
        .assert_wrote(&[ActionType::Delete]);
    probes
        .attempt("probe_delete_link", &anchors[0].link_id)
        .assert_wrote(&[ActionType::DeleteLink]);
}

#[tokio::test]
async fn get_all_holon_nodes_lists_roots_and_no_versions() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let roots = ["Bob", "Ada"].map(|key| persist(&holons, root_request(node(key))));
    publish_version(&holons, "Bob", &roots[0].version_metadata.version_id);

    let listed: Vec<StoredHolonNode> = holons.call("get_all_holon_nodes", ()).unwrap();

    assert_eq!(listed, roots);
}

#[tokio::test]
async fn each_assertion_accepts_only_its_own_refusal_with_the_exact_text() {
    type Assertion = fn(Result<(), CallError>, &str);
    const MESSAGE: &str = "MAP-PVL-1102: property name is empty";
    let backend = lease_probe_enabled_conductor().await;
    let bad = node_with("", 1);
    let integrity = backend.probes().call("probe_create_nodes", [entry(&bad)]);
    let preflight = backend
        .holons()
        .call("holon_storage_persist", root_request(bad));

    for (assertion, own, other) in [
        (
            assert_commit_rejected_with_pvl as Assertion,
            &integrity,
            &preflight,
        ),
        (assert_commit_rejected_with_message, &integrity, &preflight),
        (assert_preflight_rejected_with_pvl, &preflight, &integrity),
    ] {
        let fails =
            |result: &Result<_, _>, text| catch_unwind(|| assertion(result.clone(), text)).is_err();
        assertion(own.clone(), MESSAGE);
        assert!(fails(other, MESSAGE));
        assert!(fails(&Ok(()), MESSAGE));
        assert!(fails(own, "MAP-PVL-1102"));
    }

    let root = publish_root(&backend.holons(), "Ada");
    let uncoded = raw_link(&backend.probes(), HolonKey, &root, &root, b"")
        .result()
        .clone();
    let text = "HolonKey links must use the path of their target's key as base";
    assert_commit_rejected_with_message(uncoded.as_ref(), text);
    assert!(catch_unwind(|| assert_commit_rejected_with_pvl(uncoded, text)).is_err());
}
