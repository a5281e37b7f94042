//! Staging, committing, abandoning, cloning and deleting.

use dance_test::prelude::HolonErrorKind::*;
use dance_test::prelude::*;

use super::{Case, book, person};

pub fn a_holon_is_saved() -> Case {
    Dance::plan("a holon is saved", |d| {
        d.allow(Slip::Untyped);
        let notes = d.stage("Notes").with("Title", "Notes on the Engine");
        d.commit();
        d.expect(&notes).has("Title", "Notes on the Engine");
    })
}

pub fn properties_change_in_each_phase() -> Case {
    Dance::plan("properties change in each phase", |d| {
        d.allow(Slip::Untyped);
        let draft = d.transient("Notes").with("Pages", 66).with("Signed", true);
        draft.with("working title", "Sketch").without("Signed");
        let notes = d.stage_from(&draft).without("WorkingTitle");
        notes.with("Pages", 67).with("Seal", MapBytes(vec![0, 255]));
        d.expect(&draft)
            .has("Pages", 66)
            .has("WorkingTitle", "Sketch");
        d.commit();
        d.expect(&notes).has("Pages", 67).lacks("Signed");
        d.expect_saved();
    })
}

pub fn a_commit_closes_the_transaction() -> Case {
    Dance::plan("a commit closes the transaction", |d| {
        d.allow(Slip::Untyped);
        d.stage("Notes");
        d.commit();
        d.expect_count(2);
        d.transient("Letters")
            .fails_with(TransactionAlreadyCommitted);
        d.commit().fails_with(TransactionAlreadyCommitted);

        d.begin();
        d.stage("Letters");
        d.commit();
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn an_uncommitted_transaction_saves_nothing() -> Case {
    Dance::plan("an uncommitted transaction saves nothing", |d| {
        d.allow(Slip::Uncommitted);
        d.allow(Slip::Untyped);
        d.stage("Forgotten");
        d.begin();
        let kept = d.stage("Kept");
        d.commit();
        d.expect_count(2);
        d.expect(&kept).listed();
        d.expect("Forgotten").gone();
    })
}

pub fn each_phase_refuses_what_it_cannot_do() -> Case {
    Dance::plan("each phase refuses what it cannot do", |d| {
        d.allow(Slip::Untyped);
        let (draft, notes) = (d.transient("Draft"), d.stage("Notes"));
        d.abandon(&draft).fails_with(InvalidHolonReference);
        d.stage_from(&notes).fails_with(InvalidHolonReference);
        d.update(&notes).fails_with(InvalidHolonReference);
        notes
            .relate("Cites", [&draft])
            .fails_with(InvalidRelationship);
        d.commit();

        d.begin();
        notes.with("Title", "Too late").fails_with(NotAccessible);
        d.abandon(&notes).fails_with(NotAccessible);
        d.expect_saved();
    })
}

pub fn a_holon_is_deleted_once() -> Case {
    Dance::plan("a holon is deleted once", |d| {
        d.allow(Slip::Untyped);
        let (notes, letters) = (d.stage("Notes"), d.stage("Letters"));
        d.commit();
        d.expect_count(3);

        d.begin();
        d.delete(&notes);
        d.delete(&notes).fails_with(HolonNotFound);
        d.expect(&notes).gone();
        d.expect(&letters).listed();
        d.expect_count(2);
        d.expect_saved();
    })
}

pub fn a_deleted_key_is_free_again() -> Case {
    Dance::plan("a deleted key is free again", |d| {
        let first = book(d, "Notes");
        d.commit();

        d.begin();
        d.delete(&first);
        d.lookup("Notes").fails_with(HolonNotFound);
        let second = book(d, "Notes");
        d.commit();
        d.expect("Notes").is(&second);
        d.expect_count(2);
    })
}

pub fn a_clone_has_links_of_its_own() -> Case {
    Dance::plan("a clone has links of its own", |d| {
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        book(d, "Letters").relate("Cites", [&notes]);
        d.commit();

        d.begin();
        let copy = d.clone_as(&notes, "Copy");
        d.commit().saves(&copy, ExpectedDisposition::NewRoot);
        d.expect(&copy)
            .unrelated("CitedBy")
            .unrelated("Predecessor");
        d.expect(&ada).related("AuthorOf", [&notes, &copy]);
        d.expect_saved();
    })
}

pub fn keyless_holons_stay_apart() -> Case {
    Dance::plan("keyless holons stay apart", |d| {
        let first = d.stage_keyless().described_by("Person.HolonType");
        let twin = d.stage_keyless().described_by("Person.HolonType");
        let notes = book(d, "Notes").relate("AuthoredBy", [&first, &twin]);
        d.commit();
        d.expect(&first).lacks("Key").is_not(&twin);
        d.expect(&notes).related("AuthoredBy", [&first, &twin]);

        d.begin();
        d.delete(&first);
        d.expect(&notes).related("AuthoredBy", [&twin]);
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn a_lookup_matches_one_whole_key() -> Case {
    Dance::plan("a lookup matches one whole key", |d| {
        d.allow(Slip::CannotFail);
        d.allow(Slip::Untyped);
        let (short, long) = (d.stage("a"), d.stage("a__b"));
        let accented = d.stage("Brontë 📚");
        d.stage("Twin").with("Born", 1);
        d.stage("Twin").with("Born", 2);
        d.commit();

        d.begin();
        d.expect(d.lookup("a")).is(&short);
        d.expect(d.lookup("a__b")).is(&long);
        d.expect(d.lookup("Brontë 📚")).is(&accented);
        d.lookup("A").fails_with(HolonNotFound);
        d.lookup("Twin").fails_with(DuplicateError);
    })
}

pub fn an_incomplete_commit_is_finished_later() -> Case {
    Dance::plan("an incomplete commit is finished later", |d| {
        d.allow(Slip::NoEffect);
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        let tome = book(d, "Tome").with("Title", "long ".repeat(20_000));
        d.commit().cannot_save(&tome, PvlViolation);
        d.expect_count(3);

        d.abandon(&tome);
        d.commit();
        d.expect(&notes).listed().links_to("AuthoredBy", &ada);
        d.expect(&ada).related("AuthorOf", [&notes]);
        d.expect_count(3);
        d.expect_saved();
    })
}
