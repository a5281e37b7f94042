//! The `holon_storage_*` zome functions, and the actions that they write.

use std::time::Duration;

use dance_test::conductor_support::*;
use holon_cases::space::{probes_coordinator, production_happ};
use holons_happ::{COORDINATOR_ZOME, PROBES_ZOME};
use holons_model::*;
use sweet_stage::holochain::prelude::{ActionData, ActionType};
use sweet_stage::{Stage, Zome};

use crate::zome_support::*;

fn get(holons: &Zome, id: &LocalId) -> Option<StoredHolonNode> {
    holons.call("holon_storage_get", id).unwrap()
}

fn a_link_id(holons: &Zome) -> LocalId {
    let holon = publish_root(holons, "linked");
    insert(holons, &link(&holon, "Likes", &holon, "linked"))
}

#[tokio::test]
async fn a_root_is_its_own_lineage_and_reads_back_as_written() {
    let backend = lease_test_conductor().await;
    let mut written = node("Ada");
    for (name, value) in [
        ("Born", 1815.to_base_value()),
        ("Famous", true.to_base_value()),
        ("Portrait", MapBytes(vec![0, 255]).to_base_value()),
        ("Rank", MapEnumValue("Countess".into()).to_base_value()),
    ] {
        written.property_map.insert(name.to_property_name(), value);
    }

    let root = persist(&backend.holons(), root_request(written.clone()));

    let metadata = &root.version_metadata;
    assert_eq!(metadata.lineage_id, None);
    assert_eq!(metadata.lineage_root(), &metadata.version_id);
    assert_eq!(root.holon_node, written);
    assert_eq!(get(&backend.holons(), &metadata.version_id), Some(root));
}

#[tokio::test]
async fn a_version_has_a_new_id_points_at_its_root_and_leaves_it_unchanged() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let root = persist(&holons, root_request(node("first")));
    let root_id = root.version_metadata.version_id.clone();

    let version = persist(&holons, version_request(node("second"), &[&root_id]));

    assert_ne!(version.version_metadata.version_id, root_id);
    assert_eq!(version.version_metadata.lineage_id.as_ref(), Some(&root_id));
    assert_eq!(
        get(&holons, &version.version_metadata.version_id),
        Some(version)
    );
    assert_eq!(get(&holons, &root_id), Some(root));
}

#[tokio::test]
async fn a_root_is_a_create_and_every_later_generation_an_update_of_it() {
    use ActionType::{Create, CreateLink, Update};
    let backend = lease_test_conductor().await;
    let persist = |request| backend.holons().attempt("holon_storage_persist", request);

    let first = persist(root_request(node("Ada")));
    first.assert_wrote(&[Create, CreateLink, CreateLink]);
    let root = first.written()[0].action_address();

    let mut latest = id_of(root);
    for _generation in 2..=3 {
        let next = persist(version_request(node("Ada"), &[&latest]));
        let record = &next
            .assert_wrote(&[Update, CreateLink, CreateLink])
            .written()[0];
        let aimed_at_root = matches!(&record.action().data,
            ActionData::Update(update) if update.original_action_address == *root);
        assert!(aimed_at_root, "{record:?}");

        let metadata = next.assert_ok::<StoredHolonNode>().version_metadata;
        assert_eq!(metadata.version_id, id_of(record.action_address()));
        assert_eq!(metadata.lineage_id, Some(id_of(root)));
        latest = metadata.version_id;
    }
}

#[tokio::test]
async fn two_versions_may_branch_from_one_root() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let root = publish_root(&holons, "Ada");
    let branch = || persist(&holons, version_request(node("Ada"), &[&root])).version_metadata;

    let (left, right) = (branch(), branch());

    assert_ne!(left.version_id, right.version_id);
    assert_eq!([left.lineage_root(), right.lineage_root()], [&root, &root]);
}

#[tokio::test]
async fn a_version_may_follow_several_of_one_lineage_repeats_included() {
    use ActionType::{CreateLink, Update};
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let root = publish_root(&holons, "Ada");
    let second = publish_version(&holons, "Ada", &root);

    let keyless = version_request(HolonNode::default(), &[&second, &root, &second]);
    let merge = holons.attempt("holon_storage_persist", keyless);

    merge.assert_wrote(&[Update, CreateLink, CreateLink]);
    assert_eq!(
        merge
            .assert_ok::<StoredHolonNode>()
            .version_metadata
            .lineage_id,
        Some(root)
    );
}

#[tokio::test]
async fn an_id_that_was_never_stored_reads_as_none() {
    let backend = lease_test_conductor().await;
    assert_eq!(get(&backend.holons(), &unknown_id()), None);
}

#[tokio::test]
async fn a_batch_read_keeps_order_repeats_and_gaps_and_may_be_empty() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let get_many = |ids: &[&LocalId]| -> Vec<Option<StoredHolonNode>> {
        holons.call("holon_storage_get_many", ids).unwrap()
    };
    let root = persist(&holons, root_request(node("first")));
    let root_id = root.version_metadata.version_id.clone();
    let version = persist(&holons, version_request(node("second"), &[&root_id]));
    let version_id = &version.version_metadata.version_id;

    let slots = get_many(&[version_id, &unknown_id(), &root_id, version_id]);

    assert_eq!(
        slots,
        [Some(version.clone()), None, Some(root), Some(version)]
    );
    assert_eq!(get_many(&[]), []);
}

#[tokio::test]
async fn a_link_id_is_no_holon_alone_in_a_batch_or_as_a_predecessor() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let (holon, link_id) = (publish_root(&holons, "Ada"), a_link_id(&holons));

    for outcome in [
        holons.attempt("holon_storage_get", &link_id),
        holons.attempt("holon_storage_get_many", [&holon, &link_id]),
        holons.attempt(
            "holon_storage_persist",
            version_request(node("Ada"), &[&link_id]),
        ),
    ] {
        assert_refused(&outcome, "Unsupported action kind");
    }
}

#[tokio::test]
async fn a_malformed_id_is_an_error_and_not_a_gap() {
    let backend = lease_test_conductor().await;
    let agent_key = backend.agent.get_raw_39().to_vec();
    for id in [vec![], vec![1, 2, 3], vec![0; 39], agent_key] {
        let outcome = backend.holons().attempt("holon_storage_get", LocalId(id));
        assert_refused(&outcome, "Invalid ActionHash");
    }
}

#[tokio::test]
async fn predecessors_from_two_lineages_are_refused_and_both_stay_readable() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let (ada, bob) = (publish_root(&holons, "Ada"), publish_root(&holons, "Bob"));

    let merge = version_request(node("both"), &[&ada, &bob]);

    assert_refused(
        &holons.attempt("holon_storage_persist", merge),
        "different lineage roots",
    );
    assert_eq!(get(&holons, &ada).unwrap().holon_node, node("Ada"));
    assert_eq!(get(&holons, &bob).unwrap().holon_node, node("Bob"));
}

#[tokio::test]
async fn a_version_needs_a_predecessor_that_is_saved() {
    let backend = lease_test_conductor().await;
    let after = |predecessors: &[&LocalId]| {
        backend.holons().attempt(
            "holon_storage_persist",
            version_request(node("Ada"), predecessors),
        )
    };
    assert_refused(&after(&[]), "at least one predecessor");
    assert_refused(&after(&[&unknown_id()]), "is not persisted");
}

#[tokio::test]
async fn integrity_rejects_an_update_of_an_update() {
    let backend = lease_probe_enabled_conductor().await;
    let root = publish_root(&backend.holons(), "Ada");
    let version = publish_version(&backend.holons(), "Ada", &root);

    let outcome = backend
        .probes()
        .attempt("probe_update_node", (version, entry(&node("Ada"))));

    assert_rejected(&outcome, "MAP-PVL-1301: update target is invalid");
}

#[tokio::test]
async fn integrity_accepts_the_same_update_aimed_at_a_root() {
    let backend = lease_probe_enabled_conductor().await;
    let root = publish_root(&backend.holons(), "Ada");

    let outcome = backend
        .probes()
        .attempt("probe_update_node", (&root, entry(&node("Ada"))));

    let version = outcome.assert_wrote(&[ActionType::Update]).assert_ok();
    assert_eq!(
        get(&backend.holons(), &version)
            .unwrap()
            .version_metadata
            .lineage_id,
        Some(root)
    );
}

#[tokio::test]
async fn a_delete_marks_the_lineage_and_hides_every_version_and_every_link_to_one() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let (fan, root) = (space(&holons), publish_root(&holons, "Ada"));
    let version = publish_version(&holons, "Ada", &root);
    insert(&holons, &link(&fan, "Likes", &version, "Ada"));

    let delete = DanceType::DeleteMethod(root.clone());
    let delete = DanceRequest::new(DanceRequest::DELETE_HOLON, delete, RequestBody::None);
    let outcome = holons.attempt("dance_adapter", envelope(delete));

    outcome.assert_wrote(&[ActionType::CreateLink, ActionType::Delete]);
    assert_eq!([get(&holons, &root), get(&holons, &version)], [None, None]);
    assert_eq!(expand_all(&holons, &fan), []);
}

#[tokio::test]
async fn what_two_agents_wrote_while_apart_reads_the_same_to_both() {
    let stage = Stage::new(production_happ())
        .agents(["alice", "bob"])
        .networked();
    let network = stage.template().unwrap().lease_async().await.unwrap();
    let [alice, bob] = ["alice", "bob"].map(|name| network.agent(name).unwrap());
    let [alices, bobs] = [&alice, &bob].map(|agent| agent.zome(COORDINATOR_ZOME));
    let agree = || network.wait_until_agreed(Duration::from_secs(120)).unwrap();
    let (fan, root) = (space(&alices), publish_root(&alices, "Ada"));
    agree();

    bob.go_offline().unwrap();
    let delete = DanceType::DeleteMethod(root.clone());
    let delete = DanceRequest::new(DanceRequest::DELETE_HOLON, delete, RequestBody::None);
    assert_eq!(dance(&alices, &envelope(delete)).response.error, None);
    let late_version = publish_version(&bobs, "Ada", &root);
    insert(&bobs, &link(&fan, "Likes", &late_version, "Ada"));
    let link = link(&fan, "Knows", &fan, "");
    let [link_id, _copy] = [&alices, &bobs].map(|holons| insert(holons, &link));
    bob.go_online().unwrap();
    agree();

    let expected = [StoredSmartLink { link_id, link }];
    for holons in [&alices, &bobs] {
        assert_eq!(get(holons, &late_version), None);
        assert_eq!(expand_all(holons, &fan), expected);
    }
}

#[tokio::test]
async fn what_a_peer_wrote_against_the_rules_cannot_be_read() {
    let stage = Stage::new(production_happ())
        .agents(["alice", "bob"])
        .scripted();
    let stage = stage
        .coordinator(probes_coordinator())
        .without_self_validation("bob");
    let network = stage.template().unwrap().lease_async().await.unwrap();
    let [alice, bob] = ["alice", "bob"].map(|name| network.agent(name).unwrap());
    let (holons, probes) = (alice.zome(COORDINATOR_ZOME), bob.zome(PROBES_ZOME));

    // One delivery, since gossip may bring the link only after Alice has blocked its author.
    let entries = [node("Ada"), node_with("", 1)].each_ref().map(entry);
    let [valid, refused]: [LocalId; 2] = probes.call("probe_create_nodes", entries).unwrap();
    let bad_link = (LinkKind::SmartLink, &valid, &valid, MapBytes(vec![0; 3]));
    probes
        .call::<_, LocalId>("probe_create_link", bad_link)
        .unwrap();
    network.deliver_all().unwrap();

    assert_eq!(alice.refused_actions().unwrap().len(), 2);
    assert_eq!(get(&holons, &valid).unwrap().holon_node, node("Ada"));
    assert_eq!(get(&holons, &refused), None);
    assert_eq!(expand_all(&holons, &valid), []);
}
