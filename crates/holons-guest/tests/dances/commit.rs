//! Committing new holons: both passes, their failures, and retries.

use holons_guest::{call_zome_function, read_dance_reply};
use holons_model::HolonErrorKind::*;
use holons_model::*;

use crate::space::{Space, files, name, record, staged, unknown_id};
use crate::watched::Watched;

pub fn error_kinds(space: &mut Space, id: &str) -> Vec<HolonErrorKind> {
    space
        .entry(id)
        .errors
        .iter()
        .map(HolonError::kind)
        .collect()
}

#[test]
fn an_empty_nursery_commits_and_writes_nothing() {
    let mut space = Space::new();
    let before = space.storage.actions_written();
    let response = space.commit();
    assert_eq!(
        (response.status(), response.count("CommitsAttempted")),
        ("Complete".into(), 0)
    );
    assert_eq!(space.storage.actions_written(), before);
}

#[test]
fn links_are_written_both_ways_once_and_in_order() {
    let mut space = Space::new();
    space.stage_a("Person", "Zed");
    space.stage_a("Person", "Ada");
    space
        .stage_a("Book", "Notes")
        .relate("AuthoredBy", &["Zed", "Ada", "Zed"])
        .relate("Cites", &["Notes"]);
    let response = space.commit();
    let ids = ["Zed", "Ada", "Notes"].map(|key| space.id(key));
    assert_eq!(
        space.entry("Notes").staged_state,
        StagedState::Committed(ids[2].clone())
    );
    assert_eq!(
        response.members("SavedHolons"),
        ids.map(HolonReferenceWire::Smart)
    );
    assert_eq!(space.related("Notes", "AuthoredBy"), ["Zed", "Ada"]);
    assert_eq!(space.related("Zed", "AuthorOf"), ["Notes"]);
    assert_eq!(space.related("Notes", "CitedBy"), ["Notes"]);
    assert_eq!(
        space.related("Person.HolonType", "Instances"),
        ["Zed", "Ada"]
    );
}

#[test]
fn an_abandoned_holon_is_neither_checked_saved_nor_linked() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada").with("Undeclared", 1);
    space
        .stage_a("Book", "Notes")
        .relate("AuthoredBy", &["Ada"]);
    space.entry("Ada").staged_state = StagedState::Abandoned;
    let response = space.commit();
    assert_eq!(
        (response.status(), response.count("CommitsAttempted")),
        ("Complete".into(), 1)
    );
    assert_eq!(response.members("AbandonedHolons"), [staged("Ada")]);
    assert_eq!(space.find("Ada").unwrap_err().kind(), HolonNotFound);
    assert!(space.related("Notes", "AuthoredBy").is_empty());
}

#[test]
fn an_undescribed_holon_with_any_relationship_is_saved_without_links() {
    let mut space = Space::new();
    space.stage("Plain");
    space.stage("Linked").relate("Likes", &["Plain"]);
    space.stage("Emptied").relate("Likes", &[]);
    let response = space.commit();
    assert_eq!(
        (response.status(), response.members("SavedHolons").len()),
        ("Incomplete".into(), 3)
    );
    assert_eq!(error_kinds(&mut space, "Plain"), []);
    assert_eq!(error_kinds(&mut space, "Linked"), [MissingDescribedBy]);
    assert_eq!(error_kinds(&mut space, "Emptied"), [MissingDescribedBy]);
    assert!(space.related("Linked", "Likes").is_empty());
}

#[test]
fn a_refused_node_defers_all_links_to_a_retry_that_saves_no_node_twice() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada");
    space
        .stage_a("Person", "Huge")
        .with("Name", "x".repeat(16_385));
    space
        .stage_a("Book", "Notes")
        .relate("AuthoredBy", &["Ada", "Huge"]);
    let response = space.commit();
    assert_eq!(
        (response.status(), response.members("SavedHolons").len()),
        ("Incomplete".into(), 2)
    );
    assert_eq!(response.members("AbandonedHolons"), [staged("Huge")]);
    assert_eq!(space.entry("Huge").staged_state, StagedState::ForCreate);
    assert!(space.related("Notes", "DescribedBy").is_empty());

    space.edit("Huge").with("Name", "x".repeat(16_384));
    space
        .stage_a("Book", "Sequel")
        .relate("AuthoredBy", &["Ada"]);
    let response = space.commit();
    assert_eq!(
        (response.status(), response.members("SavedHolons").len()),
        ("Complete".into(), 2)
    );
    assert_eq!(error_kinds(&mut space, "Huge"), [PvlViolation]);
    assert_eq!(space.related("Notes", "AuthoredBy"), ["Ada", "Huge"]);
    assert_eq!(space.related("Ada", "AuthorOf"), ["Notes", "Sequel"]);

    let before = space.storage.actions_written();
    assert_eq!(space.commit().status(), "Complete");
    assert_eq!(space.storage.actions_written(), before);
}

#[test]
fn a_key_too_long_for_a_tag_costs_its_source_every_link_and_others_none() {
    let mut space = Space::new();
    space.stage_a("Person", "fits").with("Key", "k".repeat(256));
    space.stage_a("Person", "long").with("Key", "k".repeat(257));
    space
        .stage_a("Book", "Good")
        .relate("AuthoredBy", &["fits"]);
    space
        .stage_a("Book", "Bad")
        .relate("AuthoredBy", &["fits", "long"]);
    assert_eq!(space.commit().status(), "Incomplete");
    assert_eq!(error_kinds(&mut space, "Bad"), [PvlViolation]);
    assert_eq!(space.related("Book.HolonType", "Instances"), ["Good"]);
    assert_eq!(space.related(&"k".repeat(256), "AuthorOf"), ["Good"]);
}

#[test]
fn a_member_that_never_existed_refuses_the_commit_before_any_write() {
    let mut space = Space::new();
    space.stage("First");
    space.stage_a("Book", "Notes");
    let nobody = vec![HolonReferenceWire::Smart(unknown_id())];
    space
        .entry("Notes")
        .relationships
        .insert(name("AuthoredBy"), nobody);
    let before = (space.storage.actions_written(), space.session.clone());
    let error = space
        .ask(DanceRequest::COMMIT, RequestBody::None)
        .unwrap_err();
    assert_eq!(error.kind(), HolonNotFound);
    assert_eq!((space.storage.actions_written(), space.session), before);
}

#[test]
fn wherever_the_storage_fails_nothing_is_kept_and_no_success_is_reported() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada");
    space
        .stage_a("Book", "Notes")
        .relate("AuthoredBy", &["Ada"]);
    let set = files([vec![record("Bo", "Person.HolonType", &[])]]);
    let delete = DanceType::DeleteMethod(space.id("Publisher.HolonType"));
    for request in [
        DanceRequest::standalone(DanceRequest::COMMIT, RequestBody::None),
        DanceRequest::standalone(DanceRequest::LOAD_HOLONS, RequestBody::LoadSet(set)),
        DanceRequest::new(DanceRequest::DELETE_HOLON, delete, RequestBody::None),
    ] {
        let input = encode(&space.envelope(request)).unwrap();
        let undisturbed = space.storage.snapshot();
        call_zome_function(&undisturbed, "dance_adapter", &input).unwrap();
        let mut rollbacks = 0;
        for calls in 0.. {
            let storage = space.storage.snapshot();
            let reply = storage.atomically(|storage| {
                let watched = Watched::new(storage);
                watched.calls_left.set(calls);
                read_dance_reply(&call_zome_function(&watched, "dance_adapter", &input)?)
            });
            match reply {
                Ok(reply) if reply.response.error.is_none() => {
                    let entries = reply.session.unwrap().staged_holons.holons;
                    assert!(
                        entries
                            .iter()
                            .all(|it| it.errors.is_empty() && it.findings.is_empty())
                    );
                    assert_eq!(storage.actions_written(), undisturbed.actions_written());
                    break;
                }
                Ok(reply) => assert_eq!(reply.session.as_ref(), Some(&space.session)),
                Err(_) => rollbacks += 1,
            }
            assert_eq!(storage.actions_written(), space.storage.actions_written());
        }
        assert!(rollbacks > 1);
    }
}
