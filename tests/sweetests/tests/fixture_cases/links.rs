//! Relationships, their inverses, and queries along them.

use dance_test::prelude::HolonErrorKind::*;
use dance_test::prelude::*;

use super::{Case, book, harbour, person, publisher, sailor};

pub fn a_commit_writes_every_inverse() -> Case {
    Dance::plan("a commit writes every inverse", |d| {
        let (ada, luigi) = (person(d, "Ada"), person(d, "Luigi"));
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada, &luigi]);
        let letters = book(d, "Letters").relate("AuthoredBy", [&ada]);
        d.commit();
        d.expect(&notes).related("AuthoredBy", [&ada, &luigi]);
        d.expect(&ada).related("AuthorOf", [&notes, &letters]);
        d.expect(&luigi).does_not_link_to("AuthorOf", &letters);
        d.expect(&ada).related("DescribedBy", ["Person.HolonType"]);
        d.expect("Book.HolonType")
            .related("Instances", [&notes, &letters]);
        d.expect_count(5);
        d.expect_saved();
    })
}

pub fn an_old_handle_links_to_the_saved_holon() -> Case {
    Dance::plan("an old handle links to the saved holon", |d| {
        let ada = person(d, "Ada");
        d.commit();

        d.begin();
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();
        d.expect(&ada).related("AuthorOf", [&notes]);
        d.expect_saved();
    })
}

pub fn a_staged_target_stays_in_its_transaction() -> Case {
    Dance::plan("a staged target stays in its transaction", |d| {
        let ada = person(d, "Ada");
        d.begin();
        let notes = book(d, "Notes");
        notes
            .relate("AuthoredBy", [&ada])
            .fails_with(CrossTransactionReference);
        d.commit();
        d.expect(&notes).unrelated("AuthoredBy");
        d.expect_count(2);
    })
}

pub fn abandoning_a_target_keeps_the_other() -> Case {
    Dance::plan("abandoning a target keeps the other", |d| {
        d.allow(Slip::NoEffect);
        let (ada, luigi) = (person(d, "Ada"), person(d, "Luigi"));
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada, &luigi]);
        d.abandon(&luigi);
        notes.with("Title", "Notes by the Translator");
        notes
            .relate("AuthoredBy", [&luigi])
            .fails_with(InvalidRelationship);
        d.commit();
        d.expect(&notes).related("AuthoredBy", [&ada]);
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn a_repeated_target_is_one_link() -> Case {
    Dance::plan("a repeated target is one link", |d| {
        d.allow(Slip::NoEffect);
        let taylor = publisher(d, "Taylor");
        let notes = book(d, "Notes").relate("PublishedBy", [&taylor, &taylor]);
        notes.relate("PublishedBy", [&taylor]);
        d.commit();

        d.begin();
        d.update(&notes).relate("PublishedBy", [&taylor]);
        d.commit();
        d.expect(&notes).related("PublishedBy", [&taylor]);
        d.expect(&taylor).related("Publishes", [&notes]);
    })
}

pub fn a_removed_link_goes_both_ways() -> Case {
    Dance::plan("a removed link goes both ways", |d| {
        let (taylor, murray) = (publisher(d, "Taylor"), publisher(d, "Murray"));
        let notes = book(d, "Notes").relate("PublishedBy", [&taylor, &murray]);
        d.commit();

        d.begin();
        let edit = d.update(&notes).unrelate("PublishedBy", [&taylor]);
        d.commit().saves(&edit, ExpectedDisposition::GraphOnly);
        d.expect(&notes).related("PublishedBy", [&murray]);
        d.expect(&taylor).unrelated("Publishes");
        d.expect_saved();
    })
}

pub fn a_delete_hides_links_to_the_holon() -> Case {
    Dance::plan("a delete hides links to the holon", |d| {
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();

        d.begin();
        d.delete(&notes);
        d.expect(&ada).unrelated("AuthorOf");
        d.query(&notes, "AuthoredBy").fails_with(HolonNotFound);
        book(d, "Letters")
            .relate("Cites", [&notes])
            .fails_with(HolonNotFound);
        d.commit();
        d.expect_saved();
    })
}

pub fn an_ordered_relationship_keeps_its_order() -> Case {
    Dance::plan("an ordered relationship keeps its order", |d| {
        let [oban, cork, brest] = ["Oban", "Cork", "Brest"].map(|key| harbour(d, key));
        let voyage = d.stage("South").described_by("Voyage.HolonType");
        voyage.relate("CrewedBy", [sailor(d, "Ann"), sailor(d, "Bo")]);
        voyage.relate("CallsAt", [&cork, &oban, &brest, &cork]);
        d.commit();
        d.expect(&voyage)
            .related("CallsAt", [&cork, &oban, &brest, &cork]);
        d.expect(&cork).related("PortOfCallFor", [&voyage]);
        d.expect_saved();
    })
}

pub fn links_may_form_cycles() -> Case {
    Dance::plan("links may form cycles", |d| {
        let (claim, reply) = (book(d, "Claim"), book(d, "Reply"));
        claim.relate("Cites", [&reply, &claim]);
        reply.relate("Cites", [&claim]);
        d.commit();
        d.expect(&claim).related("CitedBy", [&claim, &reply]);
        d.expect_saved();
    })
}

pub fn a_query_follows_either_direction() -> Case {
    Dance::plan("a query follows either direction", |d| {
        let (ada, luigi) = (person(d, "Ada"), person(d, "Luigi"));
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada, &luigi]);
        d.query(&notes, "AuthoredBy").returns([&ada, &luigi]);
        d.commit();
        d.query(&notes, "AuthoredBy").returns([&ada, &luigi]);
        d.query(&ada, "AuthorOf").returns([&notes]);
        d.query("Person.HolonType", "Instances")
            .returns([&ada, &luigi]);
        d.query(&notes, "PublishedBy").returns_nothing();
    })
}

pub fn an_undescribed_holon_is_saved_without_links() -> Case {
    Dance::plan("an undescribed holon is saved without links", |d| {
        d.allow(Slip::Untyped);
        let ada = d.stage("Ada");
        let notes = d.stage("Notes").relate("AuthoredBy", [&ada]);
        d.commit().cannot_link(&notes, MissingDescribedBy);
        d.query(&notes, "AuthoredBy").returns_nothing();
        d.expect_count(3);
        d.expect_saved();
    })
}
