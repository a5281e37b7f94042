//! What the channel takes from a reply, and what it refuses.

use holons_client::*;
use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};
use tracing_test::traced_test;

use crate::support::*;

/// A transaction whose guest answers with success and the session it was sent, after `tamper`.
fn echoing(tamper: impl Fn(&mut DanceResponseEnvelope) + Send + Sync + 'static) -> Context {
    let manager = manager_over(move |request| {
        let response = Ok(ResponseBody::None).into();
        let mut reply = DanceResponseEnvelope {
            response,
            session: request.session,
        };
        tamper(&mut reply);
        Ok(reply)
    });
    manager.open_transaction()
}

fn session(reply: &mut DanceResponseEnvelope) -> &mut SessionStateWire {
    reply.session.as_mut().unwrap()
}

fn nursery(reply: &mut DanceResponseEnvelope) -> &mut Vec<StagedHolon> {
    &mut session(reply).staged_holons.holons
}

fn dance(tx: &Context, name: &str) -> Result<ResponseBody, HolonError> {
    tx.dance(DanceRequest::standalone(name, RequestBody::None))?
        .into_result()
}

fn entry(id: &str, key: &str) -> StagedHolon {
    let properties = [("Key".to_property_name(), key.to_base_value())];
    StagedHolon::for_create(TemporaryId(id.into()), properties.into())
}

fn wire(tx: u64, id: &str) -> HolonReferenceWire {
    HolonReferenceWire::Staged {
        tx_id: TxId(tx),
        id: TemporaryId(id.into()),
    }
}

#[test]
fn staged_state_that_the_guest_adds_changes_or_clears_reaches_the_client() -> Outcome {
    let tx = echoing(|reply| {
        let nursery = nursery(reply);
        nursery.remove(0);
        nursery[0]
            .property_map
            .insert("Seen".to_property_name(), true.to_base_value());
        nursery[0]
            .relationships
            .insert("Knows".to_relationship_name(), vec![wire(1, "new")]);
        nursery.push(entry("new", "Added"));
    });
    let (cleared, changed) = (staged(&tx, "Twin")?, staged(&tx, "Twin")?);
    dance(&tx, "custom")?;

    refused(cleared.key(), Kind::HolonNotFound);
    assert_eq!(changed.property_value("Seen")?, Some(true.to_base_value()));
    assert_eq!(changed.versioned_key()?.0, "Twin__2_staged");
    assert_eq!(related(&changed, "Knows"), ["Added"]);
    let added = tx.lookup().get_staged_holon_by_base_key(&"Added".into())?;
    added.abandon_staged_changes()?;
    assert!(names(&changed).is_empty());
    Ok(())
}

#[test]
fn a_guest_can_empty_the_pools_that_it_was_sent_and_no_others() -> Outcome {
    let tx = echoing(|reply| {
        nursery(reply).clear();
        session(reply).transient_holons.holons.clear();
    });
    staged(&tx, "Ada")?;
    let counts = || {
        (
            tx.lookup().staged_count().unwrap(),
            tx.lookup().transient_count().unwrap(),
        )
    };
    dance(&tx, DanceRequest::GET_ALL_HOLONS)?;
    assert_eq!(counts(), (1, 1));
    dance(&tx, "custom")?;
    assert_eq!(counts(), (0, 0));
    Ok(())
}

#[test]
fn a_holon_added_beside_a_pool_that_stayed_never_overwrites() -> Outcome {
    let tx = echoing(|reply| {
        let mut added = entry("s1-1", "Added");
        added
            .relationships
            .insert("Itself".to_relationship_name(), vec![wire(1, "s1-1")]);
        nursery(reply).extend([added, entry("s1-2", "Beside")]);
        reply.response.body = ResponseBody::HolonReference(wire(1, "s1-1"));
    });
    let own = staged(&tx, "Own")?;
    assert_eq!(own.temporary_id().0, "s1-1");
    let ResponseBody::HolonReference(added) = dance(&tx, DanceRequest::GET_ALL_HOLONS)? else {
        panic!("the body changed its kind");
    };
    assert_eq!(related(&tx.bind(&added)?, "Itself"), ["Added"]);
    let all: Vec<_> = tx.staged_references().into_iter().map(Into::into).collect();
    assert_eq!(keys(&all), ["Own", "Added", "Beside"]);
    Ok(())
}

#[test]
fn a_malformed_reply_is_refused_and_changes_nothing() -> Outcome {
    fn link(reply: &mut DanceResponseEnvelope, to: HolonReferenceWire) {
        nursery(reply)[0]
            .relationships
            .insert("Knows".to_relationship_name(), vec![to]);
    }
    type Fault = fn(&mut DanceResponseEnvelope);
    let faults: [(Fault, Kind); 9] = [
        (|it| it.session = None, Kind::InvalidWireFormat),
        (|it| session(it).tx_id = None, Kind::InvalidParameter),
        (
            |it| session(it).tx_id = Some(TxId(2)),
            Kind::CrossTransactionReference,
        ),
        (
            |it| nursery(it).push(entry("s1-1", "Again")),
            Kind::InvalidWireFormat,
        ),
        (
            |it| {
                session(it).staged_holons.keyed_index =
                    [("k".into(), TemporaryId::default())].into()
            },
            Kind::InvalidWireFormat,
        ),
        (
            |it| link(it, wire(2, "s1-1")),
            Kind::CrossTransactionReference,
        ),
        (
            |it| link(it, wire(1, "nowhere")),
            Kind::InvalidHolonReference,
        ),
        (
            |it| it.response.body = ResponseBody::HolonReference(wire(1, "nowhere")),
            Kind::InvalidHolonReference,
        ),
        (
            |it| {
                *it = DanceResponseEnvelope {
                    response: Err(HolonError::LimitExceeded("pools".into())).into(),
                    session: None,
                }
            },
            Kind::LimitExceeded,
        ),
    ];
    for (fault, kind) in faults {
        let tx = echoing(move |reply| {
            nursery(reply)[0].property_map.clear();
            session(reply).local_holon_space = Some(LocalId(vec![1]));
            fault(reply);
        });
        let ada = staged(&tx, "Ada")?;
        refused(dance(&tx, "custom"), kind);
        assert_eq!(ada.key()?, Some("Ada".into()));
        assert_eq!(tx.space_manager().space_holon_id(), None);
    }
    Ok(())
}

#[test]
fn the_space_id_is_learned_once() -> Outcome {
    let tx = echoing(|reply| {
        let id = &mut session(reply).local_holon_space;
        *id = Some(LocalId(vec![if id.is_none() { 1 } else { 2 }]));
    });
    dance(&tx, "custom")?;
    refused(dance(&tx, "custom"), Kind::InvalidState);
    assert_eq!(tx.space_manager().space_holon_id(), Some(LocalId(vec![1])));
    Ok(())
}

#[test]
fn a_body_that_does_not_answer_the_request_is_refused() {
    let stranger = SavedHolon {
        saved_id: LocalId(vec![2]),
        original_id: None,
        property_map: PropertyMap::new(),
    };
    for body in [
        ResponseBody::Holons(vec![]),
        ResponseBody::Holons(vec![Some(stranger)]),
        ResponseBody::NodeCollection(vec![]),
    ] {
        let tx = echoing(move |reply| reply.response.body = body.clone());
        let holon = tx.smart_reference(LocalId(vec![1]));
        refused(holon.into_model(), Kind::InvalidWireFormat);
        refused(holon.all_related_holons(), Kind::InvalidWireFormat);
        refused(
            tx.effective_descriptor(&(&holon).into()),
            Kind::InvalidWireFormat,
        );
        refused(tx.mutation().delete_holon(holon), Kind::InvalidWireFormat);
        refused(tx.lookup().get_all_holons(), Kind::InvalidWireFormat);
        refused(find(&tx, "Ada"), Kind::InvalidWireFormat);
        refused(tx.commit(), Kind::InvalidWireFormat);
        assert!(tx.check_writable().is_ok());
    }
}

#[test]
fn a_transport_failure_is_a_failed_response() -> Outcome {
    let failure = || HolonError::ConductorError("gone".into());
    let tx = manager_over(move |_| Err(failure())).open_transaction();
    let response = tx.dance(DanceRequest::standalone("custom", RequestBody::None))?;
    assert_eq!(
        (response.status_code, response.error),
        (ResponseStatusCode::ServerError, Some(failure()))
    );
    Ok(())
}

#[test]
#[traced_test]
fn the_client_logs_its_dances_commits_and_refusals() {
    let space = Space::new();
    let tx = space.begin();
    staged(&tx, "Ada").unwrap();
    assert!(!logs_contain("CommitRequestStatus"));
    space.run(&tx, TransactionAction::Commit).unwrap();
    space.run(&tx, TransactionAction::Commit).unwrap_err();
    for line in [
        "holons_client::session: began a transaction tx=1",
        "sending a dance dance=\"commit\" tx=1 staged=1 transient=0",
        "the dance ended dance=\"commit\" status=OK",
        "CommitRequestStatus is Complete tx=1",
        "a command failed kind=TransactionAlreadyCommitted",
    ] {
        assert!(logs_contain(line), "{line}");
    }
}
