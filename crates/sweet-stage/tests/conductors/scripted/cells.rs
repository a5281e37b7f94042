//! Several roles, and clones.

use serde_json::json;
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::holochain::prelude::ActionType::{Create, CreateLink};
use sweet_stage::{Agent, NewClone};

use super::town;
use crate::board::{assert_says, board, invitation, posts};
use crate::support::failure_of;

#[test]
fn an_attempt_catches_what_a_failed_call_left_in_another_cell() {
    let (lease, alice, bob, _) = town();
    let attempt = |function| board(&alice).attempt(function, "");
    attempt("post").assert_wrote_nothing();

    let bridged = attempt("post_with_copy");
    bridged.assert_rejected("a post is never empty");
    let caught = failure_of(|| _ = bridged.assert_wrote_nothing());
    assert!(
        caught.contains(r#"(with writes in alice's "archive")"#),
        "{caught}"
    );

    let both = board(&alice).attempt("post_with_copy", "A");
    both.assert_wrote(&[Create, CreateLink, Create, CreateLink]);
    assert_eq!(lease.deliver_all().unwrap().accepted().len(), 12);
    let copies: Vec<String> = bob.zome("archive").call("posts", ()).unwrap();
    assert_eq!(copies, ["copy: ", "copy: A"]);
}

#[test]
fn a_clone_catches_a_function_that_writes_to_the_original() {
    let (lease, alice, bob, mallory) = town();
    let room = |agent: &Agent| agent.zome_in("board.0", "board");
    let listed = |agent| room(agent).call::<_, Vec<String>>("posts", ());
    let make = |agent: &Agent| agent.create_clone(NewClone::of("board", "room")).unwrap();
    assert_eq!(make(&alice), "board.0");
    room(&alice)
        .call::<_, ActionHash>("post", "inside")
        .unwrap();
    room(&alice)
        .call_raw("post_by_role", b"\xa4leak".into())
        .unwrap();
    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!(posts(&mallory), ["leak"]);
    assert_says(listed(&bob), r#"no provisioned role is named "board.0""#);

    make(&bob);
    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!(listed(&bob).unwrap(), ["inside"]);

    let written = lease.counts().unwrap().actions;
    bob.disable_clone("board.0").unwrap();
    assert_says(listed(&bob), "disabled");
    assert_eq!(bob.clones().unwrap(), ["board.0"]);
    assert_eq!(lease.counts().unwrap().actions, written);
    room(&alice).call::<_, ActionHash>("post", "later").unwrap();
    assert_eq!(lease.deliver_all().unwrap().arrivals.len(), 0);

    // A restart keeps his clone, the signals that he has not read, and what waits.
    board(&bob).call::<_, ()>("count_aloud", 1).unwrap();
    let actions = board(&alice).attempt("post", "split").actions();
    alice.deliver_only(&bob, [actions[1].clone()]).unwrap();
    bob.restart().unwrap();
    let rest = alice.deliver_only(&bob, [actions[0].clone()]).unwrap();
    assert_eq!(rest.assert_accepted().arrivals.len(), 2);
    assert_eq!(board(&alice).call("receipts", &actions[1]), Ok(3));
    bob.enable_clone("board.0").unwrap();
    board(&bob).call::<_, ()>("count_aloud", 2).unwrap();
    assert_eq!(bob.signals::<u32>().unwrap(), [0, 0, 1]);
    alice.deliver_to(&bob).unwrap().assert_accepted();
    assert_eq!(listed(&bob).unwrap(), ["inside", "later"]);

    let progenitor = json!({"progenitor": alice.key().to_string()});
    let club = |seed| NewClone::of("board", seed).properties(progenitor.clone());
    assert_says(bob.create_clone(club("uninvited")), "not invited");
    let invited = club("invited").membrane_proof(invitation("alice", "bob"));
    bob.create_clone(invited).unwrap();
}
