//! Each sabotaged guest is caught by a case that the honest guest passes.

use std::collections::BTreeSet;

use dance_test::prelude::*;

use crate::sabotage::catalogue;
use crate::support::*;

/// Each case, with the guests that it must catch.
macro_rules! catches {
    ($($case:ident: [$($guest:literal),+ $(,)?],)*) => {
        const CAUGHT: &[&str] = &[$($($guest),+),*];

        mod catches {$(
            #[test]
            fn $case() {
                let causes = super::causes(super::$case, &[$($guest),+]);
                insta::assert_snapshot!(causes);
            }
        )*}
    };
}

catches! {
    properties_are_saved: [
        "a root loses a property",
        "a root gains a property",
        "text is saved in capitals",
        "integers are saved as text",
        "a root is saved twice",
        "a root is not listed",
        "a commit returns too few holons",
        "a commit returns too many holons",
        "a commit miscounts its attempts",
        "a commit leaves its holons staged",
        "get-all misses the newest holon",
        "get-all lists a holon twice",
    ],
    links_are_saved: [
        "a link is lost both ways",
        "an inverse is lost",
        "a saved holon loses its descriptor",
        "a type does not list its instances",
        "a link is doubled",
        "a spurious link is written",
        "a link points at its source",
        "a link carries the wrong key",
        "every relationship allows duplicates",
    ],
    citations_keep_their_order: [
        "links are read newest first",
        "a query misses a member",
        "a query also returns its source",
        "no relationship is definitional",
    ],
    a_link_is_removed: [
        "a removal does nothing",
        "a removal leaves the inverse",
        "a removal empties the relationship",
        "a change of links alone makes a version",
    ],
    an_edit_makes_a_version: [
        "a new version keeps its root's content",
        "a new version is saved as a root",
        "a new version has no Predecessor",
        "an old version has no Successor",
        "a new version's key is not indexed",
        "an old version stays a head",
        "a version is read without its lineage",
    ],
    a_lineage_is_deleted: [
        "a delete leaves the holon readable",
        "a delete ends one version only",
        "a second delete succeeds",
        "a refused delete writes a holon",
    ],
    a_shared_key_is_ambiguous: [
        "a key is not indexed",
        "an ambiguous key finds the newest",
        "a failed lookup gives the wrong error",
    ],
    only_changes_are_saved: [
        "a commit saves abandoned holons",
        "an untouched update makes a version",
    ],
    an_undescribed_holon_cannot_link: [
        "a commit always says Complete",
        "a commit is Incomplete for another cause",
    ],
    an_invalid_ship_is_rejected: [
        "a type has no defaults",
        "a rejection loses its findings",
        "a finding names the wrong rule",
        "a rejected commit writes a holon",
    ],
    books_are_loaded: ["a load skips its last record", "a load miscounts its links"],
}

fn causes(case: fn(&Dance), guests: &[&str]) -> String {
    play_on(&honest(), case).assert_passed();
    let cause_of = |name: &&str| {
        let guest = catalogue().into_iter().find(|it| it.name == *name).unwrap();
        let report = play_on(&(guest.apply)(honest()), case);
        assert_eq!(report.verdict(), Verdict::Failed, "not caught: {name}");
        format!("# {name}\n{}", cause(&report))
    };
    Vec::from_iter(guests.iter().map(cause_of)).join("\n\n")
}

#[test]
fn every_sabotage_has_a_case() {
    let names = Vec::from_iter(catalogue().iter().map(|it| it.name));
    assert_eq!(BTreeSet::from_iter(&names), BTreeSet::from_iter(CAUGHT));
    assert_eq!(names.len(), CAUGHT.len());
}

fn properties_are_saved(d: &Dance) {
    d.stage("Notes").with("Pages", 66).with("Title", "Notes");
    d.commit();
    d.expect_saved();
}

fn links_are_saved(d: &Dance) {
    let ada = person(d, "Ada");
    book(d, "Notes").relate("AuthoredBy", [&ada, &ada]);
    d.commit();
    d.expect_saved();
}

fn citations_keep_their_order(d: &Dance) {
    let cited = [book(d, "First"), book(d, "Second")];
    let notes = book(d, "Notes").relate("Cites", &cited);
    save(d);
    d.query(&notes, "Cites");
    d.update(&notes).unrelate("Cites", &cited);
}

fn a_link_is_removed(d: &Dance) {
    let (old, new) = (publisher(d, "Old"), publisher(d, "New"));
    let notes = book(d, "Notes").relate("PublishedBy", [&old, &new]);
    save(d);
    d.update(&notes).unrelate("PublishedBy", [&old]);
    d.commit();
    d.expect_saved();
}

fn an_edit_makes_a_version(d: &Dance) {
    let notes = book(d, "Notes").with("Title", "Sketch");
    save(d);
    d.update(&notes).with("Title", "Notes");
    d.commit();
    d.expect_saved();
    d.lookup("Notes");
}

fn a_lineage_is_deleted(d: &Dance) {
    let notes = book(d, "Notes");
    save(d);
    d.update(&notes).with("Title", "Notes");
    save(d);
    d.delete(&notes);
    d.delete(&notes).fails_with(HolonErrorKind::HolonNotFound);
}

fn a_shared_key_is_ambiguous(d: &Dance) {
    d.stage("Twin");
    d.stage("Twin");
    d.commit();
    d.lookup("Twin").fails_with(HolonErrorKind::DuplicateError);
}

fn only_changes_are_saved(d: &Dance) {
    let notes = book(d, "Notes");
    save(d);
    d.update(&notes);
    d.abandon(d.stage("Draft"));
    d.commit();
}

fn an_undescribed_holon_cannot_link(d: &Dance) {
    let notes = d.stage("Notes").relate("AuthoredBy", [d.stage("Ada")]);
    d.commit()
        .cannot_link(&notes, HolonErrorKind::MissingDescribedBy);
}

fn an_invalid_ship_is_rejected(d: &Dance) {
    let beagle = ship(d, "Beagle");
    d.commit().rejects(&beagle, Rule::RequiredPropertyPresence);
}

fn books_are_loaded(d: &Dance) {
    d.load_json("books.json", books_file(&["First", "Second"]));
}
