//! Heads, keys and deleted lineages.

use holons_guest::{HolonStore, MemoryStorage, Storage};
use holons_model::{HolonErrorKind, HolonNode, LinkKind, LinkWrite, LocalId};

use crate::{keyed, liked_by, likes, root, version};

fn head(storage: &MemoryStorage, key: &str) -> Result<Option<LocalId>, HolonErrorKind> {
    HolonStore::new(storage)
        .head_by_key(key)
        .map_err(|error| error.kind())
}

#[test]
fn a_key_finds_only_a_head_but_its_past_holders_are_known() {
    let storage = MemoryStorage::new();
    let first = root(&storage, "Ada");
    root(&storage, "Ada__b");
    let second = version(&storage, "Ada", &first);
    assert_eq!(head(&storage, "Ada"), Ok(Some(second.clone())));

    let renamed = version(&storage, "Lovelace", &second);
    assert_eq!(head(&storage, "Ada"), Ok(None));
    assert_eq!(head(&storage, "Lovelace"), Ok(Some(renamed)));
    let holders = HolonStore::new(&storage).key_holders("Ada").unwrap();
    let holders: Vec<_> = holders
        .iter()
        .map(|it| (&it.version_id, &it.lineage_id))
        .collect();
    assert_eq!(holders, [(&first, &first), (&second, &first)]);
}

#[test]
fn branches_and_rivals_are_told_apart_until_merged_or_deleted() {
    let storage = MemoryStorage::new();
    let first = root(&storage, "Ada");
    let branches = [
        version(&storage, "Ada", &first),
        version(&storage, "Ada", &first),
    ];
    assert_eq!(
        head(&storage, "Ada"),
        Err(HolonErrorKind::MultipleLineageHeads)
    );

    let rival = root(&storage, "Ada");
    assert_eq!(head(&storage, "Ada"), Err(HolonErrorKind::DuplicateError));

    let store = HolonStore::new(&storage);
    store.delete_lineage(&rival).unwrap();
    let merged = store.publish_version(keyed("Ada"), &branches).unwrap();
    assert_eq!(store.head_by_key("Ada"), Ok(Some(merged.saved_id)));
}

#[test]
fn deleting_any_version_hides_the_lineage_at_once() {
    let storage = MemoryStorage::new();
    let (fan, first) = (root(&storage, "fan"), root(&storage, "Ada"));
    let second = version(&storage, "Ada", &first);
    let versions = [first, second.clone(), version(&storage, "Ada", &second)];
    let store = HolonStore::new(&storage);
    store
        .put_links(&versions.each_ref().map(|id| likes(&fan, id, "Ada")))
        .unwrap();
    assert_eq!(liked_by(&store, &fan), versions);

    store.delete_lineage(&second).unwrap();

    assert_eq!(liked_by(&store, &fan), []);
    assert_eq!(store.get_many(&versions), Ok(vec![None, None, None]));
    assert_eq!(store.key_holders("Ada"), Ok(vec![]));
    assert_eq!(store.all_roots(), Ok(vec![fan]));
    for id in &versions {
        assert_eq!(
            store.delete_lineage(id).unwrap_err().kind(),
            HolonErrorKind::HolonNotFound
        );
    }
    let revival = store.publish_version(keyed("Ada"), &versions[2..]);
    assert_eq!(revival.unwrap_err().kind(), HolonErrorKind::HolonNotFound);
}

#[test]
fn a_version_from_an_agent_who_had_not_heard_of_the_delete_is_hidden_too() {
    let storage = MemoryStorage::new();
    let (fan, first) = (root(&storage, "fan"), root(&storage, "Ada"));
    // A store remembers what it has read, as a node knows only what gossip has brought.
    let unaware = HolonStore::new(&storage);
    unaware.get(&first).unwrap();

    HolonStore::new(&storage).delete_lineage(&first).unwrap();
    let late = unaware
        .publish_version(keyed("Ada"), &[first])
        .unwrap()
        .saved_id;
    unaware.put_link(&likes(&fan, &late, "Ada")).unwrap();

    let store = HolonStore::new(&storage);
    assert_eq!(store.get(&late), Ok(None));
    assert_eq!(store.head_by_key("Ada"), Ok(None));
    assert_eq!(liked_by(&store, &fan), []);
}

#[test]
fn the_space_is_the_newest_anchored_holon_and_no_version_of_it_can_be_deleted() {
    let storage = MemoryStorage::new();
    let store = HolonStore::new(&storage);
    assert_eq!(store.space_id(), Ok(None));
    store.create_space(keyed("older")).unwrap();
    let space = store.create_space(keyed("newer")).unwrap().saved_id;
    assert_eq!(store.space_id(), Ok(Some(space.clone())));

    for id in [version(&storage, "newer", &space), space] {
        assert_eq!(
            store.delete_lineage(&id).unwrap_err().kind(),
            HolonErrorKind::DeletionNotAllowed
        );
    }
}

#[test]
fn a_root_that_two_agents_indexed_is_listed_once() {
    let storage = MemoryStorage::new();
    let id = storage
        .create_node(&HolonNode::default().to_entry().unwrap())
        .unwrap();
    let base = storage.anchor("all_holon_nodes").unwrap();
    let link = LinkWrite {
        kind: LinkKind::AllHolonNodes,
        base: &base.0,
        target: &id.0,
        tag: &[],
    };
    storage.create_link(link).unwrap();
    storage.create_link(link).unwrap();
    assert_eq!(HolonStore::new(&storage).all_roots(), Ok(vec![id]));
}
