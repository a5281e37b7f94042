//! A progenitor, an agent with no arc, and one who joins late.

use serde_json::json;
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{Agent, Lease, key_of};

use crate::board::{agents, assert_says, board, invitation, post, posts, stage};

/// The lease, alice who founded it, bob on a phone, and carol who is late.
fn club() -> (Lease, Agent, Agent, Agent) {
    let progenitor = json!({"progenitor": key_of("alice").unwrap().to_string()});
    let mut club = stage(&["alice", "bob", "carol"])
        .scripted()
        .properties("board", progenitor)
        .membrane_proof("bob", "board", invitation("alice", "bob"))
        .without_arc("bob")
        .joins_late("carol");
    for agent in ["alice", "bob", "carol"] {
        club = club.init_properties(agent, "board", "Welcome");
    }
    let lease = club.template().unwrap().lease().unwrap();
    let [alice, bob, carol] = agents(&lease);
    (lease, alice, bob, carol)
}

#[test]
fn an_agent_with_no_arc_catches_a_read_that_never_asks() {
    let (lease, alice, bob, _) = club();
    let hash = post(&alice, "A");
    assert_eq!(lease.deliver_all().unwrap().arrivals.len(), 0);
    assert_says(alice.deliver_to(&bob), "no arc");
    let held = |agent| {
        board(agent)
            .call::<_, Vec<String>>("posts_held", ())
            .unwrap()
    };
    assert_eq!(held(&alice), ["Welcome", "A"]);
    assert_eq!(held(&bob), ["Welcome"], "his init asked for that one");

    let read = |function| board(&bob).call::<_, usize>(function, ());
    let length = || board(&bob).call::<_, usize>("chain_length", alice.key());
    bob.go_offline().unwrap();
    assert_eq!(
        (posts(&bob).len(), read("count"), length()),
        (1, Ok(1), Ok(0))
    );

    bob.go_online().unwrap();
    let chain = alice.chain("board").unwrap().len();
    assert_eq!((read("count"), length()), (Ok(2), Ok(chain)));
    let up_to = board(&bob).call("chain_length_to", (alice.key(), &hash));
    assert_eq!(up_to, Ok(chain - 1));
    assert_eq!(posts(&bob), ["Welcome", "A"]);

    board(&bob)
        .call::<_, ActionHash>("reply", (hash, "B"))
        .unwrap();
    assert_eq!(posts(&alice).len(), 2);
    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!(posts(&alice), ["Welcome", "A", "B"]);
}

#[test]
fn a_latecomer_needs_an_invitation_and_catches_an_init_that_counts_on_having_synced() {
    let (lease, alice, bob, carol) = club();
    assert_says(board(&carol).call::<_, ()>("posts", ()), "has not joined");
    assert_says(alice.deliver_to(&carol), "has not joined");
    assert_says(carol.join(), "not invited");
    let join = |by| carol.join_with([("board", invitation(by, "carol"))]);
    assert_says(join("bob"), "not invited");
    assert_eq!(posts(&alice), ["Welcome"]);

    join("alice").unwrap();
    assert_says(join("alice"), "has joined already");
    assert_eq!(posts(&carol), ["Welcome"]);
    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!([&alice, &carol].map(posts), [["Welcome", "Welcome"]; 2]);

    // Bob has two to ask now, and one knows more.
    post(&carol, "C");
    let length = board(&bob).call("chain_length", carol.key());
    assert_eq!(length, Ok(carol.chain("board").unwrap().len()));
    assert_eq!(board(&bob).call("count", ()), Ok(3));
    assert_eq!(posts(&bob), ["Welcome", "Welcome", "C"]);
}
