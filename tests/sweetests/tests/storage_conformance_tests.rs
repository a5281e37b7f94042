//! One suite for both implementations of the storage trait: the zome's, and the one in memory.

use dance_test::conductor_support::*;
use holons_guest::{HolonStore, MemoryStorage, Storage, StoredLink};
use holons_model::*;
use rstest::rstest;
use sweet_stage::CallError;

use crate::zome_support::*;

#[derive(Clone, Copy, Debug)]
enum Lane {
    Memory,
    Conductor,
}
use Lane::{Conductor, Memory};

impl Lane {
    async fn storage(self) -> Box<dyn Storage> {
        match self {
            Memory => Box::new(MemoryStorage::new()),
            Conductor => Box::new(ThroughProbes(lease_probe_enabled_conductor().await)),
        }
    }
}

/// The zome's implementation, each method in a zome call of its own.
struct ThroughProbes(LeasedConductor);

impl ThroughProbes {
    fn call<O: serde::de::DeserializeOwned>(
        &self,
        function: &str,
        input: impl serde::Serialize,
    ) -> Result<O, HolonError> {
        self.0
            .probes()
            .call(function, input)
            .map_err(|error| match error {
                CallError::Rejected { reason, .. } => rejection(&reason),
                other => HolonError::ConductorError(other.to_string()),
            })
    }
}

impl Storage for ThroughProbes {
    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.call("probe_create_nodes", [MapBytes(entry.into())])
            .map(|[id]: [LocalId; 1]| id)
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.call("probe_update_node", (root, MapBytes(entry.into())))
    }

    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError> {
        self.call("probe_delete_node", id)
    }

    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError> {
        self.call("probe_get_actions", ids)
    }

    fn anchor(&self, path: &str) -> Result<LocalId, HolonError> {
        self.call("probe_anchor", path)
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError> {
        let [base, target, tag] = [link.base, link.target, link.tag].map(|it| MapBytes(it.into()));
        self.call("probe_create_link", (link.kind, base, target, tag))
    }

    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError> {
        self.call("probe_delete_link", link_id)
    }

    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        self.call("probe_get_links", (kind, base, MapBytes(prefix.into())))
    }

    fn max_actions_per_call(&self) -> usize {
        self.call("probe_max_actions_per_call", ()).unwrap()
    }
}

fn rejection(reason: &str) -> HolonError {
    HolonError::ConductorError(format!("Validation failed while committing: {reason}"))
}

fn create(storage: &dyn Storage, key: &str) -> LocalId {
    storage.create_node(&entry(&node(key)).0).unwrap()
}

fn write_link(storage: &dyn Storage, link: &SmartLink) -> StoredLink {
    let (base, target, tag) = (
        &link.source_id.0,
        link.target_id.clone(),
        link.to_tag().unwrap(),
    );
    let write = LinkWrite {
        kind: LinkKind::SmartLink,
        base,
        target: &target.0,
        tag: &tag,
    };
    StoredLink {
        link_id: storage.create_link(write).unwrap(),
        target,
        tag,
    }
}

#[rstest]
#[tokio::test]
async fn nodes_read_back_by_position_and_equal_content_gets_a_new_id(
    #[values(Memory, Conductor)] lane: Lane,
) {
    let storage = &*lane.storage().await;
    let (root, twin) = (create(storage, "Ada"), create(storage, "Ada"));
    let version = storage
        .update_node(&root, &entry(&node("Lovelace")).0)
        .unwrap();
    assert_ne!(root, twin);
    assert!(is_action_hash(&root.0) && is_action_hash(&version.0));

    let read = storage
        .get_actions(&[version, unknown_id(), root.clone()])
        .unwrap();

    let stored = |root, key| {
        Some(StoredAction::Node {
            root,
            entry: entry(&node(key)).0,
        })
    };
    assert_eq!(
        read,
        [stored(Some(root), "Lovelace"), None, stored(None, "Ada")]
    );
}

#[rstest]
#[tokio::test]
async fn a_delete_hides_one_version_and_leaves_its_links(#[values(Memory, Conductor)] lane: Lane) {
    let storage = &*lane.storage().await;
    let (root, twin) = (create(storage, "Ada"), create(storage, "Ada"));
    let version = storage.update_node(&root, &entry(&node("Ada")).0).unwrap();
    let liked = write_link(storage, &link(&root, "Likes", &twin, "Ada"));

    storage.delete_node(&root).unwrap();

    assert_eq!(
        storage.get_links(LinkKind::SmartLink, &root, &[]),
        Ok(vec![liked])
    );
    let read = storage.get_actions(&[root, twin, version]).unwrap();
    assert_eq!(
        read.iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, true, true]
    );
}

#[rstest]
#[tokio::test]
async fn links_come_in_written_order_by_base_type_and_prefix(
    #[values(Memory, Conductor)] lane: Lane,
) {
    let storage = &*lane.storage().await;
    let (ada, bob) = (create(storage, "Ada"), create(storage, "Bob"));
    let written = [
        ("Likes", "z"),
        ("Knows", "%"),
        ("Likes", "a"),
        ("Likes", "z"),
        ("likes", "m"),
        ("Knows", "_"),
    ]
    .map(|(name, key)| write_link(storage, &link(&ada, name, &bob, key)));
    let at = |positions: &[usize]| Ok(positions.iter().map(|&it| written[it].clone()).collect());
    let starting = |name: &str, key: Option<&str>| {
        let key = key.map(|key| KeyMatch::StartsWith(key.into()));
        let prefix = SmartLink::tag_prefix(&RelationshipName(name.into()), key.as_ref())?;
        storage.get_links(LinkKind::SmartLink, &ada, &prefix)
    };

    assert_eq!(
        storage.get_links(LinkKind::SmartLink, &ada, &[]),
        at(&[0, 1, 2, 3, 4, 5])
    );
    assert_eq!(starting("Likes", None), at(&[0, 2, 3]));
    assert_eq!(starting("Knows", Some("%")), at(&[1]));
    assert_eq!(storage.get_links(LinkKind::SmartLink, &bob, &[]), at(&[]));
    assert_eq!(storage.get_links(LinkKind::HolonKey, &ada, &[]), at(&[]));
}

#[rstest]
#[tokio::test]
async fn a_deleted_link_is_not_listed_but_its_action_stays(
    #[values(Memory, Conductor)] lane: Lane,
) {
    let storage = &*lane.storage().await;
    let ada = create(storage, "Ada");
    let [doomed, copy] = [(); 2].map(|()| write_link(storage, &link(&ada, "Likes", &ada, "Ada")));

    storage.delete_link(&doomed.link_id).unwrap();
    storage.delete_link(&doomed.link_id).unwrap();

    assert_eq!(
        storage.get_links(LinkKind::SmartLink, &ada, &[]),
        Ok(vec![copy])
    );
    let action = StoredAction::Link {
        kind: LinkKind::SmartLink,
        base: ada,
    };
    assert_eq!(
        storage.get_actions(&[doomed.link_id]),
        Ok(vec![Some(action)])
    );
}

#[rstest]
#[tokio::test]
async fn each_path_has_one_address_of_its_own(#[values(Memory, Conductor)] lane: Lane) {
    let storage = &*lane.storage().await;
    let paths = [
        "", "a", "a.", ".a", "a..b", "a.b", "A", "1:2#ab", "é", "e\u{301}",
    ];
    let addresses = paths.map(|path| storage.anchor(path).unwrap());

    assert_eq!(
        addresses
            .iter()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        paths.len()
    );
    assert_eq!(storage.anchor("a").as_ref(), Ok(&addresses[1]));
    assert!(
        addresses
            .iter()
            .all(|address| address.0.len() == 39 && !is_action_hash(&address.0))
    );
}

#[rstest]
#[tokio::test]
async fn integrity_refuses_each_kind_of_write_in_the_same_words(
    #[values(Memory, Conductor)] lane: Lane,
) {
    let storage = &*lane.storage().await;
    let ada = create(storage, "Ada");
    let version = storage.update_node(&ada, &entry(&node("Ada")).0).unwrap();
    let all = storage.anchor("all_holon_nodes").unwrap();
    let link = |kind, base: &LocalId| {
        storage.create_link(LinkWrite {
            kind,
            base: &base.0,
            target: &ada.0,
            tag: &[],
        })
    };
    let indexed = link(LinkKind::AllHolonNodes, &all).unwrap();

    for (refusal, reason) in [
        (
            storage.create_node(&[]).err(),
            "MAP-PVL-1001: malformed HolonNode (decode failed)",
        ),
        (
            storage.update_node(&version, &entry(&node("Ada")).0).err(),
            "MAP-PVL-1301: update target is invalid",
        ),
        (
            link(LinkKind::SmartLink, &ada).err(),
            "MAP-PVL-2001: malformed SmartLink (missing TagHeader)",
        ),
        (
            storage.delete_link(&indexed).err(),
            "AllHolonNodes links cannot be deleted",
        ),
    ] {
        assert_eq!(refusal, Some(rejection(reason)));
    }
    assert_eq!(
        storage.get_links(LinkKind::SmartLink, &ada, &[]),
        Ok(vec![])
    );
    assert_eq!(
        storage
            .get_links(LinkKind::AllHolonNodes, &all, &[])
            .unwrap()
            .len(),
        1
    );
}

#[rstest]
#[tokio::test]
async fn a_write_aimed_at_nothing_or_at_the_wrong_kind_of_action_fails(
    #[values(Memory, Conductor)] lane: Lane,
) {
    let storage = &*lane.storage().await;
    let ada = create(storage, "Ada");
    let liked = write_link(storage, &link(&ada, "Likes", &ada, "Ada")).link_id;

    for failure in [
        storage
            .update_node(&unknown_id(), &entry(&node("Ada")).0)
            .err(),
        storage.update_node(&liked, &entry(&node("Ada")).0).err(),
        storage.delete_node(&unknown_id()).err(),
        storage.delete_node(&liked).err(),
        storage.delete_link(&unknown_id()).err(),
        storage.delete_link(&ada).err(),
    ] {
        assert_eq!(
            failure.map(|error| error.kind()),
            Some(HolonErrorKind::ConductorError)
        );
    }
}

#[rstest]
#[tokio::test]
async fn a_lineage_is_found_by_key_until_it_is_deleted(#[values(Memory, Conductor)] lane: Lane) {
    let storage = &*lane.storage().await;
    let store = || HolonStore::new(storage);
    let long_key = "k".repeat(2000);
    let fan = store()
        .create_space(node(&long_key).property_map)
        .unwrap()
        .saved_id;
    let root = store()
        .publish_root(node("Ada").property_map)
        .unwrap()
        .saved_id;
    let head = store()
        .publish_version(node("Ada").property_map, std::slice::from_ref(&root))
        .unwrap()
        .saved_id;
    store()
        .put_link(&link(&fan, "Likes", &head, "Ada"))
        .unwrap();
    assert_eq!(store().head_by_key("Ada"), Ok(Some(head.clone())));
    assert_eq!(store().all_links(&fan).unwrap().len(), 1);

    store().delete_lineage(&root).unwrap();

    assert_eq!(store().head_by_key("Ada"), Ok(None));
    assert_eq!(store().get(&head), Ok(None));
    assert_eq!(store().all_links(&fan), Ok(vec![]));
    assert_eq!(store().head_by_key(&long_key), Ok(Some(fan.clone())));
    assert_eq!(store().all_roots(), Ok(vec![fan]));
    assert_eq!(store().check_capacity(2_000, 20_000), Ok(()));
}
