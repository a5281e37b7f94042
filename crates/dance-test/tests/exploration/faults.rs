//! Corners in which generated cases made the runtime and the model disagree.

use dance_test::prelude::*;
use dance_test::sample_schema;
use serde_json::json;

#[track_caller]
fn passes(fixture: impl FnOnce(&Dance)) {
    let case = Dance::plan("a case", |d| {
        fixture(d);
        d.expect_saved();
    });
    let bootstrap = Bootstrap::in_memory().with_package_files(sample_schema());
    play_dance_test_case(case, &bootstrap).assert_passed();
}

fn gardener(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Gardener.HolonType")
}

fn diary(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Diary.HolonType")
}

fn save(d: &Dance) {
    d.commit();
    d.begin();
}

fn one_gardener(key: &str) -> serde_json::Value {
    json!({ "holons": [{ "key": key, "type": "Gardener.HolonType" }] })
}

#[test]
fn an_open_type_cannot_write_an_inverse() {
    passes(|d| {
        let notes = d.stage("Notes").relate("MindedBy", [gardener(d, "Ada")]);
        notes.described_by("Diary.HolonType");
        d.commit()
            .rejects(&notes, Rule::RelationshipOccurrenceBinding);
    });
}

#[test]
fn a_member_with_two_types_is_rejected_and_its_source_is_not() {
    passes(|d| {
        let both = gardener(d, "Both").relate("DescribedBy", ["Diary.HolonType"]);
        gardener(d, "Ada").relate("Visits", [&both]);
        d.commit().rejects(&both, Rule::ExactlyOneDescribedBy);
    });
}

#[test]
fn an_update_of_a_deleted_lineage_claims_no_key_or_member() {
    passes(|d| {
        let notes = diary(d, "Notes");
        let ada = gardener(d, "Ada").relate("Minds", [&notes]);
        save(d);
        let late = d.update(&ada).with("Jotting", 1);
        d.delete(&ada);
        gardener(d, "Ada").relate("Minds", [&notes]);
        d.commit().cannot_save(&late, HolonErrorKind::HolonNotFound);
    });
}

#[test]
fn a_new_version_cannot_be_given_a_second_predecessor() {
    passes(|d| {
        let (ada, mary) = (gardener(d, "Ada"), gardener(d, "Mary"));
        save(d);
        let next = d
            .update(&ada)
            .with("Jotting", "new")
            .relate("Predecessor", [&mary]);
        d.commit().rejects(&next, Rule::RelationshipCardinality);
    });
}

#[test]
fn a_nul_in_a_key_fails_its_links_and_not_the_commit() {
    passes(|d| {
        let odd = gardener(d, "a\0b");
        let ada = gardener(d, "Ada").relate("Visits", [&odd]);
        d.commit().cannot_link(&ada, HolonErrorKind::PvlViolation);
    });
}

#[test]
fn a_nul_in_a_key_stops_a_load_before_it_writes() {
    passes(|d| {
        d.load_json("a.json", one_gardener("a\0b")).refuses(
            HolonErrorKind::PvlViolation,
            "a\0b",
            "a.json",
        );
    });
}

#[test]
fn a_load_counts_the_staged_holons_that_it_commits() {
    passes(|d| {
        gardener(d, "Ada");
        d.load_json("a.json", one_gardener("Mary"));
    });
}

#[test]
fn an_update_is_counted_after_a_load_has_closed_the_transaction() {
    passes(|d| {
        d.load_json("a.json", one_gardener("Mary"));
        d.update("Mary")
            .fails_with(HolonErrorKind::TransactionAlreadyCommitted);
    });
}

#[test]
fn a_query_of_a_staged_holon_hides_a_deleted_member() {
    passes(|d| {
        let mary = gardener(d, "Mary");
        save(d);
        let ada = gardener(d, "Ada").relate("Visits", [&mary]);
        d.delete(&mary);
        d.query(&ada, "Visits").returns_nothing();
    });
}

#[test]
fn an_update_is_judged_with_the_links_that_its_holon_still_lacks() {
    passes(|d| {
        let ada = gardener(d, "Ada");
        let row = d.stage("k".repeat(257)).described_by("Row.HolonType");
        let row = row.relate("PlantedBy", [&ada]);
        d.commit().cannot_link(&row, HolonErrorKind::PvlViolation);
        d.delete(&ada);
        let update = d.update(&row);
        d.commit()
            .rejects_at(&update, Rule::RelationshipCardinality, "PlantedBy");
    });
}
