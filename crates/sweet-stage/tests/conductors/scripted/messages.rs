//! Signals, remote calls, callbacks, overlaps and schedules.

use serde_json::{Value, json};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::holochain::prelude::ActionType::{Create, CreateLink};
use sweet_stage::{CallError, Zome};

use super::town;
use crate::board::{ask, assert_says, board, heard, notify, post, posts};
use crate::support::failure_of;

#[test]
fn a_partition_catches_a_remote_call_whose_answer_is_not_read() {
    let (lease, alice, bob, _) = town();
    let asked = ask(&alice, &bob, "A");
    asked.assert_wrote(&[Create, CreateLink]).assert_ok::<()>();
    assert_eq!(asked.written()[0].action().author(), bob.key());
    assert_says(
        ask(&alice, &bob, "").result().clone(),
        "a post is never empty",
    );
    let ungranted = board(&alice).attempt("ask", (bob.key(), "post_once", "B"));
    ungranted.assert_guest_error("not allowed");

    bob.go_offline().unwrap();
    assert_says(ask(&alice, &bob, "C").result().clone(), "no url for peer");
    let blind = board(&alice).attempt("ask_blindly", (bob.key(), "D"));
    blind.assert_wrote_nothing().assert_ok::<()>();

    lease.heal().unwrap();
    ask(&alice, &bob, "E").assert_ok::<()>();
    assert_eq!(posts(&bob), ["A", "E"]);
}

#[test]
fn remote_signals_come_in_order_and_are_lost_across_a_partition() {
    let (lease, alice, bob, mallory) = town();
    let texts = ["1", "2", "3", "4", "5", "6", "ping"];
    notify(&alice, &[&bob, &mallory], &texts);
    assert_eq!([&bob, &mallory].map(heard), [texts; 2]);
    assert_eq!(heard(&alice), ["pong", "pong"]);

    lease
        .partition([vec!["alice", "mallory"], vec!["bob"]])
        .unwrap();
    let input = ([bob.key(), mallory.key()], ["apart"]);
    board(&alice)
        .call::<_, ()>("notify_indirectly", input)
        .unwrap();
    lease.heal().unwrap();
    lease.deliver_all().unwrap();
    bob.assert_no_signals();
    assert_eq!(heard(&mallory), ["apart"]);
    assert_eq!(lease.callback_failures().unwrap(), []);
}

#[test]
fn a_signal_that_its_receiver_cannot_read_and_a_callback_that_panics_are_told() {
    let (lease, alice, bob, _) = town();
    board(&alice)
        .call::<_, ()>("notify_by_number", bob.key())
        .unwrap();
    post(&alice, "crash");

    let failures = lease.callback_failures().unwrap();
    let [signal, callback] = &failures[..] else {
        panic!("{failures:?}");
    };
    assert_eq!(
        signal.to_string(),
        "bob's board::recv_remote_signal failed: the zome could not decode the input"
    );
    assert_eq!(
        (&*callback.agent, &*callback.function),
        ("alice", "post_commit")
    );
    assert!(matches!(callback.error, CallError::Trap { .. }));
}

#[test]
fn the_check_for_silence_catches_a_signal_from_a_call_that_failed() {
    let (_lease, alice, _, _) = town();
    let refused = |function| board(&alice).attempt(function, "");
    refused("post").assert_rejected("a post is never empty");
    alice.assert_no_signals();

    refused("post_aloud").assert_rejected("a post is never empty");
    let caught = failure_of(|| alice.assert_no_signals());
    assert!(caught.contains("found     1: \"uhCkk"), "{caught}");
}

#[test]
fn signals_are_typed_kept_by_zome_and_not_dropped_in_a_burst() {
    let (_lease, alice, bob, _) = town();
    let archive = alice.zome("archive");
    board(&alice).call::<_, ()>("count_aloud", 1000).unwrap();
    let hash: ActionHash = archive.call("post_aloud", "A").unwrap();

    assert_says(
        alice.signals::<u32>(),
        r#"the zome "archive" emitted a signal, but it is not a u32"#,
    );
    assert_eq!(archive.signals::<ActionHash>().unwrap(), [hash]);
    assert_eq!(alice.signals::<u32>().unwrap(), Vec::from_iter(0..1000));
    alice.assert_no_signals();
    assert_says(bob.next_signal::<u32>(Default::default()), "none came");
}

#[test]
fn a_callbacks_write_is_neither_blamed_on_a_call_nor_in_its_way() {
    let (_lease, alice, _, _) = town();
    for text in ["knock", "after", "knock"] {
        let outcome = board(&alice).attempt("post", text);
        outcome.assert_wrote(&[Create, CreateLink]);
    }
    assert_eq!(posts(&alice), ["knock", "enter", "after", "knock", "enter"]);
}

#[test]
fn an_overlap_catches_a_write_that_does_not_survive_a_moved_head() {
    let (lease, alice, bob, _) = town();
    let zome = board(&alice);
    let strict = zome.attempt_overlapping("post", "slow", || _ = post(&alice, "quick"));
    assert_eq!(
        strict.assert_wrote_nothing().assert_err(),
        &CallError::HeadMoved
    );

    let hash = post(&alice, "pinned");
    let relaxed = zome.attempt_overlapping("pin", (hash, 0), || _ = post(&alice, "again"));
    let chain = alice.chain("board").unwrap();
    assert_eq!(
        relaxed.assert_wrote(&[CreateLink]).written(),
        &chain[chain.len() - 1..]
    );

    let elsewhere = zome.attempt_overlapping("post", "last", || _ = post(&bob, "his"));
    elsewhere.assert_wrote(&[Create, CreateLink]);
    assert_eq!(posts(&alice), ["quick", "pinned", "again", "last"]);
    lease.deliver_all().unwrap().assert_accepted();
}

#[test]
fn running_a_schedule_catches_a_function_that_would_run_only_once() {
    let (_lease, alice, bob, _) = town();
    let run = |zome: &Zome, function| zome.run_scheduled(function).result().clone();
    let zome = board(&alice);
    assert_says(run(&board(&bob), "remind"), "not on the schedule of bob");
    assert_eq!(posts(&alice).len(), 0);

    zome.run_scheduled("remind")
        .assert_wrote(&[Create, CreateLink]);
    assert_eq!(
        zome.run_scheduled("remind").assert_ok::<Value>(),
        Value::Null
    );
    assert_eq!(posts(&alice), ["first reminder", "last reminder"]);
    assert_says(run(&zome, "remind"), "not on the schedule");

    zome.call::<_, ()>("start", "remind_by_cron").unwrap();
    assert_says(
        run(&zome, "remind_by_cron"),
        "could not schedule the function again",
    );
}

#[test]
fn a_record_as_json_catches_an_edit_that_drops_a_field() {
    let (_lease, alice, _, _) = town();
    let zome = board(&alice);
    let first: Value = zome.call("post", "A").unwrap();
    let reply: ActionHash = zome.call("reply", (&first, "B")).unwrap();
    let record: Value = zome.call("record", &reply).unwrap();

    assert_eq!(record["entry"], json!({"text": "B", "reply_to": first}));
    assert_eq!(record["hash"], reply.to_string());
    assert_eq!(record["author"], alice.key().to_string());
    let action = &record["signed_action"]["hashed"]["content"];
    assert_eq!(record["entry_hash"], action["data"]["entry_hash"]);
    assert!(record["entry_hash"].as_str().unwrap().starts_with("uhCEk"));

    let edit: ActionHash = zome.call("edit", (&reply, "C")).unwrap();
    let edited: Value = zome.call("record", edit).unwrap();
    assert_eq!(edited["entry"], json!({"text": "C", "reply_to": null}));
}
