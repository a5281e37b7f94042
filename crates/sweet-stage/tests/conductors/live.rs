//! The board on a live network, which must behave as the scripted one does.

use sweet_stage::holochain::prelude::{ActionHash, Signature};
use sweet_stage::{Agent, NewClone};

use crate::board::{
    agents, ask, assert_says, board, break_a_system_rule, heard, notify, post, posts, stage,
};
use crate::support::PATIENCE;

#[test]
fn calls_signals_keys_and_clones_work_and_outlast_going_offline() {
    let template = stage(&["alice", "bob"]).networked().template();
    let lease = template.unwrap().lease().unwrap();
    let [alice, bob] = agents(&lease);
    ask(&alice, &bob, "A").assert_ok::<()>();
    assert_says(
        ask(&alice, &bob, "").result().clone(),
        "a post is never empty",
    );
    let forged = board(&bob).call::<_, Signature>("endorse", (alice.key(), "text"));
    assert_says(forged, "pub key not found");
    notify(&alice, &[&bob], &["ping"]);
    assert_eq!(heard(&bob), ["ping"]);
    assert_eq!(alice.next_signal::<String>(PATIENCE).unwrap(), "pong");

    let room = |agent: &Agent| agent.zome_in("board.0", "board");
    for agent in [&alice, &bob] {
        agent.create_clone(NewClone::of("board", "room")).unwrap();
    }
    bob.go_offline().unwrap();
    room(&alice)
        .call::<_, ActionHash>("post", "inside")
        .unwrap();
    assert_says(ask(&alice, &bob, "B").result().clone(), "no url for peer");
    notify(&alice, &[&bob], &["lost"]);
    lease.settle().unwrap();

    bob.go_online().unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(room(&bob).call("posts", ()), Ok(vec!["inside".to_owned()]));
    notify(&alice, &[&bob], &["back"]);
    assert_eq!(heard(&bob), ["back"]);
}

#[test]
fn a_latecomer_with_no_arc_asks_for_data_and_is_blocked_for_breaking_a_system_rule() {
    let pair = stage(&["alice", "mallory"]).networked();
    let pair = pair.joins_late("mallory").without_arc("mallory");
    let template = pair.without_self_validation("mallory").template();
    let lease = template.unwrap().lease().unwrap();
    let [alice, mallory] = agents(&lease);
    post(&alice, "A");
    mallory.join().unwrap();
    lease.wait_until_agreed(PATIENCE).unwrap();
    assert_eq!(board(&mallory).call("posts_held", ()), Ok([(); 0].to_vec()));
    assert_eq!(posts(&mallory), ["A"]);

    break_a_system_rule(&mallory);
    let began = std::time::Instant::now();
    while alice.blocked_agents("board").unwrap().is_empty() {
        assert!(began.elapsed() < PATIENCE, "mallory is not blocked");
        lease.wait_until_agreed(PATIENCE).unwrap();
    }
    post(&alice, "B");
    lease.wait_until_agreed(PATIENCE).unwrap();
}
