//! What arrives, when, and what its receiver makes of it.

use std::time::Duration;

use sweet_stage::holochain::prelude::{ActionHash, ActionType};
use sweet_stage::{PeerValidation, StageError, block_on};

use super::town;
use crate::board::{ask, assert_says, board, break_a_system_rule, post, posts};
use crate::support::failure_of;

const NOTHING: [&str; 0] = [];

#[test]
fn a_write_reaches_only_those_to_whom_it_is_delivered() {
    let (lease, alice, bob, mallory) = town();
    let hash = post(&alice, "A");
    let seen = || {
        let length = board(&bob).call::<_, usize>("chain_length", alice.key());
        let receipts = board(&alice).call::<_, usize>("receipts", &hash);
        (length.unwrap(), receipts.unwrap())
    };
    let (length, receipts) = seen();
    assert_eq!((posts(&bob).len(), receipts), (0, 0));

    let delivery = alice.deliver_to(&bob).unwrap();
    let arrivals = delivery.assert_accepted().accepted();
    let kinds: Vec<_> = arrivals.iter().map(|it| it.action.action_type()).collect();
    assert_eq!(kinds, [ActionType::Create, ActionType::CreateLink]);
    assert_eq!(
        (&*arrivals[0].agent, &*arrivals[0].author),
        ("bob", "alice")
    );
    assert_eq!(arrivals[0].action_hash, hash);
    // Her chain's length was asked of her.
    assert_eq!(seen(), (length, 3));

    // Bob holds her post now, but delivers only his own writes.
    post(&bob, "B");
    bob.deliver_to(&mallory).unwrap().assert_accepted();
    assert_eq!(posts(&mallory), ["B"]);

    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!([&alice, &bob, &mallory].map(posts), [["A", "B"]; 3]);
    let again = lease.deliver_all().unwrap();
    assert!(failure_of(|| _ = again.assert_accepted()).ends_with("nothing arrived"));
}

#[test]
fn a_link_before_its_post_catches_a_reader_that_trusts_links() {
    let (_lease, alice, bob, _) = town();
    let actions = board(&alice).attempt("post", "A").actions();
    let (create, link) = (&actions[0], &actions[1]);

    let early = alice.deliver_only(&bob, [link.clone()]).unwrap();
    early.assert_waits(link, create.clone());
    assert_eq!(posts(&bob), NOTHING);
    let trusting = || board(&bob).attempt("posts_trusting_links", ());
    trusting().assert_guest_error("a link leads nowhere");

    alice.deliver_to(&bob).unwrap().assert_accepted();
    assert_eq!(trusting().assert_ok::<Vec<String>>(), ["A"]);
}

#[test]
fn an_update_before_its_create_waits_and_is_judged_when_that_comes() {
    let (_lease, alice, bob, _) = town();
    let created = board(&alice).attempt("post", "A");
    let original: ActionHash = created.assert_ok();
    let edited = board(&alice).attempt("edit", (&original, "B"));
    let update: ActionHash = edited.assert_ok();

    let early = alice.deliver_only(&bob, edited.actions()).unwrap();
    early.assert_waits(&update, original.clone());
    assert_eq!((early.arrivals.len(), early.unjudged().len()), (1, 1));
    let line = format!(
        "at bob, alice's Update #{} ({update}) is waiting for {original}",
        7
    );
    assert!(
        failure_of(|| _ = early.assert_accepted()).contains(&line),
        "{early}"
    );
    failure_of(|| _ = early.assert_waits(&update, update.clone()));
    failure_of(|| _ = early.assert_waits(&original, original.clone()));

    let late = alice.deliver_only(&bob, created.actions()).unwrap();
    assert_eq!(late.assert_accepted().arrivals[2].action_hash, update);
    failure_of(|| _ = late.assert_waits(&update, original));
}

#[test]
fn what_validation_asks_for_is_not_fetched_behind_the_tests_back() {
    let (lease, alice, bob, mallory) = town();
    let first = post(&alice, "A");
    alice.deliver_to(&bob).unwrap();
    let reply: ActionHash = board(&bob).call("reply", (&first, "B")).unwrap();

    bob.deliver_to(&mallory)
        .unwrap()
        .assert_waits(&reply, first);

    lease.deliver_all().unwrap().assert_accepted();
    assert_eq!(posts(&mallory), ["A", "B"]);
}

#[test]
fn peers_refuse_a_strangers_edit_and_catch_the_rule_that_lets_her_delete() {
    let (lease, alice, _, mallory) = town();
    let hers = post(&alice, "A");
    lease.deliver_all().unwrap();
    let edit: ActionHash = board(&mallory).call("edit", (&hers, "Mine")).unwrap();
    let delete: ActionHash = board(&mallory).call("remove", &hers).unwrap();

    let delivery = lease.deliver_all().unwrap();

    delivery.assert_refused(&edit, "only its author edits a post");
    assert_eq!(
        (delivery.refused().len(), delivery.accepted().len()),
        (2, 2)
    );
    let caught = failure_of(|| _ = delivery.assert_refused(&delete, "only its author"));
    assert!(
        caught.contains(&format!("({delete}) is accepted")),
        "{caught}"
    );
    failure_of(|| _ = delivery.assert_refused(&edit, "only its author"));
    failure_of(|| _ = delivery.assert_refused(&hers, "only its author edits a post"));
    failure_of(|| _ = delivery.assert_accepted());
    assert_eq!(alice.refused_actions().unwrap(), [edit]);
    assert_eq!(alice.blocked_agents("board").unwrap(), ["mallory"]);
}

#[test]
fn an_action_that_was_refused_in_part_is_not_accepted_when_the_rest_is() {
    let (lease, _, bob, mallory) = town();
    post(&mallory, "A");
    let empty = post(&mallory, "");
    let early = mallory.deliver_only(&bob, [empty.clone()]).unwrap();
    early.assert_refused(&empty, "a post is never empty");
    // Bob has blocked her, so the rest comes by way of alice.
    let rest = lease.deliver_all().unwrap();
    assert!(rest.refused().iter().any(|it| it.agent == "bob"));
    rest.assert_refused(&empty, "a post is never empty");
}

#[test]
fn agents_do_not_agree_while_an_action_waits_for_one_who_is_offline() {
    let (lease, alice, bob, _) = town();
    let actions = board(&alice).attempt("post", "A").actions();
    alice.deliver_only(&bob, [actions[1].clone()]).unwrap();
    alice.go_offline().unwrap();
    let agreed = lease.wait_until_agreed(Duration::MAX);
    assert_says(agreed, "bob lacks alice's CreateLink");
}

#[test]
fn a_rule_that_panics_leaves_the_action_unjudged_and_the_agents_apart() {
    let (lease, alice, _, mallory) = town();
    let hash = post(&mallory, "trap");

    let delivery = mallory.deliver_to(&alice).unwrap();

    let [arrival] = delivery.unjudged()[..] else {
        panic!("{delivery}");
    };
    assert_eq!(arrival.action_hash, hash);
    assert!(
        matches!(arrival.verdict, PeerValidation::Failed { .. }),
        "{arrival}"
    );
    let agreed = lease.wait_until_agreed(Duration::MAX);
    let Err(StageError::NoAgreement(report)) = agreed else {
        panic!("{agreed:?}");
    };
    let missing = report
        .missing
        .iter()
        .map(|it| (&*it.agent, &it.action_hash));
    assert_eq!(Vec::from_iter(missing), [("alice", &hash), ("bob", &hash)]);
}

#[test]
fn breaking_a_rule_of_holochain_gets_an_agent_blocked() {
    let (_lease, alice, bob, mallory) = town();
    let link = break_a_system_rule(&mallory);

    let delivery = mallory.deliver_to(&alice).unwrap();

    assert_eq!(delivery.refused()[0].action_hash, link);
    assert!(
        delivery.to_string().contains("refused: The link tag size"),
        "{delivery}"
    );
    assert_eq!(alice.blocked_agents("board").unwrap(), ["mallory"]);
    assert_eq!(alice.blocked_agents("archive").unwrap(), NOTHING);
    assert_says(
        ask(&mallory, &alice, "A").result().clone(),
        "no url for peer",
    );
    ask(&mallory, &bob, "B").assert_ok::<()>();
    let direct = board(&alice).called_by(mallory.key(), None);
    assert_says(direct.call::<_, ActionHash>("post", "A"), "is blocked");

    // They still meet in the archive, which must not hide that the board is closed.
    post(&mallory, "M");
    assert_says(mallory.deliver_to(&alice), "one has blocked the other");
}

#[test]
fn a_partition_catches_a_check_for_duplicates_that_only_looks() {
    let (lease, alice, bob, mallory) = town();
    let claim = |agent| board(agent).call::<_, Option<ActionHash>>("post_once", "Name");
    lease
        .partition([vec!["alice"], vec!["bob", "mallory"]])
        .unwrap();
    assert!(claim(&alice).unwrap().is_some() && claim(&bob).unwrap().is_some());
    assert_says(alice.deliver_to(&bob), "a partition lies between them");

    lease.deliver_all().unwrap();
    assert_eq!([&alice, &bob, &mallory].map(posts), [["Name"]; 3]);
    assert_eq!(claim(&mallory), Ok(None));

    lease.heal().unwrap();
    lease.deliver_all().unwrap();
    assert_eq!([&alice, &bob, &mallory].map(posts), [["Name", "Name"]; 3]);
}

#[test]
fn an_offline_agents_writes_are_passed_on_by_whoever_holds_them() {
    let (lease, alice, bob, mallory) = town();
    post(&alice, "A");
    alice.deliver_to(&bob).unwrap();
    alice.go_offline().unwrap();
    post(&alice, "Apart");
    post(&mallory, "M");

    lease.wait_until_agreed(Duration::ZERO).unwrap();
    assert_eq!([&bob, &mallory].map(posts), [["A", "M"]; 2]);
    assert_eq!(posts(&alice), ["A", "Apart"]);

    alice.go_online().unwrap();
    lease.wait_until_agreed(Duration::ZERO).unwrap();
    assert_eq!([&alice, &bob].map(posts), [["A", "Apart", "M"]; 2]);
}

#[test]
fn a_delivery_that_could_only_do_nothing_is_refused() {
    let (_lease, alice, bob, _) = town();
    let his = post(&bob, "B");
    bob.deliver_to(&alice).unwrap();
    assert_says(alice.deliver_to(&alice), "its own writes");
    assert_says(alice.deliver_only(&bob, []), "did its call write nothing?");
    assert_says(alice.deliver_only(&bob, [his]), "alice wrote no action");
}

/// Holochain runs its queues once as a cell starts, and on a busy machine that can be late.
#[test]
fn no_receipt_is_lost_if_the_receivers_own_queues_run_during_a_delivery() {
    let (_lease, alice, bob, _) = town();
    let hashes = ["A", "B", "C"].map(|text| post(&alice, text));
    let (conductor, cell) = (bob.conductor().unwrap(), bob.cell_id("board").unwrap());
    let queues = block_on(async move { conductor.get_cell_triggers(&cell).await.unwrap() });

    std::thread::scope(|scope| {
        let delivery = scope.spawn(|| alice.deliver_to(&bob).unwrap());
        while !delivery.is_finished() {
            queues.sys_validation.trigger(&"test");
            queues.integrate_dht_ops.trigger(&"test");
            std::thread::yield_now();
        }
        delivery.join().unwrap().assert_accepted();
    });
    let receipts = hashes.map(|hash| board(&alice).call("receipts", hash));
    assert_eq!(receipts, [Ok(3), Ok(3), Ok(3)]);
}
