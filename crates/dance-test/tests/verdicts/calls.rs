//! Zome calls, dances by name and custom steps, and what the model knows after they write.

use std::collections::BTreeMap;

use dance_test::prelude::*;
use holons_model::{HolonNode, HolonWriteRequest, ResponseBody, StoredHolonNode};
use insta::assert_snapshot;
use serde::Serialize;
use serde_json::json;

use crate::sabotage::dances::save_a_stray;
use crate::sabotage::doubles::{dance, reply};
use crate::support::*;

type Checked = Result<(), Box<Failure>>;

/// A saved node, with its fields in another order than the zome's.
#[derive(Serialize)]
struct Node {
    version_metadata: BTreeMap<&'static str, Option<SavedId>>,
    holon_node: HolonNode,
}

#[derive(Serialize)]
struct Link {
    source_id: SavedId,
    target_id: SavedId,
    relationship_name: &'static str,
    canonical_key: &'static str,
}

fn holon_node(key: &str) -> HolonNode {
    let property_map = properties(&[("Key", key.to_base_value())]);
    HolonNode { property_map }
}

fn node(key: &str, holon: &PlannedHolon) -> Node {
    Node {
        version_metadata: [("lineage_id", None), ("version_id", Some(holon.id()))].into(),
        holon_node: holon_node(key),
    }
}

fn publish(key: &str) -> HolonWriteRequest {
    let mut holon_node = holon_node(key);
    holon_node
        .property_map
        .extend(properties(&[("Unheard", 1.to_base_value())]));
    HolonWriteRequest::PublishRoot { holon_node }
}

fn by_key(key: &str) -> DanceRequest {
    DanceRequest::standalone(DanceRequest::GET_HOLON_BY_KEY, RequestBody::Key(key.into()))
}

#[test]
fn zome_calls() {
    let mut all = Controls::new();
    all.add("returns", |d, t| {
        let (a, b) = (d.stage("A"), d.stage("B"));
        d.commit();
        d.call("holons", "holon_storage_get_many", [a.id()])
            .returns([node("A", t.pick(&a, &b))]);
    });
    all.add("an id of a holon that is not saved", |d, t| {
        let notes = d.stage("Notes");
        if !t.is_wrong {
            d.commit();
        }
        d.call("holons", "holon_storage_get", notes.id());
    });
    all.add("an error that stays unstated", |d, t| {
        d.call(
            "holons",
            "holon_storage_get_many",
            t.pick(json!([]), json!(7)),
        );
    });
    all.add("fails_saying, other words", |d, t| {
        d.call("holons", "holon_storage_get", 7)
            .fails_saying(t.pick("wire format", "no such"));
    });
    all.add("fails_saying, and the call succeeds", |d, t| {
        d.call(
            "holons",
            "holon_storage_get_many",
            t.pick(json!(7), json!([])),
        )
        .fails_saying("wire format");
    });
    assert_snapshot!(all);
}

#[test]
fn dances() {
    use HolonErrorKind::{HolonNotFound, Misc};
    let mut all = Controls::new();
    all.add("an error that stays unstated", |d, t| {
        d.dance(by_key(t.pick("Book.HolonType", "Nobody")));
    });
    all.add("fails_with", |d, t| {
        d.dance(by_key("Nobody"))
            .fails_with(t.pick(HolonNotFound, Misc));
    });
    all.add("returns", |d, t| {
        let nothing = RequestBody::HolonIds(Vec::new());
        d.dance(DanceRequest::standalone(
            DanceRequest::GET_HOLONS_BY_IDS,
            nothing,
        ))
        .returns(t.pick(ResponseBody::Holons(Vec::new()), ResponseBody::None));
    });
    let saying = |text: &str| {
        let expected = ExpectedResult::FailsSaying(text.to_owned());
        with_adders(|it| {
            it.test_case
                .add_dance_step(by_key("Nobody"), expected, None, None)
        })
    };
    all.add_case("fails saying", |t| saying(t.pick("Nobody", "Somebody")));
    let writing = dance(
        honest(),
        DanceRequest::GET_HOLON_BY_KEY,
        |honest, request| {
            save_a_stray(honest, request.clone())?;
            honest.send(request)
        },
    );
    all.note(
        "fails saying, and writes",
        &play_dance_test_case(saying("Nobody"), &writing),
    );
    assert_snapshot!(all);
}

fn save_behind_the_model(step: &StepContext) -> Checked {
    let request = publish(&step.payload::<String>()?);
    let _: StoredHolonNode =
        step.runtime()
            .call_zome("holons", "holon_storage_persist", request)?;
    Ok(())
}

fn edit_behind_the_model(step: &StepContext) -> Checked {
    step.holon(0)?.with_property_value("Smuggled", 1)?;
    Ok(())
}

fn stage_behind_the_model(step: &StepContext) -> Checked {
    let context = step.runtime().context();
    context
        .mutation()
        .stage_new_holon(scratch(context, "Smuggled"))?;
    Ok(())
}

fn count_saved(step: &StepContext) -> Checked {
    let (expected, found) = (step.payload::<usize>()?, step.saved_holons()?.len());
    if expected != found {
        return Err(Failure::mismatch("saved", expected, found)
            .with_hint("count again")
            .into());
    }
    Ok(())
}

fn with_steps() -> Bootstrap {
    honest()
        .with_step("save", save_behind_the_model)
        .with_step("edit", edit_behind_the_model)
        .with_step("stage", stage_behind_the_model)
        .with_step("count saved", count_saved)
}

#[test]
fn custom_steps() {
    let mut all = Controls::on(with_steps());
    all.add("the executor's own failure", |d, t| {
        let (notes, scrap) = (book(d, "Notes"), d.stage("Scrap"));
        save(d);
        d.delete(scrap);
        d.update(notes).with("Title", "Notes");
        d.commit();
        d.custom("count saved", t.pick(2, 3), &[]);
    });
    all.add("a misspelt name", |d, t| {
        d.custom(t.pick("count saved", "count svaed"), 0, &[])
    });
    all.add("a payload of another type", |d, t| {
        d.custom("count saved", t.pick(json!(0), json!("0")), &[])
    });
    all.add("too few holons", |d, t| {
        d.custom("edit", (), &[&d.stage("Notes")][..t.pick(1, 0)])
    });
    assert_snapshot!(all);
}

/// Custom steps stand in for a client runtime that changes what it should not.
#[test]
fn changes_to_the_transaction() {
    let mut all = Controls::on(with_steps());
    let edit_if = |d: &Dance, t: Twist, holon: &PlannedHolon| {
        if t.is_wrong {
            d.custom("edit", (), &[holon]);
        }
    };
    all.add("before an edit", |d, t| {
        let notes = d.stage("Notes");
        edit_if(d, t, &notes);
        notes.with("Title", "Notes");
    });
    all.add("before staging", |d, t| {
        let notes = d.transient("Notes");
        edit_if(d, t, &notes);
        d.stage_from(notes);
    });
    all.add("before an abandon", |d, t| {
        edit_if(d, t, &d.stage("Notes"));
        d.abandon(d.stage("Scrap"));
    });
    all.add("before an expected error", |d, t| {
        if t.is_wrong {
            d.custom("stage", (), &[]);
        }
        d.lookup("Nobody").fails_with(HolonErrorKind::HolonNotFound);
    });
    assert_snapshot!(all);
}

#[test]
fn writes_that_the_model_cannot_see() {
    let by_call = |d: &Dance| drop(d.call("holons", "holon_storage_persist", publish("Outsider")));
    let mut all = Controls::on(with_steps());
    all.add("what was written can be read and linked to", |d, t| {
        by_call(d);
        let outsider = d.lookup("Outsider");
        d.expect(&outsider)
            .has("Unheard", t.pick(1, 2))
            .lacks("Unknown");
        d.query(&outsider, "Unknown").returns_nothing();
        d.delete(&outsider);
        d.delete(&outsider)
            .fails_with(HolonErrorKind::HolonNotFound);
    });
    all.add("a load can point at it", |d, t| {
        d.custom("save", "Outsider", &[]);
        let mentions = json!([{ "name": "Mentions", "target": "Outsider" }]);
        let log = json!({ "key": "Log", "type": "Logbook.HolonType", "relationships": mentions });
        d.load_json("log.json", json!({ "holons": [log] }));
        d.expect("Log")
            .related("Mentions", [t.pick("Outsider", "Log")]);
        d.expect_saved();
    });
    all.add("a query is held against the author's word alone", |d, t| {
        let (notes, ada) = (book(d, "Notes"), person(d, "Ada"));
        d.commit();
        let link = Link {
            source_id: notes.id(),
            target_id: ada.id(),
            relationship_name: "AuthoredBy",
            canonical_key: "Ada",
        };
        d.call("holons", "smartlink_put", link);
        d.query(&notes, "AuthoredBy")
            .returns([t.pick(&ada, &notes)]);
    });
    all.add("the whole space no longer matches", |d, t| {
        by_call(d);
        d.expect_count(2);
        if t.is_wrong {
            d.expect_saved();
        }
    });
    all.add("a key is looked up again", |d, t| {
        d.stage("Outsider");
        save(d);
        d.query("Outsider", "Cites");
        if t.is_wrong {
            by_call(d);
        }
        d.query("Outsider", "Cites");
    });
    let refused = |d: &Dance| {
        by_call(d);
        d.delete("LocalHolonSpace")
            .fails_with(HolonErrorKind::DeletionNotAllowed);
    };
    all.add_fault("a refusal must still write nothing", refused, |guest| {
        dance(guest, DanceRequest::DELETE_HOLON, |honest, request| {
            save_a_stray(honest, request.clone())?;
            honest.send(request)
        })
    });
    let looked_up = |d: &Dance| {
        by_call(d);
        d.lookup("Outsider");
    };
    all.add_fault("a lookup must still find its key", looked_up, |guest| {
        reply(guest, DanceRequest::GET_HOLON_BY_KEY, |reply| {
            if let ResponseBody::Holon(holon) = &mut reply.response.body {
                holon.property_map = holon_node("Other").property_map;
            }
        })
    });
    assert_snapshot!(all);
}
