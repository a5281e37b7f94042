//! Typed outcomes, and each assertion beside a control in which it fails.

use std::collections::HashSet;

use sweet_stage::holochain::prelude::{ActionHash, ActionType};
use sweet_stage::{CallError, Lease, block_on};

use crate::support::{add, failure_of, list, pair, probes, wait_for, welcomed};

fn lease() -> Lease<ActionHash> {
    welcomed(pair().coordinator(probes())).lease().unwrap()
}

#[test]
fn each_kind_of_failure_has_its_own_type() {
    let lease = lease();
    let (notes, probes) = (lease.zome("notes"), lease.zome("probes"));
    let nowhere = ActionHash::from_raw_32(vec![7; 32]);
    macro_rules! assert_fails {
        ($outcome:expr, $($pattern:tt)+) => {
            let outcome = $outcome;
            let error = outcome.assert_wrote_nothing().assert_err();
            assert!(matches!(error, $($pattern)+), "{error:?}");
        };
    }
    assert_fails!(notes.attempt("add_note", ""), CallError::Rejected { .. });
    assert_fails!(notes.attempt("add_note", 7), CallError::BadInput { .. });
    assert_fails!(
        notes.attempt_raw("add_note", vec![0xc1]),
        CallError::BadInput { .. }
    );
    assert_fails!(
        notes.attempt("remove_note", &nowhere),
        CallError::Guest { .. }
    );
    assert_fails!(probes.attempt("trap", ()), CallError::Trap { .. });
    assert_fails!(
        probes.attempt("link_with_tag", 2000),
        CallError::InvalidCommit { reason, .. } if reason.contains("link tag size")
    );
    assert_fails!(
        notes.attempt("reply", (&nowhere, "to nothing")),
        CallError::MissingDependency { hashes, .. } if *hashes == [nowhere.clone().into()]
    );
    let mistyped = notes.call::<_, u8>("list_notes", ());
    assert!(matches!(mistyped, Err(CallError::Codec { .. })));
}

#[test]
fn a_mistyped_name_gets_the_nearest() {
    let lease = lease();
    let error = |zome, function| lease.zome(zome).call_raw(function, vec![]).unwrap_err();
    assert_eq!(
        error("notes", "lst_notes").to_string(),
        r#"zome "notes" has no function "lst_notes"; did you mean "list_notes"?"#
    );
    assert_eq!(
        error("probe", "trap").to_string(),
        r#"there is no zome "probe"; did you mean "probes"?"#
    );
    let unlike = error("notes", "zzz");
    assert!(matches!(
        unlike,
        CallError::UnknownFunction { nearest: None, .. }
    ));
}

#[test]
fn assertions_hold_only_for_the_exact_kind_and_text() {
    let lease = lease();
    let notes = lease.zome("notes");
    let written = notes.attempt("add_note", "fine");
    let rejected = notes.attempt("add_notes", ["fine", ""]);
    let errored = notes.attempt("remove_note", ActionHash::from_raw_32(vec![7; 32]));

    let hash: ActionHash = written.assert_ok();
    written.assert_wrote(&[ActionType::Create, ActionType::CreateLink]);
    assert_eq!(written.written()[0].action_address(), &hash);
    rejected.assert_rejected("a note is never empty");
    rejected.assert_wrote_nothing();
    errored.assert_guest_error("no such note");

    assert_eq!(
        failure_of(|| _ = rejected.assert_rejected("never empty")),
        "alice called notes::add_notes\n  expected  rejected by an integrity zome: never empty\
         \n  found     rejected by an integrity zome: a note is never empty"
    );
    failure_of(|| _ = written.assert_rejected("a note is never empty"));
    failure_of(|| _ = errored.assert_rejected("no such note"));
    failure_of(|| _ = errored.assert_guest_error("no such"));
    failure_of(|| _ = rejected.assert_guest_error("a note is never empty"));
    failure_of(|| _ = written.assert_err());
    failure_of(|| _ = written.assert_wrote_nothing());
    failure_of(|| _ = written.assert_wrote(&[ActionType::CreateLink, ActionType::Create]));
    failure_of(|| _ = written.assert_ok::<bool>());
    failure_of(|| _ = rejected.assert_ok::<Vec<ActionHash>>());

    drop(lease);
    failure_of(|| _ = notes.attempt("list_notes", ()).assert_wrote_nothing());
}

#[tokio::test]
async fn concurrent_writes_take_turns() {
    let lease = welcomed(pair()).lease_async().await.unwrap();
    let notes = lease.zome("notes");
    let writes = (0..8).map(|n| notes.call_async::<_, ActionHash>("add_note", n.to_string()));
    let hashes = futures::future::try_join_all(writes).await.unwrap();
    assert_eq!(hashes.iter().collect::<HashSet<_>>().len(), 8);
    // A blocking call is safe here too, on a single-threaded runtime.
    assert_eq!(list(&notes).len(), 9);
}

#[test]
fn a_write_behind_the_back_of_a_call_moves_its_head() {
    let lease = lease();
    let (alice, notes) = (lease.agent("alice").unwrap(), lease.zome("notes"));
    notes.call::<_, ()>("remove_note", lease.output()).unwrap();
    let (conductor, cell) = (alice.conductor().unwrap(), alice.cell_id("notes").unwrap());
    let mut started = conductor.subscribe_to_app_signals("alice".into());
    let raw = std::thread::spawn(move || {
        block_on(async move {
            let (agent, function) = (cell.agent_pubkey().clone(), "write_after_a_note");
            let call = conductor.easy_call_zome::<_, ActionHash, _>(
                &agent,
                None,
                cell,
                "probes",
                function,
                (),
            );
            call.await.map_err(CallError::from)
        })
    });
    wait_for("its signal", || started.try_recv().is_ok());
    add(&notes, "first");
    assert_eq!(raw.join().unwrap(), Err(CallError::HeadMoved));
}

#[test]
fn calls_and_actions_are_counted_from_the_start_of_the_lease() {
    let lease = lease();
    let counts = || lease.counts().map(|it| (it.zome_calls, it.actions));
    assert_eq!(counts().unwrap(), (0, 0));
    add(&lease.zome("notes"), "one");
    add(&lease.agent("bob").unwrap().zome("notes"), "two");
    lease.zome("notes").attempt("add_note", "").assert_err();
    assert_eq!(counts().unwrap(), (3, 4));
}

#[test]
fn without_self_validation_an_invalid_write_is_kept() {
    let unvalidated = pair().without_self_validation("alice");
    let lease = welcomed(unvalidated.without_self_validation("bob")).lease();
    let outcome = lease.unwrap().zome("notes").attempt("add_note", "");
    outcome.assert_wrote(&[ActionType::Create, ActionType::CreateLink]);

    let next = welcomed(pair()).lease().unwrap();
    let outcome = next.zome("notes").attempt("add_note", "");
    outcome.assert_rejected("a note is never empty");
}

#[tokio::test]
async fn the_async_forms_do_as_the_blocking_ones() {
    let lease = welcomed(pair()).dedicated_async().await.unwrap();
    let outcome = lease.zome("notes").attempt_async("add_note", "").await;
    outcome.assert_rejected("a note is never empty");
    let limit = crate::support::PATIENCE;
    lease.wait_until_agreed_async(limit).await.unwrap();
}

#[test]
fn two_bad_inputs_each_keep_their_reason_after_a_later_call() {
    let lease = lease();
    let notes = lease.zome("notes");
    let first = notes.attempt("add_note", 7);
    let second = notes.call::<_, ()>("reply", ()).unwrap_err();
    notes.attempt("add_note", true).assert_err();

    let reason = "invalid type: integer `7`, expected a string";
    assert_eq!(
        first.assert_err().to_string(),
        format!("the zome could not decode the input (alice called notes::add_note: {reason})")
    );
    assert!(failure_of(|| first.assert_ok()).ends_with(reason));

    let reason = "invalid type: unit value, expected a tuple of size 2";
    assert_eq!(
        second.to_string(),
        format!("the zome could not decode the input (alice called notes::reply: {reason})")
    );
    assert!(format!("{second:?}").contains(reason), "{second:?}");
}

#[test]
fn a_zomes_own_error_has_its_line() {
    let source = include_str!("../../../../examples/notes/zomes/notes/src/lib.rs");
    let line = source
        .lines()
        .position(|it| it.contains("no such note"))
        .unwrap()
        + 1;
    let lease = lease();
    let outcome =
        (lease.zome("notes")).attempt("remove_note", ActionHash::from_raw_32(vec![7; 32]));
    let place = outcome.raised_at().unwrap();
    assert_eq!((&*place.module, place.line as usize), ("notes", line));
}
