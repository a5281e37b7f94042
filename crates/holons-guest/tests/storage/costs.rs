//! What each operation reads, counted by a test double around the memory storage.

use std::cell::Cell;

use holons_guest::{HolonStore, MemoryStorage, Storage, StoredLink};
use holons_model::{HolonError, LinkKind, LinkWrite, LocalId, StoredAction};

use crate::{keyed, liked_by, likes, root, version};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Reads {
    actions: usize,
    link_queries: usize,
    links: usize,
}

struct Counting<'a>(&'a MemoryStorage, Cell<Reads>);

impl Storage for Counting<'_> {
    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError> {
        self.1.update(|reads| Reads {
            actions: reads.actions + ids.len(),
            ..reads
        });
        self.0.get_actions(ids)
    }

    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        let found = self.0.get_links(kind, base, prefix)?;
        self.1.update(|reads| Reads {
            link_queries: reads.link_queries + 1,
            links: reads.links + found.len(),
            ..reads
        });
        Ok(found)
    }

    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.0.create_node(entry)
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.0.update_node(root, entry)
    }

    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError> {
        self.0.delete_node(id)
    }

    fn anchor(&self, path: &str) -> Result<LocalId, HolonError> {
        self.0.anchor(path)
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError> {
        self.0.create_link(link)
    }

    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError> {
        self.0.delete_link(link_id)
    }

    fn max_actions_per_call(&self) -> usize {
        self.0.max_actions_per_call()
    }
}

fn reads_of<T>(storage: &MemoryStorage, operation: impl FnOnce(&HolonStore) -> T) -> Reads {
    let counting = Counting(storage, Cell::default());
    operation(&HolonStore::new(&counting));
    counting.1.get()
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
