//! Batches of links, and links that two agents wrote at once.

use holons_guest::{HolonStore, MemoryStorage};
use holons_model::{DeleteOutcome, HolonErrorKind, PutOutcome, ToRelationshipName};

use crate::{keyed, liked_by, likes, root};

#[test]
fn a_batch_skips_repeats_and_saved_links_and_keeps_its_order() {
    let storage = MemoryStorage::new();
    let [fan, c, a, b] = ["fan", "c", "a", "b"].map(|key| root(&storage, key));
    HolonStore::new(&storage)
        .put_link(&likes(&fan, &b, "b"))
        .unwrap();

    let store = HolonStore::new(&storage);
    let batch = [(&c, "c"), (&b, "b"), (&a, "a"), (&c, "c")].map(|(id, key)| likes(&fan, id, key));
    assert_eq!(store.put_links(&batch), Ok(2));
    assert_eq!(store.put_links(&batch), Ok(0));
    assert_eq!(liked_by(&store, &fan), [b, c, a]);
}

#[test]
fn one_bad_link_stops_its_whole_batch() {
    let storage = MemoryStorage::new();
    let [fan, a, b] = ["fan", "a", "b"].map(|key| root(&storage, key));
    HolonStore::new(&storage)
        .put_link(&likes(&fan, &b, "b"))
        .unwrap();
    let before = storage.actions_written();

    let store = HolonStore::new(&storage);
    for (bad, kind) in [
        (
            likes(&fan, &b, "not the saved key"),
            HolonErrorKind::CommitFailure,
        ),
        (
            likes(&fan, &a, "not the batch's key"),
            HolonErrorKind::CommitFailure,
        ),
        (
            likes(&a, &b, &"k".repeat(257)),
            HolonErrorKind::PvlViolation,
        ),
    ] {
        let batch = [likes(&fan, &a, "a"), bad];
        assert_eq!(store.check_links(&batch).unwrap_err().kind(), kind);
        assert_eq!(store.put_links(&batch).unwrap_err().kind(), kind);
    }
    assert_eq!(storage.actions_written(), before);
}

#[test]
fn a_link_removed_in_a_call_can_be_put_back_in_it() {
    let storage = MemoryStorage::new();
    let store = HolonStore::new(&storage);
    let [fan, a] = ["fan", "a"].map(|key| store.publish_root(keyed(key)).unwrap().saved_id);
    let link = [likes(&fan, &a, "a")];

    assert_eq!(store.put_links(&link), Ok(1));
    assert_eq!(
        store.remove_links(&fan, &"Knows".to_relationship_name(), &a),
        Ok(0)
    );
    assert_eq!(
        store.remove_links(&fan, &link[0].relationship_name, &a),
        Ok(1)
    );
    assert_eq!(liked_by(&store, &fan), []);
    assert_eq!(store.put_links(&link), Ok(1));
    assert_eq!(liked_by(&store, &fan), [a]);
}

#[test]
fn a_link_that_two_agents_wrote_reads_as_one_and_goes_as_one() {
    let storage = MemoryStorage::new();
    let [fan, a] = ["fan", "a"].map(|key| root(&storage, key));
    let link = [likes(&fan, &a, "a")];
    let agents = [HolonStore::new(&storage), HolonStore::new(&storage)];
    agents
        .iter()
        .for_each(|agent| agent.check_links(&link).unwrap());
    let outcomes = agents.map(|agent| agent.put_link(&link[0]).unwrap());
    let [PutOutcome::Inserted(older), PutOutcome::Inserted(_)] = outcomes else {
        panic!("each agent should have written the link: {outcomes:?}");
    };

    let other_storage = storage.snapshot();
    let store = HolonStore::new(&other_storage);
    assert_eq!(
        store.remove_links(&fan, &link[0].relationship_name, &a),
        Ok(2)
    );
    assert_eq!(liked_by(&store, &fan), []);

    let store = HolonStore::new(&storage);
    assert_eq!(liked_by(&store, &fan), [a]);
    assert_eq!(store.delete_link(&older), Ok(DeleteOutcome::Deleted));
    assert_eq!(liked_by(&store, &fan), []);
}
