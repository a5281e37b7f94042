//! A failing control for each thing that an author can state about a load.

use dance_test::prelude::ExpectedLoadStatus::{Complete, Rejected, Skipped};
use dance_test::prelude::HolonErrorKind::{DuplicateError, HolonNotFound, ValidationError};
use dance_test::prelude::*;
use holon_cases::concise::PlannedLoad;
use insta::assert_snapshot;
use serde_json::json;

use crate::sabotage::dances::{report, save_a_stray, set};
use crate::sabotage::doubles::{dance, reply};
use crate::support::*;

const LOAD: &str = DanceRequest::LOAD_HOLONS;

fn load_a_key_twice(d: &Dance) -> PlannedLoad {
    d.load_json("shelf/a.json", books_file(&["Notes"]))
        .and_json("shelf/b.json", books_file(&["Notes"]))
}

/// A load set of one bundle, with one book.
pub fn hand_built_set(context: &std::sync::Arc<TransactionContext>) -> TransientReference {
    let holon = |key, text: &[(&str, &str)], members: &[(&str, &TransientReference)]| {
        let mut holon = scratch(context, key);
        for (name, value) in text {
            holon.with_property_value(*name, *value).unwrap();
        }
        for (name, member) in members {
            holon
                .add_related_holons(*name, vec![(*member).clone().into()])
                .unwrap();
        }
        holon
    };
    let [source, target] =
        ["Notes", "Book.HolonType"].map(|key| holon("End", &[("HolonKey", key)], &[]));
    let ends = [("ReferenceSource", &source), ("ReferenceTarget", &target)];
    let edge = holon("Edge", &[("RelationshipName", "DescribedBy")], &ends);
    let record = holon("Notes", &[], &[("HasRelationshipReference", &edge)]);
    let bundle = holon(
        "Bundle",
        &[("Filename", "hand.json")],
        &[("BundleMembers", &record)],
    );
    holon("Set", &[], &[("Contains", &bundle)])
}

/// What a load of that set counts.
const FIGURES: [i64; 6] = [1, 1, 1, 0, 1, 1];

pub fn add_load_set(
    init: &mut TestCaseInit,
    set: &TransientReference,
    status: ExpectedLoadStatus,
) -> Planned {
    let [staged, saved, links, errors, bundles, records] = FIGURES.map(MapInteger);
    init.test_case.add_load_holons_internal_step(
        set.clone(),
        staged,
        saved,
        links,
        errors,
        bundles,
        records,
        status,
    )
}

#[test]
fn files() {
    let mut all = Controls::new();
    all.add("saves, holons", |d, t| {
        d.load_json("a.json", books_file(&["A", "B"]))
            .saves(t.pick(2, 3), 2);
    });
    all.add("saves, links", |d, t| {
        d.load_json("a.json", books_file(&["A", "B"]))
            .saves(2, t.pick(2, 4));
    });
    all.add("an error that stays unstated", |d, t| {
        let kind = t.pick("Book.HolonType", "Bok.HolonType");
        d.load_json(
            "a.json",
            json!({ "holons": [{ "key": "Notes", "type": kind }] }),
        );
    });
    all.add("refuses, and the load is complete", |d, t| {
        d.load_json("a.json", books_file(&["A", t.pick("A", "B")]))
            .refuses(DuplicateError, "A", "a.json");
    });
    all.add("refuses, kind", |d, t| {
        load_a_key_twice(d).refuses(t.pick(DuplicateError, HolonNotFound), "Notes", "b.json");
    });
    all.add("refuses, key", |d, t| {
        load_a_key_twice(d).refuses(DuplicateError, t.pick("Notes", "Note"), "b.json");
    });
    all.add("refuses, a part of the file's name", |d, t| {
        load_a_key_twice(d).refuses(
            DuplicateError,
            "Notes",
            t.pick("shelf/b.json", "elf/b.json"),
        );
    });
    all.add("reports, mentioning", |d, t| {
        let error = ExpectedLoadError::new(DuplicateError).mentions("Notes");
        load_a_key_twice(d).reports(error.mentions(t.pick("a.json", "c.json")));
    });
    all.add("ends", |d, t| {
        let file = json!({ "holons": [{ "key": "Beagle", "type": "Ship.HolonType" }] });
        d.load_json("a.json", file)
            .refuses(ValidationError, "Beagle", "a.json")
            .ends(t.pick(Rejected, Skipped));
        d.expect("Beagle").gone();
    });
    all.add("a file that is not there", |d, t| {
        d.load_core();
        if t.is_wrong {
            d.load("no such file.json");
        }
    });
    all.add("an error and a response", |d, t| {
        let load = d.load_json("cut.json", r#"{"holons": [{"key": "Unread","#);
        let load = if t.is_wrong { load.saves(1, 1) } else { load };
        load.fails_with(HolonErrorKind::LoaderParsingError);
        d.expect("Unread").gone();
    });
    assert_snapshot!(all);
}

#[test]
fn hand_built_sets() {
    let mut all = Controls::new();
    for wrong in 0..FIGURES.len() {
        all.add(&format!("figure {}", wrong + 1), |d, t| {
            let mut figures = FIGURES;
            figures[wrong] += t.pick(0, 1);
            d.load_set(hand_built_set(&d.fixture_context()), figures, Complete);
            d.expect_saved();
        });
    }
    all.add("status", |d, t| {
        d.stage("Notes");
        save(d);
        let set = hand_built_set(&d.fixture_context());
        d.load_set(set, [1, 0, 0, 1, 1, 1], t.pick(Skipped, Complete));
    });
    all.add("a set from another context", |d, t| {
        let own = hand_built_set(&d.fixture_context());
        d.load_set(
            t.pick(own, hand_built_set(&init_fixture_context())),
            FIGURES,
            Complete,
        );
    });
    assert_snapshot!(all);
}

#[test]
fn a_key_of_a_refused_set_may_be_expected_gone() {
    let mut all = Controls::on(Bootstrap::in_memory());
    all.add("a key that the set never had", |d, t| {
        let set = hand_built_set(&d.fixture_context());
        d.load_set(set, [1, 0, 0, 1, 1, 1], Skipped);
        d.expect(t.pick("Notes", "Ntoes")).gone();
    });
    assert!(all.to_string().contains("could never fail"), "{all}");
}

#[test]
fn faulty_loaders() {
    let refused = |d: &Dance| drop(load_a_key_twice(d).refuses(DuplicateError, "Notes", "b.json"));
    let mut all = Controls::new();
    all.add_fault("a refused load counts what it saved", refused, |guest| {
        report(guest, LOAD, |it| set(it, "HolonsCommitted", 1))
    });
    all.add_fault("a refused load hides errors", refused, |guest| {
        report(guest, LOAD, |it| set(it, "ErrorCount", 2))
    });
    all.add_fault("a refused load writes", refused, |guest| {
        dance(guest, LOAD, |honest, request| {
            save_a_stray(honest, request.clone())?;
            honest.send(request)
        })
    });
    all.add_fault("Core has changed", Dance::load_core, |guest| {
        reply(guest, DanceRequest::GET_HOLONS_BY_IDS, |reply| {
            if let holons_model::ResponseBody::Holons(all) = &mut reply.response.body {
                let last = all.len() - 1;
                (all[0], all[last]) = (None, None);
            }
        })
    });
    assert_snapshot!(all);
}

#[test]
fn core_loads_on_a_bare_space() {
    let mut all = Controls::on(Bootstrap::in_memory().without_core());
    all.add("without it", |d, t| {
        if !t.is_wrong {
            d.load_core();
        }
        d.expect_saved();
        d.lookup("Schema.HolonType");
    });
    assert_snapshot!(all);
}

#[test]
fn a_key_or_a_name_may_hold_the_words_of_a_finding() {
    let failure = |key: &str, name: &str| {
        let book = json!({ "key": key, "type": "Book.HolonType", "properties": { name: 1 } });
        let report = play_on(&honest(), |d| {
            d.load_json("a.json", json!({ "holons": [book] }));
        });
        report.failure().unwrap().clone()
    };
    let cause = |key, name| failure(key, name).cause.unwrap();
    let odd = "Ada, which has 3 in X; the least";
    assert_eq!(cause(odd, "Colour"), cause("Ada", "Colour"));
    assert_eq!(cause(odd, "Title"), cause("Ada", "Title"));
    assert_ne!(cause("Ada", "A, which b"), cause("Ada", "A, which c"));
}
