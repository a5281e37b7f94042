//! What is given up ends: no zome runs on after its lease, and no data stays.

use serde::Serialize;
use sweet_stage::{CallError, Lease, StageError, block_on};

use crate::support::{conductor_id, list, pair, probes, wait_for, welcomed};

/// Calls a function that signals and then never ends, and discards the lease.
fn assert_ends(
    lease: Lease<impl Sized>,
    function: &'static str,
    input: impl Serialize + Send + 'static,
) {
    let alice = lease.agent("alice").unwrap();
    let (conductor, cell) = (alice.conductor().unwrap(), alice.cell_id("notes").unwrap());
    // A zome owns a sender for as long as it runs.
    let sender = block_on(async move { conductor.get_signal_tx(&cell).await }).unwrap();
    let (mut started, senders) = (sender.subscribe(), sender.downgrade());
    drop(sender);
    let (probes, folder) = (lease.zome("probes"), conductor_id(&lease));
    let caller = std::thread::spawn(move || probes.attempt(function, input));
    wait_for("its signal", || started.try_recv().is_ok());

    lease.discard();

    assert!(!folder.exists());
    let outcome = caller.join().unwrap();
    if function != "spin_later" {
        assert_eq!(outcome.assert_err(), &CallError::Revoked);
    }
    let the_conductors_own = 1;
    assert_eq!(senders.strong_count(), the_conductors_own, "{function}");
}

#[test]
fn a_zome_that_never_returns_is_ended_while_another_conductor_runs_it_too() {
    let template = welcomed(pair().coordinator(probes()));
    let bystander = template.lease().unwrap();
    let lease = || template.lease().unwrap();
    assert_ends(lease(), "spin", false);
    assert_ends(lease(), "spin", true);
    assert_ends(lease(), "spin_later", ());
    let unlisted = lease();
    let notes = unlisted.zome("notes");
    notes
        .call::<_, ()>("remove_note", unlisted.output())
        .unwrap();
    assert_ends(unlisted, "write_after_a_note", ());

    let probed = bystander.zome("probes").attempt("write_after_a_note", ());
    assert!(probed.result().is_ok(), "{probed:?}");
}

#[test]
fn a_lease_that_ends_during_a_call_frees_the_callers_and_is_not_reused() {
    let template = welcomed(pair().coordinator(probes()).input("busy"));
    let lease = template.lease().unwrap();
    let (first, probes) = (conductor_id(&lease), lease.zome("probes"));
    let stuck = std::thread::spawn(move || probes.call::<_, ()>("spin", true));
    wait_for("the call", || lease.counts().unwrap().zome_calls > 0);
    let alice = lease.agent("alice").unwrap();
    let behind_it = std::thread::spawn(move || alice.restart());

    drop(lease);

    assert_eq!(stuck.join().unwrap(), Err(CallError::Revoked));
    assert!(matches!(
        behind_it.join().unwrap(),
        Err(StageError::Revoked)
    ));
    let next = template.lease().unwrap();
    assert_ne!(conductor_id(&next), first);
    assert_eq!(list(&next.zome("notes")), ["Welcome"]);
}

#[test]
fn a_callback_that_never_ends_fails_its_scripted_call_and_lets_the_next_through() {
    let stage = pair().agents(["alice"]).coordinator(probes()).scripted();
    let lease = welcomed(stage).lease().unwrap();
    let error = lease.zome("probes").call_raw("spin_later", vec![0xc0]);
    let error = error.unwrap_err().to_string();
    assert!(error.contains("still ran after 30s"), "{error}");
    assert_eq!(list(&lease.zome("notes")), ["Welcome"]);
    lease.discard();
}
