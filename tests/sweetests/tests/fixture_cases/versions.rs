//! Updates: which make a version, and what a lineage looks like afterwards.

use dance_test::prelude::ExpectedDisposition::*;
use dance_test::prelude::HolonErrorKind::*;
use dance_test::prelude::*;

use super::{Case, book, person, publisher};

pub fn only_a_definitional_change_makes_a_version() -> Case {
    Dance::plan("only a definitional change makes a version", |d| {
        let (notes, taylor) = (book(d, "Notes"), publisher(d, "Taylor"));
        d.commit().saves(&notes, NewRoot);

        d.begin();
        let printed = d.update(&notes).relate("PublishedBy", [&taylor]);
        d.commit().saves(&printed, GraphOnly);
        d.expect(&printed).is(&notes).unrelated("Successor");

        d.begin();
        let revised = d.update(&notes).with("Title", "Notes, revised");
        d.commit().saves(&revised, NewVersion);
        d.expect(&revised)
            .is_not(&notes)
            .related("Predecessor", [&notes]);
        d.expect(&notes)
            .has("Title", "Notes")
            .related("Successor", [&revised]);
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn an_untouched_update_writes_nothing() -> Case {
    Dance::plan("an untouched update writes nothing", |d| {
        let ada = person(d, "Ada");
        d.commit();

        d.begin();
        let untouched = d.update(&ada);
        let notes = book(d, "Notes").relate("AuthoredBy", [&untouched]);
        d.commit()
            .saves(&untouched, NoAction)
            .saves(&notes, NewRoot);
        d.expect(&ada)
            .unrelated("Successor")
            .related("AuthorOf", [&notes]);
        d.expect_saved();
    })
}

pub fn a_version_leaves_inverse_links_behind() -> Case {
    Dance::plan("a version leaves inverse links behind", |d| {
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();

        d.begin();
        let countess = d.update(&ada).with("Name", "Ada Lovelace");
        d.commit();
        d.expect(&countess).unrelated("AuthorOf");
        d.expect(&notes).related("AuthoredBy", [&ada]);
        d.expect_saved();
    })
}

pub fn a_lookup_follows_a_changed_key() -> Case {
    Dance::plan("a lookup follows a changed key", |d| {
        let sketch = book(d, "Sketch");
        d.commit();

        d.begin();
        let notes = d.update(&sketch).with("Key", "Notes");
        d.commit();

        d.begin();
        d.lookup("Sketch").fails_with(HolonNotFound);
        d.expect(d.lookup("Notes")).is(&notes);
    })
}

pub fn a_fork_makes_the_key_ambiguous() -> Case {
    Dance::plan("a fork makes the key ambiguous", |d| {
        d.allow(Slip::NoEffect);
        let notes = book(d, "Notes");
        d.commit();

        d.begin();
        let english = d.update(&notes).with("Title", "Notes");
        let french = d.update(&notes).with("Title", "Notions");
        d.commit();
        d.expect(&notes).related("Successor", [&english, &french]);

        d.begin();
        d.lookup("Notes").fails_with(MultipleLineageHeads);
        d.expect_count(2);
    })
}

pub fn a_delete_ends_the_whole_lineage() -> Case {
    Dance::plan("a delete ends the whole lineage", |d| {
        let first = book(d, "Notes");
        d.commit();
        d.begin();
        let second = d.update(&first).with("Title", "Notes, revised");
        d.commit();

        d.begin();
        d.delete(&second);
        d.expect(&first).gone();
        d.update(&first).fails_with(HolonNotFound);
        d.expect_count(1);
        d.expect_saved();
    })
}

pub fn an_update_cannot_outlive_its_lineage() -> Case {
    Dance::plan("an update cannot outlive its lineage", |d| {
        let notes = book(d, "Notes");
        d.commit();

        d.begin();
        let revised = d.update(&notes).with("Title", "Notes, revised");
        d.delete(&notes);
        d.commit().cannot_save(&revised, HolonNotFound);
        d.expect_count(1);
    })
}
