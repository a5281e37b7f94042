//! A failing control for each thing that an author can state about a commit.

use dance_test::prelude::ExpectedDisposition::{GraphOnly, NewRoot, NewVersion, NoAction};
use dance_test::prelude::HolonErrorKind::{HolonNotFound, MissingDescribedBy, PvlViolation};
use dance_test::prelude::*;
use insta::assert_snapshot;

use crate::support::*;

fn oversized(d: &Dance) -> PlannedHolon {
    d.stage("Tome").with("Text", "a".repeat(16_385))
}

fn unlinkable(d: &Dance) -> PlannedHolon {
    d.stage("Notes").relate("AuthoredBy", [d.stage("Ada")])
}

#[test]
fn dispositions() {
    let mut all = Controls::new();
    all.add("a new root", |d, t| {
        let notes = d.stage("Notes");
        d.commit().saves(&notes, t.pick(NewRoot, NewVersion));
    });
    let updated = |d: &Dance| {
        let notes = book(d, "Notes");
        save(d);
        d.update(notes)
    };
    all.add("no action", |d, t| {
        let notes = updated(d);
        d.commit().saves(&notes, t.pick(NoAction, GraphOnly));
    });
    all.add("links only", |d, t| {
        let notes = updated(d).relate("PublishedBy", [publisher(d, "Taylor")]);
        d.commit().saves(&notes, t.pick(GraphOnly, NewVersion));
    });
    all.add("a new version", |d, t| {
        let notes = updated(d).with("Title", "Notes");
        d.commit().saves(&notes, t.pick(NewVersion, NoAction));
    });
    all.add("a holon that was abandoned", |d, t| {
        let (notes, scrap) = (d.stage("Notes"), d.stage("Scrap"));
        d.abandon(&scrap);
        d.commit().saves(t.pick(&notes, &scrap), NewRoot);
    });
    all.add("a holon of an earlier transaction", |d, t| {
        let left = d.stage("Left");
        d.begin();
        let notes = d.stage("Notes");
        d.commit().saves(t.pick(&notes, &left), NewRoot);
    });
    all.add("one holon twice", |d, t| {
        let (a, b) = (d.stage("A"), d.stage("B"));
        d.commit().saves(&a, NewRoot).saves(t.pick(&b, &a), NewRoot);
    });
    assert_snapshot!(all);
}

#[test]
fn incomplete() {
    let mut all = Controls::new();
    all.add("stated, and the commit is complete", |d, t| {
        if !t.is_wrong {
            unlinkable(d);
        }
        d.commit().incomplete();
    });
    all.add("not stated", |d, t| {
        unlinkable(d);
        let commit = d.commit();
        if !t.is_wrong {
            commit.incomplete();
        }
    });
    all.add("cannot_save, for another cause", |d, t| {
        let tome = oversized(d);
        d.commit()
            .cannot_save(&tome, t.pick(PvlViolation, HolonNotFound));
    });
    all.add("cannot_save, of another holon", |d, t| {
        let (tome, notes) = (oversized(d), d.stage("Notes"));
        d.commit().cannot_save(t.pick(&tome, &notes), PvlViolation);
    });
    all.add("cannot_link, for another cause", |d, t| {
        let notes = unlinkable(d);
        d.commit()
            .cannot_link(&notes, t.pick(MissingDescribedBy, PvlViolation));
    });
    all.add("cannot_link, of another holon", |d, t| {
        let (notes, other) = (unlinkable(d), d.stage("Other"));
        d.commit()
            .cannot_link(t.pick(&notes, &other), MissingDescribedBy);
    });
    all.add("cannot_link, where the node is not saved", |d, t| {
        let tome = oversized(d);
        match t.is_wrong {
            false => d.commit().cannot_save(&tome, PvlViolation),
            true => d.commit().cannot_link(&tome, PvlViolation),
        };
    });
    all.add("cannot_link, on a retry", |d, t| {
        let notes = unlinkable(d);
        d.commit()
            .saves(&notes, NewRoot)
            .cannot_link(&notes, MissingDescribedBy);
        d.commit()
            .cannot_link(&notes, t.pick(MissingDescribedBy, PvlViolation));
    });
    all.add("cannot_link, of a transient", |d, t| {
        let (notes, scrap) = (unlinkable(d), d.transient("Scrap"));
        d.commit()
            .cannot_link(t.pick(&notes, &scrap), MissingDescribedBy);
    });
    all.add("an error that stays unstated", |d, t| {
        let notes = unlinkable(d);
        let commit = d.commit().incomplete().saves(&notes, NewRoot);
        if !t.is_wrong {
            commit.cannot_link(&notes, MissingDescribedBy);
        }
    });
    assert_snapshot!(all);
}

#[test]
fn rejected() {
    use ExpectedFindingSubject::{Holon, Property, Relationship, Value};
    use Rule::*;
    let name = |name: &str| name.to_owned();
    let mut all = Controls::new();
    all.add("stated, and the commit is complete", |d, t| {
        let beagle = ship(d, "Beagle").with("CallSign", t.pick("AB", "ABC"));
        d.commit().rejects(&beagle, StringLength);
    });
    all.add("not stated, with misspelt names", |d, t| {
        let beagle = d.stage("Beagle").with("Decks", 2);
        beagle.with(t.pick("CallSign", "CalSign"), "ABC");
        let fitzroy = d.stage("FitzRoy").described_by("Sailor.HolonType");
        beagle.relate(t.pick("CaptainedBy", "CaptianedBy"), [fitzroy]);
        beagle.described_by("Ship.HolonType");
        d.commit();
    });
    all.add("another rule", |d, t| {
        let beagle = ship(d, "Beagle");
        d.commit()
            .rejects(&beagle, t.pick(RequiredPropertyPresence, StringLength));
    });
    all.add("another holon", |d, t| {
        let (beagle, ada) = (ship(d, "Beagle"), person(d, "Ada"));
        d.commit()
            .rejects(t.pick(&beagle, &ada), RequiredPropertyPresence);
    });
    all.add("also a holon that takes no part", |d, t| {
        let (beagle, scrap) = (ship(d, "Beagle"), d.transient("Scrap"));
        let commit = d.commit().rejects(&beagle, RequiredPropertyPresence);
        if t.is_wrong {
            commit.rejects(&scrap, StringLength);
        }
    });
    all.add("a finding that stays unstated", |d, t| {
        let beagle = ship(d, "Beagle").with("Decks", 0);
        let commit = d.commit().rejects(&beagle, IntegerRange);
        if !t.is_wrong {
            commit.rejects_at(&beagle, RequiredPropertyPresence, "CallSign");
        }
    });
    all.add("rejects_at", |d, t| {
        let beagle = ship(d, "Beagle").with("CallSign", "ABC").with("Decks", 0);
        d.commit()
            .rejects_at(&beagle, IntegerRange, t.pick("Decks", "Draught"));
    });
    all.add("finds, about a missing property", |d, t| {
        let beagle = ship(d, "Beagle");
        let subject = t.pick(Property(name("CallSign")), Value(name("CallSign")));
        d.commit().finds(
            &beagle,
            ExpectedFinding::new(RequiredPropertyPresence).about(subject),
        );
    });
    all.add("finds, about a relationship", |d, t| {
        let voyage = d.stage("Voyage").described_by("Voyage.HolonType");
        let subject = t.pick(Relationship(name("CrewedBy")), Holon);
        d.commit()
            .rejects_at(&voyage, RelationshipCardinality, "CrewedBy");
        d.commit().finds(
            &voyage,
            ExpectedFinding::new(RelationshipCardinality).about(subject),
        );
    });
    all.add("finds, about the holon", |d, t| {
        let hulk = d
            .stage("Hulk")
            .described_by("Vessel.HolonType")
            .with("CallSign", "ABC");
        let finding = ExpectedFinding::new(ConcreteDescribingType).about(Holon);
        d.commit().finds(
            &hulk,
            t.pick(finding, ExpectedFinding::unresolved_dependency()),
        );
    });
    all.add("rejected and incomplete", |d, t| {
        let beagle = ship(d, "Beagle");
        let commit = d.commit().rejects(&beagle, RequiredPropertyPresence);
        if t.is_wrong {
            commit.incomplete();
        }
    });
    all.add("rejected, with a disposition", |d, t| {
        let beagle = ship(d, "Beagle");
        let commit = d.commit().rejects(&beagle, RequiredPropertyPresence);
        if t.is_wrong {
            commit.saves(&beagle, NewRoot);
        }
    });
    assert_snapshot!(all);
}
