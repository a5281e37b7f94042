//! The `smartlink_*` zome functions. A link's identity is source, target, name and occurrence.

use dance_test::conductor_support::*;
use holons_model::*;
use sweet_stage::Zome;
use sweet_stage::holochain::prelude::ActionType;

use crate::zome_support::*;

/// Puts a link whose identity is taken, which must write nothing.
#[track_caller]
fn put_again(holons: &Zome, link: &SmartLink) -> PutOutcome {
    holons
        .attempt("smartlink_put", link)
        .assert_wrote_nothing()
        .assert_ok()
}

fn by_key(source: &LocalId, name: &str, key_match: KeyMatch) -> ExpandByKeyRequest {
    let relationship_name = name.to_relationship_name();
    ExpandByKeyRequest {
        source_id: source.clone(),
        relationship_name,
        key_match,
    }
}

fn matching(holons: &Zome, source: &LocalId, name: &str, key_match: KeyMatch) -> Vec<LocalId> {
    ids(holons
        .call("smartlink_expand_by_key", by_key(source, name, key_match))
        .unwrap())
}

fn ids(links: Vec<StoredSmartLink>) -> Vec<LocalId> {
    links.into_iter().map(|stored| stored.link_id).collect()
}

fn edited(link: &SmartLink, edit: impl FnOnce(&mut SmartLink)) -> SmartLink {
    let mut link = link.clone();
    edit(&mut link);
    link
}

fn occurrence(link: &SmartLink, fill: u8) -> SmartLink {
    edited(link, |link| {
        link.occurrence_id = Some(OccurrenceId([fill; 16]))
    })
}

/// The same link with another key, and with other properties.
fn rivals(link: &SmartLink) -> [SmartLink; 2] {
    [
        edited(link, |link| link.canonical_key = "another".into()),
        edited(link, |link| {
            link.relationship_properties = node_with("Since", 1843).property_map
        }),
    ]
}

fn ada_likes_bob(holons: &Zome) -> SmartLink {
    link(
        &publish_root(holons, "Ada"),
        "Likes",
        &publish_root(holons, "Bob"),
        "Bob",
    )
}

#[tokio::test]
async fn a_repeated_put_writes_nothing_even_with_other_cached_properties() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let link = edited(&ada_likes_bob(&holons), |link| {
        link.relationship_properties = node_with("Weight", 3).property_map;
        link.cached_target_properties = node_with("Name", "Bob").property_map;
    });

    let first = holons.attempt("smartlink_put", &link);
    let link_id =
        id_of(first.assert_wrote(&[ActionType::CreateLink]).written()[0].action_address());
    assert_eq!(
        first.assert_ok::<PutOutcome>(),
        PutOutcome::Inserted(link_id.clone())
    );

    for repeat in [
        &link,
        &edited(&link, |link| link.cached_target_properties.clear()),
    ] {
        assert_eq!(
            put_again(&holons, repeat),
            PutOutcome::AlreadyPresent(link_id.clone())
        );
    }
    assert_eq!(
        expand_all(&holons, &link.source_id),
        [StoredSmartLink { link_id, link }]
    );
}

#[tokio::test]
async fn another_key_or_other_link_properties_conflict() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let link = ada_likes_bob(&holons);
    let link_id = insert(&holons, &link);

    for rival in rivals(&link) {
        assert_eq!(
            put_again(&holons, &rival),
            PutOutcome::Conflict(link_id.clone())
        );
    }
}

#[tokio::test]
async fn expansion_filters_by_name_and_key_and_keeps_written_order() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let ada = publish_root(&holons, "Ada");
    let all = [
        ("Likes", "Bobby"),
        ("LikesBest", "Bob"),
        ("Likes", "Cy"),
        ("Likes", "Bob"),
    ]
    .map(|(name, key)| insert(&holons, &link(&ada, name, &publish_root(&holons, key), key)));
    let [bobby, _, cy, bob] = all.clone();
    let likes = ExpandRequest {
        source_id: ada.clone(),
        relationship_name: "Likes".to_relationship_name(),
    };

    assert_eq!(ids(expand_all(&holons, &ada)), all);
    assert_eq!(
        ids(holons.call("smartlink_expand", likes).unwrap()),
        [bobby.clone(), cy, bob.clone()]
    );
    let with_key = |key_match| matching(&holons, &ada, "Likes", key_match);
    assert_eq!(
        with_key(KeyMatch::StartsWith("Bob".into())),
        [bobby, bob.clone()]
    );
    assert_eq!(with_key(KeyMatch::Exact("Bob".into())), [bob]);
    assert_eq!(with_key(KeyMatch::Exact("Bo".into())), []);

    let empty_prefix = by_key(&ada, "Likes", KeyMatch::StartsWith("".into()));
    assert_refused(
        &holons.attempt("smartlink_expand_by_key", empty_prefix),
        "prefix is empty",
    );
}

#[tokio::test]
async fn a_link_is_deleted_once_and_its_siblings_remain() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let liked = ada_likes_bob(&holons);
    let doomed = insert(&holons, &liked);
    let sibling = insert(
        &holons,
        &link(&liked.source_id, "Knows", &liked.target_id, "Bob"),
    );
    let delete = |id: &LocalId, writes: &[ActionType]| -> DeleteOutcome {
        holons
            .attempt("smartlink_delete", id)
            .assert_wrote(writes)
            .assert_ok()
    };

    assert_eq!(
        delete(&doomed, &[ActionType::DeleteLink]),
        DeleteOutcome::Deleted
    );
    assert_eq!(delete(&doomed, &[]), DeleteOutcome::AlreadyAbsent);
    assert_eq!(delete(&unknown_id(), &[]), DeleteOutcome::AlreadyAbsent);

    assert_eq!(ids(expand_all(&holons, &liked.source_id)), [sibling]);
    assert_ne!(insert(&holons, &liked), doomed);
}

#[tokio::test]
async fn only_a_smartlink_can_be_deleted_as_one() {
    let backend = lease_test_conductor().await;
    let published = backend
        .holons()
        .attempt("holon_storage_persist", root_request(node("Ada")));
    assert_eq!(published.written().len(), 3);

    for node_or_index_link in published.written() {
        let id = id_of(node_or_index_link.action_address());
        assert_refused(
            &backend.holons().attempt("smartlink_delete", id),
            "Unsupported action kind",
        );
    }
}

#[tokio::test]
async fn an_empty_key_is_valid_and_matches_exactly() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let keyed = ada_likes_bob(&holons);
    let ada = &keyed.source_id;
    insert(&holons, &keyed);
    let keyless = insert(&holons, &link(ada, "Likes", ada, ""));

    assert_eq!(
        matching(&holons, ada, "Likes", KeyMatch::Exact("".into())),
        [keyless]
    );
}

#[tokio::test]
async fn occurrences_of_one_member_coexist_and_read_back() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let plain = ada_likes_bob(&holons);
    let [_, with_properties] = rivals(&occurrence(&plain, 2));

    let stored =
        [occurrence(&plain, 0), plain.clone(), with_properties].map(|link| StoredSmartLink {
            link_id: insert(&holons, &link),
            link,
        });

    assert_eq!(expand_all(&holons, &plain.source_id), stored);
    let by_key = matching(
        &holons,
        &plain.source_id,
        "Likes",
        KeyMatch::Exact("Bob".into()),
    );
    assert_eq!(by_key, ids(stored.into()));
}

#[tokio::test]
async fn within_one_occurrence_a_replay_is_present_and_a_change_conflicts() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let plain = ada_likes_bob(&holons);
    insert(&holons, &plain);
    let link = occurrence(&plain, 1);
    let link_id = insert(&holons, &link);

    assert_eq!(
        put_again(&holons, &link),
        PutOutcome::AlreadyPresent(link_id.clone())
    );
    for rival in rivals(&link) {
        assert_eq!(
            put_again(&holons, &rival),
            PutOutcome::Conflict(link_id.clone())
        );
    }
}

#[tokio::test]
async fn the_two_directions_of_an_occurrence_are_separate_links() {
    let backend = lease_test_conductor().await;
    let holons = backend.holons();
    let liked = ada_likes_bob(&holons);
    let (ada, bob) = (&liked.source_id, &liked.target_id);
    let forward = insert(&holons, &occurrence(&liked, 1));
    let other_occurrence = insert(&holons, &occurrence(&liked, 2));
    let inverse = insert(&holons, &occurrence(&link(bob, "LikedBy", ada, "Ada"), 1));
    assert_ne!(forward, inverse);

    holons
        .attempt("smartlink_delete", forward)
        .assert_wrote(&[ActionType::DeleteLink]);

    assert_eq!(ids(expand_all(&holons, ada)), [other_occurrence]);
    assert_eq!(ids(expand_all(&holons, bob)), [inverse]);
}
