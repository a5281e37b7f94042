//! What each operation reads, counted by a test double around the memory storage.

use holons_guest::{HolonStore, MemoryStorage};
use holons_model::LocalId;

use crate::watched::{Read, Watched};
use crate::{keyed, liked_by, likes, root, version};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Reads {
    actions: usize,
    link_queries: usize,
    links: usize,
}

fn reads_of<T>(storage: &MemoryStorage, operation: impl FnOnce(&HolonStore) -> T) -> Reads {
    let watched = Watched::new(storage);
    operation(&HolonStore::new(&watched));
    let reads = watched.reads.into_inner();
    let actions = reads
        .iter()
        .filter(|it| matches!(it, Read::Node(_)))
        .count();
    Reads {
        actions,
        link_queries: reads.len() - actions,
        links: watched.links_found.get(),
    }
}

/// A hub that likes 100 holons, of which one is deleted and has a second version.
fn crowded() -> (MemoryStorage, LocalId) {
    let storage = MemoryStorage::new();
    let hub = root(&storage, "hub");
    let members: Vec<_> = (0..100)
        .map(|n| root(&storage, &format!("member {n}")))
        .collect();
    let links: Vec<_> = members
        .iter()
        .map(|member| likes(&hub, member, ""))
        .collect();
    let doomed = version(&storage, "member 0", &members[0]);
    let store = HolonStore::new(&storage);
    store.put_links(&links).unwrap();
    store.delete_lineage(&doomed).unwrap();
    (storage, hub)
}

#[test]
fn listing_fetches_no_member() {
    let (storage, hub) = crowded();
    let members = reads_of(&storage, |store| {
        assert_eq!(liked_by(store, &hub).len(), 99)
    });
    assert_eq!(
        members,
        Reads {
            actions: 0,
            link_queries: 3,
            links: 102
        }
    );
    let roots = reads_of(&storage, |store| {
        assert_eq!(store.all_roots().unwrap().len(), 100)
    });
    assert_eq!(
        roots,
        Reads {
            actions: 0,
            link_queries: 2,
            links: 102
        }
    );
}

#[test]
fn a_lookup_reads_nothing_about_other_surviving_holons() {
    let (storage, _) = crowded();
    let reads = reads_of(&storage, |store| {
        store.head_by_key("member 7").unwrap().unwrap()
    });
    assert_eq!(
        reads,
        Reads {
            actions: 0,
            link_queries: 3,
            links: 2
        }
    );
}

#[test]
fn linking_a_new_holon_does_not_read_the_other_ends_links() {
    let (storage, hub) = crowded();
    let reads = reads_of(&storage, |store| {
        let new = store.publish_root(keyed("new")).unwrap().saved_id;
        assert_eq!(
            store.put_links(&[likes(&hub, &new, "new"), likes(&new, &hub, "hub")]),
            Ok(2)
        );
    });
    assert_eq!(reads, Reads::default());
}

#[test]
fn a_call_fetches_a_node_once() {
    let (storage, hub) = crowded();
    let reads = reads_of(&storage, |store| {
        store.get_many(&[hub.clone(), hub.clone()]).unwrap();
        store.get(&hub).unwrap().unwrap()
    });
    assert_eq!(reads.actions, 1);
}
