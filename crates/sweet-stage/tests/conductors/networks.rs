//! One conductor for each agent.

use std::time::Duration;

use sweet_stage::holochain::prelude::{ActionHash, ActionType};
use sweet_stage::{Agent, Lease, Stage, StageError};

use crate::support::{PATIENCE, add, list, pair, welcomed};

fn network(stage: Stage) -> (Lease<ActionHash>, Agent, Agent) {
    let lease = welcomed(stage.networked()).lease().unwrap();
    let (alice, bob) = (lease.agent("alice").unwrap(), lease.agent("bob").unwrap());
    (lease, alice, bob)
}

#[test]
fn all_start_with_the_set_up_and_see_writes_and_deletes_but_not_another_networks() {
    let (other, stranger, _) = network(pair());
    let (lease, alice, bob) = network(pair());
    let (alice, bob) = (alice.zome("notes"), bob.zome("notes"));
    assert_eq!(list(&bob), ["Welcome"]);

    add(&stranger.zome("notes"), "elsewhere");
    add(&bob, "Hello");
    bob.call::<_, ActionHash>("save_draft", "private").unwrap();
    alice.call::<_, ()>("remove_note", lease.output()).unwrap();
    other.wait_until_agreed(PATIENCE).unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();

    assert_eq!([list(&alice), list(&bob)], [["Hello"], ["Hello"]]);
}

#[test]
fn agents_that_were_apart_catch_up_and_a_restart_loses_nothing() {
    let (lease, alice, bob) = network(pair());
    let lists = || [&alice, &bob].map(|agent| list(&agent.zome("notes")));
    bob.go_offline().unwrap();
    add(&alice.zome("notes"), "A");
    add(&bob.zome("notes"), "B");
    bob.restart().unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(lists(), [["Welcome", "A"], ["Welcome", "B"]]);

    bob.go_online().unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(lists(), [["Welcome", "A", "B"]; 2]);

    add(&alice.zome("notes"), "C");
    alice.restart().unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(lists(), [["Welcome", "A", "B", "C"]; 2]);
}

#[test]
fn an_honest_peer_refuses_what_its_author_did_not_validate() {
    let (lease, alice, bob) = network(pair().without_self_validation("bob"));
    let honest = alice.zome("notes").attempt("add_note", "");
    honest.assert_rejected("a note is never empty");
    assert_eq!(alice.refused_actions().unwrap(), []);

    let invalid = add(&bob.zome("notes"), "");
    lease.wait_until_agreed(PATIENCE).unwrap();

    assert_eq!(alice.refused_actions().unwrap(), [invalid]);
    assert_eq!(bob.refused_actions().unwrap(), []);
}

#[test]
fn a_wait_that_runs_out_says_who_lacks_what() {
    let (lease, _, bob) = network(pair().without_self_validation("bob"));
    // Alice can never finish validating a reply to an action that does not exist.
    let orphan = (ActionHash::from_raw_32(vec![7; 32]), "orphan");
    let reply: ActionHash = bob.zome("notes").call("reply", orphan).unwrap();

    let waited = lease.wait_until_agreed(Duration::from_secs(1));

    let Err(StageError::NoAgreement(report)) = waited else {
        panic!("{waited:?}");
    };
    let first = &report.missing[0];
    assert_eq!((&*first.agent, &*first.author), ("alice", "bob"));
    assert_eq!(first.action_hash, reply);
    assert_eq!(first.action.action_type(), ActionType::Create);
    let line = format!("alice lacks bob's Create #4 ({reply})");
    assert!(report.to_string().contains(&line), "{report}");
}

#[test]
fn a_set_up_made_apart_is_shared_but_for_private_entries() {
    share_a_set_up(pair().networked_after_set_up());
    share_a_set_up(pair().scripted_after_set_up());
}

fn share_a_set_up(stage: Stage) {
    let template = stage.set_up(|cast| {
        let (alice, bob) = (cast.zome("notes"), cast.agent("bob")?.zome("notes"));
        alice.call::<_, ()>("remove_note", add(&alice, "Removed"))?;
        let hers = add(&alice, "A");
        add(&bob, "B");
        assert_eq!([list(&alice), list(&bob)], [["A"], ["B"]]);
        Ok((hers, alice.call::<_, ActionHash>("save_draft", "private")?))
    });
    let lease = template.unwrap().lease().unwrap();
    let (hers, draft) = lease.output().clone();
    let bob = lease.agent("bob").unwrap();
    let lists = || [lease.zome("notes"), bob.zome("notes")].map(|notes| list(&notes));
    assert_eq!(lists(), [["A", "B"]; 2]);

    let (conductor, cell) = (bob.conductor().unwrap(), bob.cell_id("notes").unwrap());
    let store = conductor.get_dht_store(cell.dna_hash()).unwrap().as_read();
    let author = lease.agent("alice").unwrap().key().clone();
    let held = async move { store.retrieve_record(&draft, Some(&author)).await };
    let held = sweet_stage::block_on(held).unwrap();
    assert!(held.is_none_or(|record| record.entry.as_option().is_none()));

    lease
        .zome("notes")
        .call::<_, ()>("remove_note", hers)
        .unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(lists(), [["B"]; 2]);
}
