//! Order, the bounds of inverses and `DeletionSemantic`: what they write, read and say. What a
//! client sees of them is in the cases beside the theatre schema.

use holons_guest::dance_adapter;
use holons_model::StagedState::{ForUpdateGraphOnly, ForUpdateNewVersion};
use holons_model::{
    DanceRequest, DanceType, HolonError, HolonErrorKind, LoadSet, RequestBody, ToBaseValue,
    ToPropertyName,
};

use crate::space::{Space, files, package, record};
use crate::watched::Watched;

fn schema() -> LoadSet {
    package("crates/dance-test/tests/exploration/theatre")
}

/// Lear runs Storm, which casts Ann, and tours three halls.
fn theatre_with(schema: LoadSet) -> Space {
    let mut space = Space::new();
    space.provide(schema);
    for hall in ["Bath", "Hull", "York"] {
        space.stage_a("Hall", hall);
    }
    space.stage_a("Actor", "Ann");
    space.stage_a("Scene", "Storm").relate("Casts", &["Ann"]);
    space
        .stage_a("Show", "Lear")
        .relate("Runs", &["Storm"])
        .relate("Tours", &["Bath", "Hull", "York"]);
    space.save();
    space
}

fn theatre() -> Space {
    theatre_with(schema())
}

/// The theatre, with one property of one relationship changed.
fn theatre_where(relationship: &str, property: &str, value: impl ToBaseValue) -> Space {
    let mut schema = schema();
    let mut records = schema.bundles.iter_mut().flat_map(|it| &mut it.records);
    let record = records
        .find(|it| it.key.contains(&format!("[{relationship}]")))
        .unwrap();
    record
        .properties
        .insert(property.to_property_name(), value.to_base_value());
    theatre_with(schema)
}

/// Saves the tour in this order, and counts the actions.
fn reroute(space: &mut Space, halls: &[&str]) -> usize {
    let before = space.storage.actions_written();
    space
        .update("lear", "Lear", ForUpdateGraphOnly, &["Tours"])
        .relate("Tours", halls);
    space.save();
    space.storage.actions_written() - before
}

fn messages(space: &mut Space, id: &str) -> Vec<String> {
    space.commit();
    space
        .entry(id)
        .findings
        .iter()
        .map(|it| it.message.clone())
        .collect()
}

/// The error, and how many reads it took, of a delete where one call writes so many actions.
fn watched_delete(space: &mut Space, key: &str, capacity: usize) -> (Option<HolonError>, usize) {
    let delete = DanceType::DeleteMethod(space.id(key));
    let request = DanceRequest::new(DanceRequest::DELETE_HOLON, delete, RequestBody::None);
    let watched = Watched {
        capacity,
        ..Watched::new(&space.storage)
    };
    let reply = dance_adapter(&watched, space.envelope(request));
    (reply.response.error, watched.reads.take().len())
}

#[track_caller]
fn refused_delete(space: &mut Space, key: &str, capacity: usize) -> HolonError {
    let before = space.storage.actions_written();
    let error = watched_delete(space, key, capacity).0.unwrap();
    assert_eq!(space.storage.actions_written(), before);
    error
}

#[test]
fn a_reorder_rewrites_only_the_links_that_move() {
    let mut space = theatre();
    let out_and_in_both_ways = 4;
    assert_eq!(reroute(&mut space, &["Bath", "Hull", "York"]), 0);
    assert_eq!(
        reroute(&mut space, &["Hull", "York", "Bath"]),
        out_and_in_both_ways
    );
    assert_eq!(space.related("Lear", "Tours"), ["Hull", "York", "Bath"]);
    assert_eq!(space.related("Bath", "HostOf"), ["Lear"]);
}

#[test]
fn a_reorder_of_what_has_no_order_writes_nothing() {
    let mut space = theatre_where("Tours", "IsOrdered", false);
    assert_eq!(reroute(&mut space, &["York", "Hull", "Bath"]), 0);
}

#[test]
fn a_finding_about_an_inverse_minimum_names_both_directions() {
    let mut space = theatre();
    space.stage_a("Scene", "Heath");
    assert_eq!(
        messages(&mut space, "Heath"),
        ["Heath has 0 in SceneOf, the inverse of Runs; the least allowed is 1"]
    );
    space
        .update("lear", "Lear", ForUpdateNewVersion, &["Runs"])
        .relate("Runs", &["Heath"]);
    assert_eq!(
        messages(&mut space, "lear"),
        [
            "Lear no longer has Storm in Runs, which leaves Storm 0 in SceneOf; the least allowed is 1"
        ]
    );
}

#[test]
fn a_load_is_held_to_an_inverse_minimum() {
    let mut space = theatre();
    let scene = || record("Heath", "Scene.HolonType", &[]);
    assert_eq!(space.load(files([vec![scene()]])).status(), "Rejected");
    let show = record("Faust", "Show.HolonType", &[("Runs", &["Heath"])]);
    assert_eq!(
        space.load(files([vec![scene(), show]])).status(),
        "Complete"
    );
}

#[test]
fn a_blocked_delete_writes_nothing_and_says_what_blocks_it() {
    let mut space = theatre();
    space.stage_a("Actor", "Bo").relate("Brings", &["Ann"]);
    space.save();
    let cause = "has Storm in CastIn, whose DeletionSemantic is Block";
    for (key, who) in [("Ann", "it"), ("Bo", "that would delete Ann, which")] {
        assert_eq!(
            refused_delete(&mut space, key, usize::MAX),
            HolonError::DeletionNotAllowed(format!("{key} cannot be deleted: {who} {cause}"))
        );
    }
}

#[test]
fn a_cascade_that_one_call_cannot_write_deletes_nothing() {
    let mut space = theatre();
    assert_eq!(
        refused_delete(&mut space, "Lear", 3).kind(),
        HolonErrorKind::LimitExceeded
    );
    assert_eq!(watched_delete(&mut space, "Lear", 4).0, None);
    assert_eq!(
        space.find("Storm").unwrap_err().kind(),
        HolonErrorKind::HolonNotFound
    );
}

#[test]
fn a_misspelt_semantic_is_not_taken_for_allow() {
    let mut space = theatre_where("Runs", "DeletionSemantic", "Blok");
    let error = refused_delete(&mut space, "Lear", usize::MAX);
    assert!(
        error.to_string().contains("\"Blok\", and not Allow"),
        "{error}"
    );
}

#[test]
fn deleting_a_holon_without_links_reads_only_whether_its_type_forbids_that() {
    let mut space = theatre();
    space.stage_a("Actor", "Bo");
    space.save();
    let (node_and_two_indexes, versions_and_links) = (3, 2);
    let link_to_its_type_and_three_types_with_their_parents = 1 + 3 * 2;
    assert_eq!(
        watched_delete(&mut space, "Bo", usize::MAX),
        (
            None,
            node_and_two_indexes
                + versions_and_links
                + link_to_its_type_and_three_types_with_their_parents
        )
    );
}
