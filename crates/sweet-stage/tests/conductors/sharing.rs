//! What agents that share a conductor can do with each other.

use sweet_stage::holochain::prelude::ActionType::{Create, CreateLink};
use sweet_stage::{Agent, Lease};

use crate::board::{agents, ask, assert_says, board, heard, notify, post, posts, stage};

fn trio() -> (Lease, Agent, Agent, Agent) {
    let template = stage(&["alice", "bob", "carol"]).template().unwrap();
    let lease = template.lease().unwrap();
    let [alice, bob, carol] = agents(&lease);
    (lease, alice, bob, carol)
}

#[test]
fn remote_calls_remote_signals_and_activity_work() {
    let (lease, alice, bob, carol) = trio();
    ask(&alice, &bob, "A").assert_wrote(&[Create, CreateLink]);
    notify(&alice, &[&bob, &carol], &["1", "ping"]);
    assert_eq!([&bob, &carol].map(heard), [["1", "ping"]; 2]);
    assert_eq!(heard(&alice), ["pong", "pong"]);
    let length = board(&alice).call("chain_length", bob.key());
    assert_eq!(length, Ok(bob.chain("board").unwrap().len()));

    assert_says(lease.deliver_all(), "use Stage::scripted");
    assert_says(lease.heal(), "use Stage::scripted");
    let (_other, stranger, ..) = trio();
    assert_says(alice.deliver_to(&stranger), "another lease");
}

#[test]
fn settling_lets_a_callback_write_first_and_no_attempt_is_blamed_for_it() {
    let (lease, alice, ..) = trio();
    for round in 1..=10 {
        let knock = board(&alice).attempt("post", "knock");
        board(&alice).attempt("posts", ()).assert_wrote_nothing();
        knock.assert_wrote(&[Create, CreateLink]);
        lease.settle().unwrap();
        post(&alice, "after");
        assert_eq!(posts(&alice), ["knock", "enter", "after"].repeat(round));
    }
}

#[test]
fn a_function_that_the_clock_would_run_tomorrow_runs_now() {
    let (_lease, alice, ..) = trio();
    let zome = board(&alice);
    zome.call::<_, ()>("start", "remind").unwrap();
    zome.run_scheduled("remind")
        .assert_wrote(&[Create, CreateLink]);
    assert_eq!(posts(&alice), ["first reminder", "last reminder"]);
    assert_says(
        zome.run_scheduled("remind").result().clone(),
        "not on the schedule",
    );
}
