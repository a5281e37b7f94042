//! `fails_with`, on each statement that has it: the error must come, and be of that kind.

use dance_test::prelude::HolonErrorKind::*;
use dance_test::prelude::*;
use insta::assert_snapshot;

use crate::support::*;

fn saved(d: &Dance) -> PlannedHolon {
    let notes = book(d, "Notes");
    save(d);
    notes
}

#[test]
fn another_kind_of_error() {
    type Statement = fn(&Dance, HolonErrorKind);
    let statements: [(&str, HolonErrorKind, Statement); 15] = [
        ("after a commit", TransactionAlreadyCommitted, |d, kind| {
            d.commit();
            d.stage("Notes").fails_with(kind);
        }),
        ("stage_from", InvalidHolonReference, |d, kind| {
            d.stage_from(d.stage("Notes")).fails_with(kind)
        }),
        ("clone_as", InvalidHolonReference, |d, kind| {
            d.clone_as(d.transient("A"), "B").fails_with(kind)
        }),
        ("update", InvalidHolonReference, |d, kind| {
            d.update(d.stage("Notes")).fails_with(kind)
        }),
        ("lookup", HolonNotFound, |d, kind| {
            d.lookup("Bok.HolonType").fails_with(kind)
        }),
        ("with", NotAccessible, |d, kind| {
            saved(d).with("Title", "New").fails_with(kind)
        }),
        ("without", NotAccessible, |d, kind| {
            saved(d).without("Title").fails_with(kind)
        }),
        ("described_by", NotAccessible, |d, kind| {
            saved(d).described_by("Ship.HolonType").fails_with(kind)
        }),
        ("relate", DescriptorDeclarationNotFound, |d, kind| {
            book(d, "Notes")
                .relate("AutoredBy", [person(d, "Ada")])
                .fails_with(kind);
        }),
        ("unrelate", InvalidRelationship, |d, kind| {
            book(d, "Notes")
                .unrelate("AuthoredBy", [person(d, "Ada")])
                .fails_with(kind);
        }),
        ("abandon", NotAccessible, |d, kind| {
            d.abandon(saved(d)).fails_with(kind)
        }),
        ("delete", DeletionNotAllowed, |d, kind| {
            d.delete("LocalHolonSpace").fails_with(kind)
        }),
        ("commit", TransactionAlreadyCommitted, |d, kind| {
            d.commit();
            d.commit().fails_with(kind);
        }),
        ("query", HolonNotFound, |d, kind| {
            let notes = saved(d);
            d.delete(&notes);
            d.query(&notes, "Cites").fails_with(kind);
        }),
        ("load", LoaderParsingError, |d, kind| {
            d.load_json("cut.json", "{").fails_with(kind)
        }),
    ];
    let mut all = Controls::new();
    for (label, kind, statement) in statements {
        all.add(label, |d, t| statement(d, t.pick(kind, Misc)));
    }
    assert_snapshot!(all);
}

#[test]
fn no_error() {
    let mut all = Controls::new();
    all.add("an edit", |d, t| {
        let notes = saved(d);
        t.pick(notes, d.stage("Draft"))
            .with("Title", "New")
            .fails_with(NotAccessible);
    });
    all.add("a lookup between transactions", |d, t| {
        saved(d);
        if !t.is_wrong {
            d.commit();
        }
        d.lookup("Notes").fails_with(TransactionAlreadyCommitted);
    });
    all.add("a target of an earlier transaction", |d, t| {
        let ada = person(d, "Ada");
        if !t.is_wrong {
            d.commit();
        }
        d.begin();
        book(d, "Notes").relate("AuthoredBy", [ada]);
    });
    all.add("a holon whose statement must fail", |d, t| {
        let nobody = d.lookup("Nobody");
        nobody.fails_with(HolonNotFound);
        if t.is_wrong {
            d.expect(nobody).lacks("Title");
        }
    });
    all.add("an id in the error", |d, t| {
        let notes = saved(d);
        d.delete(&notes);
        if t.is_wrong {
            d.delete(&notes);
        }
    });
    assert_snapshot!(all);
}

/// The harness's own errors never stand in for the runtime's.
#[test]
fn an_error_that_only_the_harness_raised() {
    let mut all = Controls::new();
    all.add_case("the holon's step was taken out", |t| {
        let mut case = Dance::plan("a case", |d| {
            d.stage_from(d.stage("Notes"))
                .fails_with(InvalidHolonReference);
        })?;
        if t.is_wrong {
            case.steps.remove(1);
        }
        Ok(case)
    });
    all.add("a key among the arguments is not found", |d, t| {
        saved(d);
        let notes = d.lookup("Notes");
        d.delete(&notes);
        match t.is_wrong {
            false => d.delete(notes).fails_with(HolonNotFound),
            true => d.delete("Notes").fails_with(HolonNotFound),
        }
    });
    all.add("a zome function does not exist", |d, t| {
        let function = t.pick("holon_storage_get", "holon_storage_gte");
        d.call("holons", function, 7).fails_saying("");
    });
    assert_snapshot!(all);
}
