//! Nothing that one lease does is seen by another.

use std::sync::Barrier;

use sweet_stage::holochain::prelude::{ActionHash, CreateCloneCellPayload, DnaModifiersOpt};
use sweet_stage::{Agent, CallError, Cast, Coordinator, Lease, StageError, block_on};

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
    let mut conductors = Vec::new();
    for _ in 0..3 {
        let lease = template.lease().unwrap();
        assert!(dump(&alice(&lease)) == pristine);
        assert_eq!(list(&lease.zome("notes")), ["Welcome"]);
        write_all_over(&lease);
        assert!(dump(&alice(&lease)) != pristine);
        conductors.push(conductor_id(&alice(&lease)));
    }
    conductors.dedup();
    assert_eq!(conductors.len(), 1);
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
    let (stale, first) = (lease.cast(), conductor_id(&alice(&lease)));
    failure_of(move || {
        assert!(
            add(&lease.zome("notes"), "lost") == *lease.output(),
            "{}",
            1 + 1
        )
    });

    let next = template.lease().unwrap();
    assert_eq!(conductor_id(&alice(&next)), first);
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
fn a_lease_that_ends_during_a_call_frees_the_caller_and_is_not_reused() {
    let template = welcomed(pair().coordinator(probes()));
    let lease = template.lease().unwrap();
    let (agent, probes) = (alice(&lease), lease.zome("probes"));
    let notes = lease.zome("notes");
    notes.call::<_, ()>("remove_note", lease.output()).unwrap();
    let (conductor, first) = (agent.conductor().unwrap(), conductor_id(&agent));
    let mut started = conductor.subscribe_to_app_signals("alice".into());
    drop(conductor);
    let stuck = std::thread::spawn(move || probes.call::<_, ActionHash>("write_after_a_note", ()));
    started.blocking_recv().unwrap();

    drop(lease);

    assert_eq!(stuck.join().unwrap(), Err(CallError::Revoked));
    let next = template.lease().unwrap();
    assert_ne!(conductor_id(&alice(&next)), first);
    assert_eq!(list(&next.zome("notes")), ["Welcome"]);
}

#[test]
fn a_coordinator_added_to_a_lease_goes_with_it() {
    let template = unshared("coordinators");
    let lease = template.lease().unwrap();
    let first = conductor_id(&alice(&lease));
    lease.add_coordinator(probes()).unwrap();
    let impostor = Coordinator::new("notes", notes_happ::PROBES_WASM);
    lease.add_coordinator(impostor).unwrap();
    let bob = lease.agent("bob").unwrap();
    let linked = bob.zome("probes").attempt("link_with_tag", 1);
    linked.assert_ok::<ActionHash>();
    bob.zome("notes").attempt("list_notes", ()).assert_err();
    drop(lease);

    let next = template.lease().unwrap();
    assert_eq!(conductor_id(&alice(&next)), first);
    for agent in next.agents() {
        let probed = agent.zome("probes").call_raw("trap", vec![]);
        assert!(matches!(probed, Err(CallError::UnknownZome { .. })));
        assert_eq!(list(&agent.zome("notes")), ["Welcome"]);
    }
}

#[test]
fn work_left_in_the_background_never_reaches_the_next_lease() {
    let template = welcomed(pair().coordinator(probes()).input("background"));
    for function in ["write_again_later", "write_on_a_schedule"] {
        let lease = template.lease().unwrap();
        lease.zome("probes").call_raw(function, vec![0xc0]).unwrap();
        drop(lease);

        let next = template.lease().unwrap();
        // The probe writes after a fifth of a second, and there is no event for its not doing so.
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert_eq!(list(&next.zome("notes")), ["Welcome"], "{function}");
    }
}

#[test]
fn a_conductor_in_doubt_is_thrown_away() {
    let template = unshared("doubt");
    let replaced = |meddle: &mut dyn FnMut(Agent)| {
        let lease = template.lease().unwrap();
        let first = conductor_id(&alice(&lease));
        meddle(alice(&lease));
        drop(lease);
        let next = template.lease().unwrap();
        assert_eq!(list(&next.zome("notes")), ["Welcome"]);
        conductor_id(&alice(&next)) != first
    };
    let mut kept = None;
    assert!(!replaced(&mut |agent| drop(agent.conductor())));
    assert!(replaced(&mut |agent| kept = agent.conductor().ok()));
    assert!(replaced(&mut |agent| {
        let conductor = agent.conductor().unwrap();
        let clone = CreateCloneCellPayload {
            role_name: "notes".into(),
            modifiers: DnaModifiersOpt::none().with_network_seed("other".into()),
            membrane_proof: None,
            name: None,
        };
        block_on(async move { conductor.create_clone_cell(&"alice".into(), clone).await }).unwrap();
    }));
}

#[test]
fn a_restart_keeps_what_was_written_and_a_discard_removes_it() {
    let lease = welcomed(pair()).dedicated().unwrap();
    let notes = lease.zome("notes");
    add(&notes, "kept");
    alice(&lease).restart().unwrap();
    assert_eq!(list(&notes), ["Welcome", "kept"]);
    assert!(alice(&lease).go_offline().is_err());

    let folder = conductor_id(&alice(&lease));
    assert!(folder.exists());
    lease.discard();
    assert!(!folder.exists());
}
