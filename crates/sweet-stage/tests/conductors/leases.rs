//! Nothing that one lease does is seen by another.

use std::sync::Barrier;

use futures::FutureExt;
use sweet_stage::holochain::prelude::{
    ActionHash, Block, BlockTarget, BlockTargetId, CellBlockReason, InclusiveTimestampInterval,
    Timestamp,
};
use sweet_stage::{
    Agent, CallError, Cast, Coordinator, Happ, Lease, Stage, StageError, Template, block_on,
};

use crate::support::{add, conductor_id, failure_of, list, pair, probes, unshared, welcomed};

fn alice(cast: &Cast) -> Agent {
    cast.agent("alice").unwrap()
}

/// Every action, entry and op that the conductor holds.
fn dump(agent: &Agent) -> String {
    let (conductor, cell) = (agent.conductor().unwrap(), agent.cell_id("notes").unwrap());
    let dump = block_on(async move { conductor.dump_full_cell_state(&cell, None, None).await });
    let dump = dump.unwrap();
    format!("{:?}", (dump.source_chain_dump, dump.integration_dump))
}

fn write_all_over(lease: &Lease<ActionHash>) {
    for agent in lease.agents() {
        let notes = agent.zome("notes");
        add(&notes, "Welcome");
        let draft = notes.call::<_, ActionHash>("save_draft", "private");
        draft.unwrap();
    }
    let notes = lease.zome("notes");
    notes.call::<_, ()>("remove_note", lease.output()).unwrap();
}

#[test]
fn the_same_conductor_comes_back_exactly_as_the_template_left_it() {
    let template = unshared("exact");
    let pristine = dump(&alice(&template.dedicated().unwrap()));
    let first = conductor_id(&template.lease().unwrap());
    for _ in 0..3 {
        let lease = template.lease().unwrap();
        assert_eq!(conductor_id(&lease), first);
        assert_eq!(list(&lease.zome("notes")), ["Welcome"]);
        write_all_over(&lease);
    }
    let last = template.lease().unwrap();
    assert_eq!(conductor_id(&last), first);
    assert!(dump(&alice(&last)) == pristine);
    write_all_over(&last);
    assert!(dump(&alice(&last)) != pristine);
}

#[test]
fn parallel_leases_see_only_their_own_writes() {
    let template = welcomed(pair());
    let all_written = Barrier::new(3);
    std::thread::scope(|scope| {
        for (text, dedicated) in [("one", false), ("two", false), ("three", true)] {
            let (template, all_written) = (&template, &all_written);
            scope.spawn(move || {
                let lease = match dedicated {
                    true => template.dedicated(),
                    false => template.lease(),
                };
                let written =
                    lease.map(|lease| (lease.zome("notes").attempt("add_note", text), lease));
                all_written.wait();
                assert_eq!(list(&written.unwrap().1.zome("notes")), ["Welcome", text]);
            });
        }
    });
}

#[test]
fn a_panic_returns_the_lease_and_revokes_its_handles() {
    let template = unshared("exact after a panic");
    let lease = template.lease().unwrap();
    let (stale, first) = (lease.cast(), conductor_id(&lease));
    failure_of(move || {
        assert!(
            add(&lease.zome("notes"), "lost") == *lease.output(),
            "{}",
            1 + 1
        )
    });

    let next = template.lease().unwrap();
    assert_eq!(conductor_id(&next), first);
    let late = stale
        .zome("notes")
        .call::<_, ActionHash>("add_note", "late");
    assert_eq!(late, Err(CallError::Revoked));
    assert!(matches!(
        alice(&stale).conductor(),
        Err(StageError::Revoked)
    ));
    assert_eq!(list(&next.zome("notes")), ["Welcome"]);
}

#[test]
fn a_coordinator_added_to_a_lease_goes_with_it() {
    let template = unshared("coordinators");
    let lease = template.lease().unwrap();
    let first = conductor_id(&lease);
    lease.add_coordinator(probes()).unwrap();
    let impostor = Coordinator::new("notes", notes_happ::PROBES_WASM);
    lease.add_coordinator(impostor).unwrap();
    let bob = lease.agent("bob").unwrap();
    let linked = bob.zome("probes").attempt("link_with_tag", 1);
    linked.assert_ok::<ActionHash>();
    bob.zome("notes").attempt("list_notes", ()).assert_err();
    drop(lease);

    let next = template.lease().unwrap();
    assert_eq!(conductor_id(&next), first);
    for agent in next.agents() {
        let probed = agent.zome("probes").call_raw("trap", vec![]);
        assert!(matches!(probed, Err(CallError::UnknownZome { .. })));
        assert_eq!(list(&agent.zome("notes")), ["Welcome"]);
    }
}

/// Whether the conductor on which `meddle` ran serves the next lease, which must be pristine.
fn is_reused(template: &Template<ActionHash>, meddle: impl FnOnce(&Cast)) -> bool {
    let lease = template.lease().unwrap();
    let first = conductor_id(&lease);
    meddle(&lease);
    drop(lease);
    let next = template.lease().unwrap();
    assert_eq!(list(&next.zome("notes")), ["Welcome"]);
    conductor_id(&next) == first
}

fn probe(cast: &Cast, function: &str) {
    cast.zome("probes").call_raw(function, vec![0xc0]).unwrap();
}

#[test]
fn work_left_in_the_background_never_reaches_the_next_lease() {
    let template = welcomed(pair().coordinator(probes()).input("background"));
    assert!(is_reused(&template, |cast| probe(
        cast,
        "write_again_later"
    )));
    // The probe writes after a fifth of a second, and there is no event for its not doing so.
    let next = template.lease().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(list(&next.zome("notes")), ["Welcome"]);
    drop(next);

    assert!(!is_reused(&template, |cast| probe(
        cast,
        "write_on_a_schedule"
    )));
}

#[test]
fn a_slow_callback_does_not_cost_its_conductor() {
    let template = welcomed(pair().coordinator(probes()).input("background, slowly"));
    assert!(is_reused(&template, |cast| probe(
        cast,
        "write_again_much_later"
    )));
}

#[test]
fn a_conductor_is_not_reused_after_its_zome_made_a_clone_or_tried_to() {
    let manifest = "manifest_version: '0'
name: notes
roles: [{name: notes, dna: {path: notes.dna, clone_limit: 1}}]";
    let happ = Happ::from_manifests(
        manifest,
        &[("notes.dna", notes_happ::DNA_MANIFEST)],
        notes_happ::WASMS,
    );
    let stage = Stage::new(happ.unwrap()).agents(["alice", "bob"]);
    let template = welcomed(stage.coordinator(probes()).input("clones"));
    for password in [None, Some("unknown")] {
        assert!(!is_reused(&template, |cast| {
            let cloned = cast.zome("probes").attempt("clone_cell", password);
            assert_eq!(cloned.result().is_ok(), password.is_none(), "{cloned:?}");
        }));
    }
}

#[test]
fn nothing_taken_through_a_raw_handle_reaches_the_next_lease() {
    let template = welcomed(pair().coordinator(probes()).input("raw"));
    let lease = template.lease().unwrap();
    let conductor = alice(&lease).conductor().unwrap();
    let cell = alice(&lease).cell_id("notes").unwrap();
    let mut signals = conductor.subscribe_to_app_signals("alice".into());
    let store = conductor.get_dht_store(cell.dna_hash()).unwrap().as_read();
    let token = conductor.issue_app_authentication_token("alice".to_owned().into());
    let blocked = BlockTarget::Cell(cell.clone(), CellBlockReason::BadCrypto);
    let for_ever = InclusiveTimestampInterval::try_new(Timestamp::MIN, Timestamp::MAX);
    let block = Block::new(blocked, for_ever.unwrap());
    block_on(async move { conductor.get_spaces().block(block).await }).unwrap();
    drop(lease);

    let next = template.lease().unwrap();
    let note = add(&next.zome("notes"), "next");
    probe(&next, "write_after_a_note");

    assert!(signals.try_recv().is_err());
    let read = block_on(async move { store.retrieve_action(&note).await });
    assert!(!matches!(read, Ok(Some(_))));
    let conductor = alice(&next).conductor().unwrap();
    let authenticated = conductor.authenticate_app_token(token.unwrap().token, None);
    assert!(authenticated.is_err());
    let now = Timestamp::now();
    let is_blocked = async move { conductor.is_blocked(BlockTargetId::Cell(cell), now).await };
    assert!(!block_on(is_blocked).unwrap());
}

#[test]
fn a_lease_that_nobody_waits_for_goes_back_to_the_pool() {
    let template = unshared("abandoned");
    let first = conductor_id(&template.lease().unwrap());
    // It finishes in the background, with nobody to take its result.
    drop(template.lease_async().now_or_never());

    // One that comes too soon finds the pool empty, and is held so that the next looks again.
    let mut others = Vec::new();
    while others
        .last()
        .is_none_or(|it: &Lease<_>| conductor_id(it) != first)
    {
        assert!(others.len() < 3, "the conductor is lost");
        std::thread::sleep(std::time::Duration::from_millis(500));
        others.push(template.lease().unwrap());
    }
}

#[test]
fn a_restart_keeps_what_was_written_and_a_discard_removes_it() {
    let lease = welcomed(pair()).dedicated().unwrap();
    let notes = lease.zome("notes");
    add(&notes, "kept");
    alice(&lease).restart().unwrap();
    assert_eq!(list(&notes), ["Welcome", "kept"]);
    assert!(alice(&lease).go_offline().is_err());

    let folder = conductor_id(&lease);
    assert!(folder.exists());
    lease.discard();
    assert!(!folder.exists());
}
