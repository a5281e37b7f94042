//! Whole networks come from the pool, with nothing of their last lease.

use sweet_stage::holochain::prelude::{ActionHash, CapSecret};
use sweet_stage::{CallError, Stage, Template};

use crate::board::{
    agents, ask, assert_says, board, break_a_system_rule, notify, post, posts, stage,
};
use crate::support::conductor_id;

#[test]
fn nothing_of_one_lease_is_seen_in_the_next() {
    let pair = stage(&["alice", "mallory"])
        .scripted()
        .without_arc("mallory");
    let template = pair.without_self_validation("mallory").template().unwrap();
    let (mut network, mut secret) = (None, CapSecret::from([0; 64]));
    for _ in 0..3 {
        let lease = template.lease().unwrap();
        assert_eq!(
            conductor_id(&lease),
            *network.get_or_insert(conductor_id(&lease))
        );
        let [alice, mallory] = agents(&lease);
        let zome = board(&alice);

        assert_eq!(board(&mallory).call("posts_held", ()), Ok([(); 0].to_vec()));
        assert_eq!(posts(&alice).len(), 0);
        assert_eq!(lease.deliver_all().unwrap().arrivals.len(), 0);
        assert_eq!(alice.refused_actions().unwrap(), []);
        assert_eq!(lease.callback_failures().unwrap(), []);
        alice.assert_no_signals();
        assert_says(
            zome.run_scheduled("remind").result().clone(),
            "not on the schedule",
        );
        let with_old_secret = zome
            .called_by(mallory.key(), Some(secret))
            .attempt("posts", ());
        assert!(matches!(
            with_old_secret.assert_err(),
            CallError::Unauthorized { .. }
        ));
        // This fails after a partition or a block.
        ask(&mallory, &alice, "crash").assert_ok::<()>();
        assert_says(zome.call::<_, ()>("use_secret", "name"), "tag not found");
        zome.call::<_, ()>("make_secret", "name").unwrap();
        zome.call::<_, ()>("use_secret", "name").unwrap();

        assert_eq!(posts(&mallory), ["crash"]);
        secret = zome.call("let_read", ()).unwrap();
        zome.call::<_, ()>("start", "remind").unwrap();
        notify(&mallory, &[&alice], &["unread"]);
        let nowhere = ActionHash::from_raw_32(vec![7; 32]);
        board(&mallory)
            .call::<_, ActionHash>("reply", (nowhere, "waits"))
            .unwrap();
        post(&mallory, "");
        break_a_system_rule(&mallory);
        let delivery = lease.deliver_all().unwrap();
        assert_eq!(
            (delivery.unjudged().len(), delivery.refused().len()),
            (1, 2)
        );
        assert_eq!(alice.blocked_agents("board").unwrap(), ["mallory"]);
        post(&mallory, "undelivered");
        alice.go_offline().unwrap();
    }

    // One conductor that cannot be reset is replaced, and the network is kept.
    let lease = template.lease().unwrap();
    let [alice, _] = agents(&lease);
    post(&alice, "A");
    alice.conductor().unwrap();
    drop(lease);
    let lease = template.lease().unwrap();
    let [alice, mallory] = agents(&lease);
    assert_eq!(Some(conductor_id(&lease)), network);
    ask(&mallory, &alice, "B").assert_ok::<()>();
    assert_eq!(posts(&mallory), ["B"]);
}

#[test]
fn a_description_that_cannot_work_is_refused_before_anything_starts() {
    let pair = || stage(&["alice", "bob"]);
    let refused = |stage: Stage, words| assert_says(stage.template(), words);
    refused(pair().without_arc("bob"), "use Stage::scripted");
    refused(
        pair().scripted().without_arc("bib"),
        r#"no agent is named "bib""#,
    );
    refused(pair().joins_late("bib"), r#"no agent is named "bib""#);
    refused(
        pair().joins_late("alice").joins_late("bob"),
        "every agent joins late",
    );
    refused(
        pair().init_properties("bob", "bored", 1),
        r#"no role is named "bored""#,
    );
}

#[test]
fn a_set_up_can_leave_its_writes_undelivered() {
    let pair = stage(&["alice", "bob"]).leave_undelivered();
    assert_says(pair.clone().template(), "only Stage::scripted");
    let template = pair.scripted().set_up(|cast| {
        let [alice, _] = agents(cast);
        post(&alice, "Early");
        cast.deliver_all()?;
        post(&alice, "Late");
        Ok(())
    });
    let template = template.unwrap();
    for supply in [Template::lease, Template::lease, Template::dedicated] {
        let lease = supply(&template).unwrap();
        let [_, bob] = agents(&lease);
        assert_eq!(posts(&bob), ["Early"]);
        lease.deliver_all().unwrap().assert_accepted();
        assert_eq!(posts(&bob), ["Early", "Late"]);
    }
}
