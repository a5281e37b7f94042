//! Committing updates: untouched, graph-only, and new versions.

use holons_guest::HolonStore;
use holons_model::HolonErrorKind::*;
use holons_model::HolonReferenceWire::Smart;
use holons_model::StagedState::*;
use holons_model::{HolonReferenceWire, SmartLink};

use crate::commit::error_kinds;
use crate::space::{Space, name, staged};

fn library() -> Space {
    let mut space = Space::new();
    space.stage_a("Publisher", "North");
    space.stage_a("Publisher", "South");
    space.stage_a("Publisher", "West");
    space
        .stage_a("Book", "Notes")
        .relate("PublishedBy", &["North", "South"]);
    space.save();
    space
}

fn targets(space: &mut Space, from: HolonReferenceWire, along: &str) -> Vec<HolonReferenceWire> {
    space
        .hop(from, along)
        .unwrap()
        .into_iter()
        .map(|it| it.reference)
        .collect()
}

#[test]
fn an_untouched_update_writes_nothing_and_stands_for_its_source() {
    let mut space = library();
    space.update("west", "West", ForUpdate, &[]);
    space
        .stage_a("Book", "Sequel")
        .relate("PublishedBy", &["west", "West"]);
    let response = space.commit();
    assert_eq!(response.members("SavedHolons"), [Smart(space.id("Sequel"))]);
    assert_eq!(space.entry("west").staged_state, ForUpdate);
    assert_eq!(space.related("West", "Publishes"), ["Sequel"]);
}

#[test]
fn a_graph_only_update_keeps_its_id_and_writes_only_the_difference() {
    let mut space = library();
    let id = space.id("Notes");
    space
        .update("notes", "Notes", ForUpdateGraphOnly, &["PublishedBy"])
        .relate("PublishedBy", &["South", "West"]);
    let before = space.storage.actions_written();
    for saved in [vec![Smart(id.clone())], vec![]] {
        assert_eq!(space.commit().members("SavedHolons"), saved);
        assert_eq!(space.storage.actions_written() - before, 4);
    }
    assert_eq!(space.entry("notes").staged_state, Committed(id));
    assert_eq!(space.related("Notes", "PublishedBy"), ["South", "West"]);
    assert!(space.related("North", "Publishes").is_empty());
    assert_eq!(space.related("West", "Publishes"), ["Notes"]);
}

#[test]
fn a_conflicting_link_stops_every_change_of_its_source() {
    let mut space = library();
    space
        .update("notes", "Notes", ForUpdateGraphOnly, &["PublishedBy"])
        .relate("PublishedBy", &["West"]);
    let (notes, west) = (space.id("Notes"), space.id("West"));
    let planted = SmartLink::new(notes, name("PublishedBy"), west, Some(&"Wrong".into()));
    HolonStore::new(&space.storage).put_link(&planted).unwrap();
    let before = space.storage.actions_written();
    assert_eq!(space.commit().status(), "Incomplete");
    assert_eq!(error_kinds(&mut space, "notes"), [CommitFailure]);
    assert_eq!(space.storage.actions_written(), before);
}

#[test]
fn a_new_version_follows_its_source_and_names_the_root() {
    let mut space = library();
    let mut versions = vec![space.id("Notes")];
    for title in ["Second", "Third"] {
        space
            .update("notes", "Notes", ForUpdateNewVersion, &["PublishedBy"])
            .with("Title", title);
        space.save();
        versions.push(space.id("Notes"));
    }
    assert_eq!(
        space.find("Notes").unwrap().original_id.as_ref(),
        Some(&versions[0])
    );
    let [first, second, third] = [0, 1, 2].map(|it| Smart(versions[it].clone()));
    assert_eq!(targets(&mut space, second.clone(), "Predecessor"), [first]);
    assert_eq!(targets(&mut space, second, "Successor"), [third]);
    assert_eq!(space.related("Notes", "PublishedBy"), ["North", "South"]);
}

#[test]
fn an_undescribed_new_version_is_saved_without_its_predecessor() {
    let mut space = Space::new();
    space.stage("Plain");
    space.save();
    space
        .update("next", "Plain", ForUpdateNewVersion, &[])
        .with("Size", 2);
    assert_eq!(space.commit().status(), "Incomplete");
    assert_eq!(error_kinds(&mut space, "next"), [MissingDescribedBy]);
    assert!(space.find("Plain").unwrap().original_id.is_some());
}

#[test]
fn an_update_of_a_deleted_lineage_fails_and_stays_live() {
    for state in [ForUpdateGraphOnly, ForUpdateNewVersion] {
        let mut space = library();
        space
            .update("notes", "Notes", state.clone(), &[])
            .relate("PublishedBy", &["West"]);
        let notes = space.id("Notes");
        space.delete(notes).unwrap();
        let response = space.commit();
        assert_eq!(response.status(), "Incomplete");
        assert_eq!(response.members("AbandonedHolons"), [staged("notes")]);
        assert_eq!(error_kinds(&mut space, "notes"), [HolonNotFound]);
        assert_eq!(space.entry("notes").staged_state, state);
    }
}

#[test]
fn a_member_deleted_since_staging_is_left_out() {
    let mut space = library();
    space.update("notes", "Notes", ForUpdateNewVersion, &["PublishedBy"]);
    let north = space.id("North");
    space.delete(north).unwrap();
    space.save();
    assert_eq!(space.related("Notes", "PublishedBy"), ["South"]);
}
