//! The rules of networks, checked without a conductor.

mod mistakes;
mod races;
mod views;

use crate::prelude::*;

fn bootstrap() -> Bootstrap {
    let schemas = "../../tests/sweetests/schemas";
    Bootstrap::in_memory()
        .with_package(format!("{schemas}/library"))
        .with_package(format!("{schemas}/rules"))
}

fn plan(fixture: impl FnOnce(&Dance)) -> Result<DancesTestCase, HolonError> {
    Dance::plan("three agents", |d| {
        d.agents(["alice", "bob", "carol"]);
        fixture(d);
    })
}

/// Why the case is refused, with the advice; nothing if it only lacks a conductor.
fn refusal(fixture: impl FnOnce(&Dance)) -> Option<String> {
    let report = play_dance_test_case(plan(fixture).unwrap(), &bootstrap());
    let Some(failure) = report.failure() else {
        assert_eq!(report.verdict(), Verdict::NeedsConductor);
        return None;
    };
    let lines = failure.message.iter().chain(&failure.hints);
    Some(Vec::from_iter(lines.cloned()).join("\n"))
}

#[track_caller]
fn assert_refused(words: &[&str], fixture: impl FnOnce(&Dance)) {
    let why = refusal(fixture).expect("the case is refused");
    for word in words {
        assert!(why.contains(word), "{why:?} lacks {word:?}");
    }
}

/// What all agents hold at the start of most tests.
struct Shelf {
    ada: PlannedHolon,
    press: PlannedHolon,
    /// By Ada, and published by the press.
    notes: PlannedHolon,
    sailor: PlannedHolon,
}

fn shelf(d: &Dance) -> Shelf {
    let ada = d.stage("Ada").described_by("Person.HolonType");
    let press = d.stage("Press").described_by("Publisher.HolonType");
    let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
    notes.relate("PublishedBy", [&press]);
    let sailor = d.stage("Sailor").described_by("Sailor.HolonType");
    save(d);
    d.await_agreement();
    Shelf {
        ada,
        press,
        notes,
        sailor,
    }
}

fn book(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Book.HolonType")
}

fn save(d: &Dance) {
    d.commit();
    d.begin();
}
