//! Conductors come from the pool, with nothing of their last lease.

use sweet_stage::holochain::prelude::{ActionHash, CapSecret};
use sweet_stage::{CallError, Cast, Happ, Stage, Template};

use crate::board::{
    agents, ask, assert_says, board, break_a_system_rule, notify, post, posts, stage,
};
use crate::support::{add, conductor_id};

#[test]
fn nothing_of_one_lease_is_seen_in_the_next() {
    let pair = stage(&["alice", "mallory"])
        .scripted()
        .init_properties("alice", "archive", "no other test may take her conductor")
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

    // One conductor that cannot be reset is replaced, and the other is kept.
    let lease = template.lease().unwrap();
    let [alice, mallory] = agents(&lease);
    post(&alice, "A");
    mallory.conductor().unwrap();
    drop(lease);
    let lease = template.lease().unwrap();
    let [alice, mallory] = agents(&lease);
    assert_eq!(Some(conductor_id(&lease)), network);
    ask(&mallory, &alice, "B").assert_ok::<()>();
    assert_eq!(posts(&mallory), ["B"]);
}

#[test]
fn one_conductor_serves_each_template_and_each_build_of_the_coordinators() {
    let build = |coordinator: &[u8]| {
        let wasms = [notes_happ::WASMS[0], (notes_happ::WASMS[1].0, coordinator)];
        Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, &wasms).unwrap()
    };
    let template = |happ, text: &'static str| {
        let stage = Stage::new(happ)
            .agents(["only here"])
            .scripted()
            .input(text);
        stage
            .set_up(move |cast: &Cast| Ok(add(&cast.zome("notes"), text)))
            .unwrap()
    };
    // Another function's name has as many letters.
    let renamed = Vec::from_iter(memchr::memmem::find_iter(
        notes_happ::WASMS[1].1,
        b"list_notes",
    ));
    let mut rebuilt = notes_happ::WASMS[1].1.to_vec();
    renamed
        .into_iter()
        .for_each(|place| rebuilt[place..place + 4].copy_from_slice(b"show"));
    let (old, new) = (build(notes_happ::WASMS[1].1), build(&rebuilt));
    let all = [
        ("A", &old, "list_notes"),
        ("B", &old, "list_notes"),
        ("C", &new, "show_notes"),
    ];
    let all = all.map(|(text, happ, function)| (text, template(happ.clone(), text), function));

    let mut conductors = Vec::new();
    for (text, template, function) in all.iter().chain(&all) {
        let lease = template.lease().unwrap();
        assert_eq!(
            lease.zome("notes").call(function, ()),
            Ok(vec![text.to_string()])
        );
        add(&lease.zome("notes"), "left behind");
        conductors.push(conductor_id(&lease));
    }
    conductors.dedup();
    assert_eq!(conductors.len(), 1);

    // Holochain's own ribosome gets the build's code too.
    let lease = all[2].1.lease().unwrap();
    let alice = lease.agent("only here").unwrap();
    let (conductor, cell) = (alice.conductor().unwrap(), alice.cell_id("notes").unwrap());
    let functions = conductor.get_dna_def(&cell).unwrap();
    let stored = functions.get_wasm_zome_hash(&"notes".into()).unwrap();
    let real = sweet_stage::holochain::prelude::DnaWasmHashed::from_content(rebuilt.into());
    assert_eq!(stored, sweet_stage::block_on(real).hash);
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
