//! What the model shows to each agent.

use super::*;
use crate::model::{Model, Node};

pub(super) fn model_after(fixture: impl FnOnce(&Dance)) -> Model {
    let case = plan(fixture).unwrap();
    let mut model = bootstrap().space_config.prepare().unwrap().model().clone();
    model.form_network(&case.agents);
    case.steps.iter().for_each(|step| model.apply(step));
    model
}

/// What each of alice and bob reads, once `fixture` has played.
fn views<T>(fixture: impl Fn(&Dance), read: impl Fn(&Model) -> T) -> [T; 2] {
    ["alice", "bob"].map(|agent| {
        read(&model_after(|d| {
            fixture(d);
            d.act_as(agent);
        }))
    })
}

fn members(model: &Model, key: &str, name: &str) -> Vec<String> {
    let holon = Node::Version(model.key_holders(key).next().unwrap());
    let members = model.members(holon, name).into_iter();
    members.map(|it| model.name(it).to_owned()).collect()
}

/// Each of alice and bob does its part while bob is offline.
fn apart(d: &Dance, alice: impl Fn(&Shelf), bob: impl Fn(&Shelf), meet: bool) {
    let shelf = shelf(d);
    d.go_offline("bob");
    alice(&shelf);
    d.act_as("bob");
    bob(&shelf);
    if meet {
        d.go_online("bob");
        d.await_agreement();
    }
}

#[test]
fn each_sees_its_own_head_until_both_see_both() {
    let heads = |meet| {
        let fork = |d: &Dance| {
            let revise = |shelf: &Shelf| {
                d.update(&shelf.notes).with("Title", "Revised");
                save(d);
            };
            apart(d, revise, revise, meet);
        };
        views(fork, |model| {
            let successors = members(model, "Notes", "Successor");
            assert_eq!(model.heads_with_key("Notes").len(), successors.len());
            successors
        })
    };
    let (hers, his) = ("Notes (version 2)", "Notes (version 3)");
    assert_eq!(heads(false), [[hers], [his]]);
    assert_eq!(heads(true), [[hers, his]; 2]);
}

#[test]
fn a_deletion_and_a_removal_apply_only_where_they_have_arrived() {
    let left = |meet| {
        let fixture = |d: &Dance| {
            let remove = |shelf: &Shelf| {
                d.delete(&shelf.ada);
                d.update(&shelf.notes)
                    .unrelate("PublishedBy", [&shelf.press]);
                save(d);
            };
            apart(d, remove, |_| (), meet);
        };
        views(fixture, |model| {
            let authors = members(model, "Notes", "AuthoredBy");
            let published = members(model, "Press", "Publishes");
            let lineages = model.lineages_saved_by_case().count();
            (authors.len(), published.len(), lineages)
        })
    };
    assert_eq!(left(false), [(0, 0, 3), (1, 1, 4)]);
    assert_eq!(left(true), [(0, 0, 3); 2]);
}

#[test]
fn a_removal_spares_a_copy_of_the_link_that_its_author_had_not_seen() {
    let fixture = |d: &Dance| {
        let link = |shelf: &Shelf| {
            d.update(&shelf.notes)
                .relate("ReferencesProperty", ["Title.PropertyType"]);
            save(d);
        };
        let link_and_remove = |shelf: &Shelf| {
            link(shelf);
            d.update(&shelf.notes)
                .unrelate("ReferencesProperty", ["Title.PropertyType"]);
            save(d);
        };
        apart(d, link, link_and_remove, true);
    };
    let read = |model: &Model| members(model, "Title.PropertyType", "ReferencedByBook");
    assert_eq!(views(fixture, read), [["Notes"]; 2]);
}

#[test]
fn each_agent_has_a_transaction_of_its_own_until_it_restarts() {
    let states = |restarts: &[&str]| {
        let fixture = |d: &Dance| {
            d.stage("Hers");
            d.commit();
            d.act_as("bob");
            d.stage("His");
            d.stage("His too");
            restarts.iter().for_each(|agent| d.restart(*agent));
        };
        views(fixture, |model| (model.is_open, model.nursery().count()))
    };
    assert_eq!(states(&[]), [(false, 1), (true, 2)]);
    assert_eq!(states(&["alice"]), [(true, 0), (true, 2)]);
    assert_eq!(states(&["bob"]), [(false, 1), (true, 0)]);
}
