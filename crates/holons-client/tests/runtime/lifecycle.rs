//! Opening, committing, archiving and freeing transactions.

use std::sync::{Arc, Barrier};

use holons_client::*;
use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn a_context_with_no_initiator_cannot_dance() -> Outcome {
    let tx = offline();
    staged(&tx, "Ada")?;
    let saved = tx.smart_reference(LocalId(vec![0; 39]));
    let text = refused(tx.commit(), Kind::ServiceNotAvailable);
    assert!(text.contains("no DanceInitiator"), "{text}");
    refused(
        tx.load_holons(LoadSet::default()),
        Kind::ServiceNotAvailable,
    );
    refused(tx.lookup().get_all_holons(), Kind::ServiceNotAvailable);
    refused(
        tx.dance(DanceRequest::standalone("any", RequestBody::None)),
        Kind::ServiceNotAvailable,
    );
    refused(
        tx.mutation().delete_holon(&saved),
        Kind::ServiceNotAvailable,
    );
    refused(saved.key(), Kind::ServiceNotAvailable);
    assert!(tx.is_open());
    Ok(())
}

#[test]
fn a_complete_commit_closes_the_transaction_to_all_but_reads() -> Outcome {
    use TransactionAction::*;
    let space = Space::new();
    let tx = space.begin();
    let (ada, source) = (staged(&tx, "Ada")?, transient(&tx, "Bob")?.into());
    commit(&tx, CommitStatus::Complete);
    assert!(!tx.is_open());

    for action in [
        Commit,
        LoadHolons {
            content_set: ContentSet::default(),
        },
        LoadRecords {
            load_set: LoadSet::default(),
        },
        NewHolon { key: None },
        StageNewHolon { source },
        StageNewVersion {
            current_version: saved(&ada).into(),
        },
        StageNewFromClone {
            original: (&ada).into(),
            new_key: "Eve".into(),
        },
        DeleteHolon {
            holon: saved(&ada).into(),
        },
        GetAllHolons,
        GetSavedHolonByKey { key: "Ada".into() },
        GetStagedHolonByBaseKey { key: "Ada".into() },
        GetStagedCount,
        Dance(DanceRequest::standalone(
            DanceRequest::GET_ALL_HOLONS,
            RequestBody::None,
        )),
    ] {
        refused(space.run(&tx, action), Kind::TransactionAlreadyCommitted);
    }
    let write = HolonAction::RemovePropertyValue {
        name: "Key".to_property_name(),
    };
    for action in [write, HolonAction::CloneHolon, HolonAction::Abandon] {
        refused(
            space.act(&tx, saved(&ada), action),
            Kind::TransactionAlreadyCommitted,
        );
    }
    assert_eq!(
        space.act(&tx, &ada, HolonAction::GetKey)?.into_value()?,
        "Ada".to_base_value()
    );
    assert_eq!(tx.staged_references(), [ada]);
    transient(&tx, "still possible without a command").map(drop)
}

#[test]
fn an_incomplete_commit_keeps_its_errors_and_can_be_retried() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let (mut good, mut bad) = (staged(&tx, "good")?, staged(&tx, "bad")?);
    bad.with_property_value("Text", "x".repeat(20_000))?;
    let first = tx.commit()?;
    assert!(tx.is_open());
    assert_eq!(bad.errors()?[0].kind(), Kind::PvlViolation);
    refused(good.with_property_value("Late", true), Kind::NotAccessible);

    bad.abandon_staged_changes()?;
    let second = commit(&tx, CommitStatus::Complete);
    let first = CommitOutcome::read(&first)?;
    assert_eq!(
        (first.status, first.attempted),
        (CommitStatus::Incomplete, 2)
    );
    assert_eq!(
        [keys(&first.saved), keys(&first.abandoned)],
        [["good"], ["bad"]]
    );
    assert_eq!(
        (second.saved, second.abandoned),
        (vec![], vec![(&bad).into()])
    );
    assert_eq!(bad.errors()?.len(), 1);
    Ok(())
}

#[test]
fn a_commit_or_delete_sent_as_a_bare_dance_has_its_usual_effects() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    ada.into_model()?;
    let tx = space.begin();
    let target = DanceType::DeleteMethod(ada.local_id().clone());
    tx.dance(DanceRequest::new(
        DanceRequest::DELETE_HOLON,
        target,
        RequestBody::None,
    ))?
    .into_result()?;
    refused(ada.into_model(), Kind::HolonNotFound);

    let unknown = tx.dance(DanceRequest::standalone("tango", RequestBody::None))?;
    assert_eq!(unknown.status_code, ResponseStatusCode::NotImplemented);
    tx.dance(DanceRequest::standalone(
        DanceRequest::COMMIT,
        RequestBody::None,
    ))?
    .into_result()?;
    assert!(!tx.is_open());
    Ok(())
}

#[test]
fn a_running_commit_refuses_writes_and_allows_reads() -> Outcome {
    let (space, gate) = (Space::new(), Arc::new(Barrier::new(2)));
    let guest_gate = gate.clone();
    let tx = manager_over(move |envelope| {
        guest_gate.wait();
        guest_gate.wait();
        call_guest(&space.storage, &envelope)
    })
    .open_transaction();
    let mut ada = staged(&tx, "Ada")?;
    let (key, write, second) = std::thread::scope(|scope| {
        scope.spawn(|| commit(&tx, CommitStatus::Complete));
        gate.wait();
        let results = (
            ada.key(),
            ada.with_property_value("Late", true).map(drop),
            tx.commit(),
        );
        gate.wait();
        results
    });
    assert_eq!(key?, Some("Ada".into()));
    refused(write, Kind::TransactionCommitInProgress);
    refused(second, Kind::TransactionCommitInProgress);
    Ok(())
}

#[test]
fn a_transaction_is_found_by_its_number() -> Outcome {
    let space = Space::new();
    let begin = || {
        space
            .runtime
            .execute_command(MapCommand::Space(SpaceCommand::BeginTransaction))
    };
    let ids = [begin()?.into_tx_id()?, begin()?.into_tx_id()?];
    assert_eq!(ids, [TxId(1), TxId(2)]);
    let session = space.runtime.session();
    assert!(session.transaction(TxId(1))?.is_open());
    refused(session.transaction(TxId(9)), Kind::InvalidParameter);
    Ok(())
}

#[test]
fn a_transaction_is_freed_with_its_last_reference() -> Outcome {
    let space = Space::new();
    let book = space.save_book()?[0].clone();
    related(&book, "AuthoredBy");
    let (tx_id, session) = (book.context().tx_id(), space.runtime.session().clone());
    let context = Arc::downgrade(book.context());
    let is_alive = || context.upgrade().is_some();
    session.release(tx_id);
    assert!(is_alive());
    drop(book);
    assert!(!is_alive());

    let manager = Arc::downgrade(session.space_manager());
    described(&space.begin(), "Left open", "Book")?;
    drop((space, session));
    assert!(manager.upgrade().is_none());
    Ok(())
}
