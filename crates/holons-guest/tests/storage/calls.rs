//! A call on the memory storage is all or nothing, and a snapshot is independent.

use std::panic::catch_unwind;

use holons_guest::{HolonStore, MemoryStorage, Storage, ZOME_FUNCTIONS, call_zome_function};
use holons_model::{HolonError, HolonErrorKind};

use crate::{keyed, root};

#[test]
fn a_call_that_fails_or_panics_writes_nothing() {
    let storage = MemoryStorage::new();
    let kept = root(&storage, "kept");
    let before = storage.actions_written();
    let write = |storage: &MemoryStorage| {
        root(storage, "lost");
        HolonStore::new(storage).delete_lineage(&kept)
    };

    let failure = HolonError::Misc("late".into());
    assert_eq!(
        storage.atomically(|it| write(it).and(Err::<(), _>(failure.clone()))),
        Err(failure)
    );
    let panicking = || storage.atomically(|it| write(it).map(|()| panic!("late")));
    assert!(catch_unwind(panicking).is_err());

    assert_eq!(storage.actions_written(), before);
    assert_eq!(
        storage.atomically(|it| HolonStore::new(it).all_roots()),
        Ok(vec![kept])
    );
}

#[test]
fn a_call_cannot_ignore_a_refusal() {
    let storage = MemoryStorage::new();
    let result = storage.atomically(|storage| {
        root(storage, "valid");
        Ok(storage.create_node(b"junk").is_err())
    });
    let reason =
        "Validation failed while committing: MAP-PVL-1001: malformed HolonNode (decode failed)";
    assert_eq!(result, Err(HolonError::ConductorError(reason.into())));
    assert_eq!(storage.actions_written(), 0);
}

#[test]
fn a_snapshot_shares_no_later_write_and_no_unfinished_one() {
    let storage = MemoryStorage::new();
    let first = root(&storage, "first");
    let snapshot = storage.atomically(|storage| {
        root(storage, "second");
        Ok(storage.snapshot())
    });
    let snapshot = snapshot.unwrap();
    HolonStore::new(&storage).delete_lineage(&first).unwrap();
    assert_eq!(HolonStore::new(&snapshot).all_roots(), Ok(vec![first]));
}

#[test]
fn calls_from_many_threads_lose_no_write_to_one_that_fails() {
    let storage = MemoryStorage::new();
    let call = |fails: bool| {
        storage.atomically(|storage| {
            HolonStore::new(storage).publish_root(keyed("any"))?;
            std::thread::yield_now();
            if fails {
                Err(HolonError::Misc("undone".into()))
            } else {
                Ok(())
            }
        })
    };
    std::thread::scope(|scope| {
        for fails in [false, true, false, true] {
            scope.spawn(move || (0..50).for_each(|_| assert_eq!(call(fails).is_err(), fails)));
        }
    });
    assert_eq!(HolonStore::new(&storage).all_roots().unwrap().len(), 100);
}

#[test]
fn the_same_writes_get_the_same_ids() {
    assert_eq!(
        root(&MemoryStorage::new(), "Ada"),
        root(&MemoryStorage::new(), "Ada")
    );
}

#[test]
fn the_dispatcher_knows_every_listed_function() {
    let is_unknown = |name: &str| {
        let result = call_zome_function(&MemoryStorage::new(), name, &[]);
        result.is_err_and(|error| error.kind() == HolonErrorKind::NotImplemented)
    };
    assert!(is_unknown("smartlink_putt"));
    assert_eq!(ZOME_FUNCTIONS.iter().find(|name| is_unknown(name)), None);
}

#[test]
fn capacity_is_refused_one_action_past_the_limit() {
    let storage = MemoryStorage::new();
    let store = HolonStore::new(&storage);
    root(&storage, "Ada");
    let links_that_fit = storage.max_actions_per_call() - storage.actions_written();
    assert_eq!(store.check_capacity(1, links_that_fit), Ok(()));
    for (holons, links) in [(1, links_that_fit + 1), (usize::MAX, usize::MAX)] {
        let refusal = store.check_capacity(holons, links).unwrap_err();
        assert_eq!(refusal.kind(), HolonErrorKind::LimitExceeded);
    }
}
