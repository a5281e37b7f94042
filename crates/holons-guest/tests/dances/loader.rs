//! Loading flat records.

use holons_guest::{MAX_HOLONS_PER_DANCE, dance_adapter};
use holons_model::HolonErrorKind::*;
use holons_model::*;

use crate::space::{Space, files, package, record, with};
use crate::watched::Watched;

fn person(key: &str) -> LoadRecord {
    record(key, "Person.HolonType", &[])
}

fn book(key: &str, authors: &[&str]) -> LoadRecord {
    record(key, "Book.HolonType", &[("AuthoredBy", authors)])
}

/// Loads what must end in `status`, having changed neither the space nor the Nursery.
#[track_caller]
fn refused(space: &mut Space, status: &str, set: LoadSet) -> Vec<LoadError> {
    let before = (
        space.storage.actions_written(),
        space.session.staged_holons.clone(),
    );
    let response = space.load(set);
    assert_eq!(
        (response.status(), response.count("HolonsCommitted")),
        (status.into(), 0)
    );
    assert_eq!(
        (
            space.storage.actions_written(),
            space.session.staged_holons.clone()
        ),
        before
    );
    response.errors()
}

fn kinds_and_keys(errors: &[LoadError]) -> Vec<(HolonErrorKind, &str)> {
    errors
        .iter()
        .map(|it| (it.kind, it.key.as_deref().unwrap()))
        .collect()
}

#[test]
fn the_bundled_core_describes_itself_and_carries_the_test_schemas() {
    let mut space = Space::bare();
    for folder in [
        "happ/older-core-schema",
        "tests/sweetests/schemas/rules",
        "tests/sweetests/schemas/library",
    ] {
        let set = package(folder);
        let records = || set.bundles.iter().flat_map(|it| &it.records);
        let edges = records()
            .flat_map(|it| &it.relationships)
            .flat_map(|it| &it.targets);
        let expected = (records().count() as i64, edges.count() as i64);
        assert_eq!(space.provide(set), expected);
    }
    let book = space.find("Book.HolonType").unwrap().property_map;
    assert_eq!(book["IsAbstractType"], false.to_base_value());
}

#[test]
fn keys_resolve_across_files_and_then_among_saved_heads() {
    let mut space = Space::new();
    space.provide(files([vec![person("Ada")]]));
    let mut notes = book("Notes", &["Bo", "Ada", "Bo"]);
    notes.relationships.extend(book("", &["Ada"]).relationships);
    let response = space.load(files([vec![notes], vec![person("Bo")], vec![]]));
    let counts = [
        "HolonsStaged",
        "HolonsCommitted",
        "LinksCreated",
        "ErrorCount",
        "TotalBundles",
        "TotalLoaderHolons",
    ];
    assert_eq!(counts.map(|it| response.count(it)), [2, 2, 4, 0, 3, 2]);
    assert_eq!(space.related("Notes", "AuthoredBy"), ["Bo", "Ada"]);
    assert_eq!(space.related("Ada", "AuthorOf"), ["Notes"]);
}

#[test]
fn a_default_fills_only_a_required_property_that_is_unset() {
    let mut space = Space::new();
    let ship = |key| with(record(key, "Ship.HolonType", &[]), "CallSign", "ABC");
    space.provide(files([vec![
        ship("Argo"),
        with(ship("Wreck"), "Seaworthy", false),
    ]]));
    for (key, seaworthy) in [("Argo", true), ("Wreck", false)] {
        let properties = space.find(key).unwrap().property_map;
        assert_eq!(
            (properties["Seaworthy"].as_bool(), properties.len()),
            (Some(seaworthy), 3)
        );
    }
}

#[test]
fn a_load_also_commits_what_the_author_had_staged_unless_it_is_empty() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada");
    assert_eq!(refused(&mut space, "Skipped", files([vec![]])), []);
    assert_eq!(
        space
            .load(files([vec![person("Bo")]]))
            .count("HolonsCommitted"),
        2
    );
    assert_eq!(
        space
            .load(files([vec![person("Cy")]]))
            .count("HolonsCommitted"),
        1
    );
    assert_eq!(space.commit().status(), "Complete");
    assert_eq!(
        space.related("Person.HolonType", "Instances"),
        ["Ada", "Bo", "Cy"]
    );
}

#[test]
fn every_key_error_is_reported_before_any_edge_is_looked_at() {
    let repeat = LoadRecord {
        offset: Some(40),
        ..person("Ada")
    };
    let second = vec![
        repeat,
        person(" "),
        person("Book.HolonType"),
        with(person("Bo"), "Key", "Cy"),
    ];
    let set = files([vec![person("Ada"), book("Notes", &["Nobody"])], second]);
    let errors = refused(&mut Space::new(), "Skipped", set);
    assert_eq!(
        kinds_and_keys(&errors),
        [
            (DuplicateError, "Ada"),
            (EmptyField, " "),
            (DuplicateError, "Book.HolonType"),
            (InvalidParameter, "Bo")
        ]
    );
    assert_eq!(
        errors[0].to_string(),
        "1.json: duplicate: the key Ada is already used in 0.json"
    );
    assert_eq!(errors[0].offset, Some(40));
}

#[test]
fn every_edge_error_is_reported_at_once() {
    let mut space = Space::new();
    space.stage("Twin");
    space.stage("twin").with("Key", "Twin");
    space.save();
    let records = vec![
        book("Lost", &["Nobody"]),
        book("Vague", &["Twin"]),
        book("Empty", &[]),
        LoadRecord {
            key: "Untyped".into(),
            ..LoadRecord::default()
        },
        record(
            "Both",
            "Book.HolonType",
            &[("DescribedBy", &["Person.HolonType"])],
        ),
        record(
            "Hybrid",
            "Book.HolonType",
            &[("Extends", &["Lost", "Vague"])],
        ),
    ];
    let errors = refused(&mut space, "Skipped", files([records]));
    let expected = [
        (HolonNotFound, "Lost"),
        (DuplicateError, "Vague"),
        (InvalidRelationship, "Empty"),
        (MissingDescribedBy, "Untyped"),
        (InvalidRelationship, "Both"),
        (InvalidRelationship, "Hybrid"),
    ];
    assert_eq!(kinds_and_keys(&errors), expected);
    assert_eq!(errors[0].unresolved_key.as_deref(), Some("Nobody"));
}

#[test]
fn a_record_that_integrity_would_refuse_stops_the_whole_load() {
    let mut space = Space::new();
    let (fits, long) = ("k".repeat(256), "k".repeat(257));
    let huge = with(person("Huge"), "Name", "x".repeat(16_385));
    let errors = refused(
        &mut space,
        "Skipped",
        files([vec![person(&fits), huge, person(&long)]]),
    );
    assert_eq!(
        kinds_and_keys(&errors),
        [(PvlViolation, "Huge"), (PvlViolation, &long)]
    );
    space.provide(files([vec![person(&fits)]]));
}

#[test]
fn findings_come_back_as_errors_with_their_key_and_file() {
    let mut space = Space::new();
    space.ship("Mine").without("CallSign");
    let inverse = record("Ada", "Person.HolonType", &[("AuthorOf", &["Notes"])]);
    let errors = refused(
        &mut space,
        "Rejected",
        files([vec![book("Notes", &["Ada"])], vec![inverse]]),
    );
    assert_eq!(
        kinds_and_keys(&errors),
        [(ValidationError, "Mine"), (ValidationError, "Ada")]
    );
    assert_eq!(
        (&errors[0].filename, errors[1].filename.as_deref()),
        (&None, Some("1.json"))
    );
}

#[test]
fn a_thousand_errors_are_listed_and_all_are_counted() {
    let response = Space::new().load(files([vec![person("Ada"); 1002]]));
    assert_eq!(
        (
            response.members("HasLoadError").len(),
            response.count("ErrorCount")
        ),
        (1000, 1001)
    );
}

#[test]
fn a_load_too_large_for_one_call_says_so_before_it_writes() {
    let attempt = |space: &Space, set: LoadSet, capacity| {
        let storage = space.storage.snapshot();
        let request =
            DanceRequest::standalone(DanceRequest::LOAD_HOLONS, RequestBody::LoadSet(set));
        let watched = Watched {
            capacity,
            ..Watched::new(&storage)
        };
        let error = dance_adapter(&watched, space.envelope(request))
            .response
            .error;
        (
            error.map(|it| it.kind()),
            storage.actions_written() - space.storage.actions_written(),
        )
    };
    let two = || files([vec![person("Ada"), person("Bo")]]);
    assert_eq!(attempt(&Space::new(), two(), 10), (None, 10));
    assert_eq!(attempt(&Space::new(), two(), 9), (Some(LimitExceeded), 0));
    assert_eq!(attempt(&Space::bare(), two(), 9), (Some(LimitExceeded), 0));
    let too_many = files([vec![LoadRecord::default(); MAX_HOLONS_PER_DANCE + 1]]);
    assert_eq!(
        attempt(&Space::bare(), too_many, usize::MAX),
        (Some(LimitExceeded), 0)
    );

    let mut with_staged = Space::new();
    with_staged.stage_a("Person", "Cy");
    assert_eq!(attempt(&with_staged, two(), 14), (Some(LimitExceeded), 0));
}
