//! The real zome answers bad envelopes with typed refusals, and survives dances at the same time.

use dance_test::conductor_support::*;
use holons_guest::{MAX_HOLONS_PER_DANCE, MemoryStorage, call_zome_function, read_dance_reply};
use holons_model::HolonErrorKind::*;
use holons_model::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use rstest::rstest;

use crate::zome_support::*;

/// A commit that would succeed, but for one fault in its session.
fn commit_with(fault: impl FnOnce(&mut SessionStateWire)) -> Vec<u8> {
    let mut commit = commit_of("Ada");
    fault(commit.session.as_mut().unwrap());
    encode(&commit).unwrap()
}

fn commit_relating(member: HolonReferenceWire) -> Vec<u8> {
    commit_with(|session| {
        let ada = &mut session.staged_holons.holons[0];
        ada.relationships
            .insert("Likes".to_relationship_name(), vec![member]);
    })
}

fn staged(tx_id: TxId, id: &str) -> HolonReferenceWire {
    HolonReferenceWire::Staged {
        tx_id,
        id: TemporaryId(id.into()),
    }
}

fn commit_as(name: &str, body: RequestBody) -> Vec<u8> {
    let request = DanceRequest::standalone(name, body);
    encode(&DanceRequestEnvelope {
        request,
        ..commit_of("Ada")
    })
    .unwrap()
}

fn one_holon_too_many(session: &mut SessionStateWire) {
    let holon = |n: usize| TransientHolon {
        id: TemporaryId(n.to_string()),
        ..Default::default()
    };
    session.transient_holons.holons = (0..=MAX_HOLONS_PER_DANCE).map(holon).collect();
}

#[rstest]
#[case::no_bytes(vec![], InvalidWireFormat)]
#[case::deep_nesting([&b"\x81\xA1x"[..], &[0x91; 1_000_000]].concat(), InvalidWireFormat)]
#[case::no_session(encode(&DanceRequestEnvelope { session: None, ..get_all() }).unwrap(), InvalidWireFormat)]
#[case::no_transaction(commit_with(|session| session.tx_id = None), InvalidWireFormat)]
#[case::other_transaction(commit_relating(staged(TxId(2), "Ada")), CrossTransactionReference)]
#[case::dangling_reference(commit_relating(staged(TX, "Bob")), InvalidHolonReference)]
#[case::malformed_id(commit_relating(HolonReferenceWire::Smart(LocalId(vec![1]))), InvalidHolonReference)]
#[case::bad_pool_index(
    commit_with(|it| it.staged_holons.keyed_index = [("Bob".into(), TemporaryId("Bob".into()))].into()),
    InvalidWireFormat
)]
#[case::repeated_id(commit_with(|it| it.staged_holons.holons.extend_from_within(..)), InvalidWireFormat)]
#[case::oversized_pool(commit_with(one_holon_too_many), LimitExceeded)]
#[case::unknown_dance(commit_as("comit", RequestBody::None), NotImplemented)]
#[case::wrong_body(commit_as(DanceRequest::COMMIT, RequestBody::Key("Ada".into())), InvalidParameter)]
#[tokio::test]
async fn a_bad_envelope_gets_a_typed_refusal(#[case] bytes: Vec<u8>, #[case] kind: HolonErrorKind) {
    let backend = lease_test_conductor().await;

    let outcome = backend.holons().attempt_raw("dance_adapter", bytes);

    let DanceResponseEnvelope { response, .. } = outcome.assert_wrote_nothing().assert_ok();
    let error = response.error.expect("the dance succeeded");
    assert_eq!(
        (error.kind(), response.status_code),
        (kind, error.status_code()),
        "{error}"
    );
}

#[tokio::test]
async fn damaged_envelopes_never_trap_the_zome_and_fare_as_they_do_in_memory() {
    let backend = lease_test_conductor().await;
    let memory = MemoryStorage::new();
    let valid = commit_relating(staged(TX, "Ada"));
    let verdict = |reply: &[u8]| {
        read_dance_reply(reply)
            .unwrap()
            .response
            .error
            .map(|it| it.kind())
    };
    let config = ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    };

    let result = TestRunner::new(config).run(&vec((any::<Index>(), 0..8u8), 1..3), |flips| {
        let mut bytes = valid.clone();
        for (place, bit) in flips {
            *place.get_mut(&mut bytes) ^= 1 << bit;
        }
        let in_memory = memory.atomically(|it| call_zome_function(it, "dance_adapter", &bytes))?;
        let in_zome = backend.holons().call_raw("dance_adapter", bytes)?;
        prop_assert_eq!(verdict(&in_zome), verdict(&in_memory));
        Ok(())
    });

    result.unwrap();
    let actions = backend.cast().counts().unwrap().actions;
    assert_eq!(actions, memory.actions_written() as u64);
    assert!(actions > 4, "no damaged envelope got as far as a commit");
}

#[tokio::test]
async fn dances_on_one_cell_at_once_lose_no_write_and_share_one_space() {
    let backend = lease_test_conductor().await;
    let holons = &backend.holons();
    let keys = ["a", "b", "c", "d", "e", "f"];

    let answers = std::thread::scope(|scope| {
        let dancers = keys.map(|key| scope.spawn(move || dance(holons, &commit_of(key))));
        dancers.map(|dancer| dancer.join().unwrap())
    });

    let space = space(holons);
    let mut saved = vec![space.clone()];
    for DanceResponseEnvelope { response, session } in answers {
        assert_eq!(response.error, None);
        let session = session.unwrap();
        assert_eq!(session.local_holon_space.as_ref(), Some(&space));
        saved.push(session.staged_holons.holons[0].saved_id().unwrap().clone());
    }
    let ResponseBody::HolonCollection(mut listed) = dance(holons, &get_all()).response.body else {
        panic!("get-all gave no collection");
    };
    saved.sort();
    listed.sort();
    assert_eq!(listed, saved);
}
