//! Seeded property tests: nothing that a client sends makes the guest panic.

use holons_guest::{call_zome_function, dance_adapter, read_dance_reply};
use holons_model::HolonErrorKind::*;
use holons_model::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::ingress::refusal;
use crate::space::{META_TYPE, Space, TX, name, staged, unknown_id};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn commit() -> DanceRequest {
    DanceRequest::standalone(DanceRequest::COMMIT, RequestBody::None)
}

/// A transaction that would commit, with one transient holon.
fn sound() -> Space {
    let mut space = Space::new();
    space.stage_a("Sailor", "Ann");
    space.stage_a("Harbour", "Cork");
    space
        .ship("Argo")
        .relate("CaptainedBy", &["Ann"])
        .relate("RegisteredAt", &["Cork"]);
    space
        .session
        .transient_holons
        .holons
        .push(TransientHolon::default());
    space
}

/// Sends bytes as a zome call, which must answer, and write no more than a space holon if it refuses.
fn send(space: &Space, bytes: &[u8]) -> Option<HolonErrorKind> {
    let storage = space.storage.snapshot();
    let reply = storage.atomically(|storage| call_zome_function(storage, "dance_adapter", bytes));
    let error = read_dance_reply(&reply.unwrap()).unwrap().response.error?;
    let space_holon = 4;
    assert!(storage.actions_written() <= space.storage.actions_written() + space_holon);
    Some(error.kind())
}

fn bad_reference() -> impl Strategy<Value = (HolonReferenceWire, HolonErrorKind)> {
    let other_tx = || {
        any::<u64>()
            .prop_filter("ours", |it| *it != TX.0)
            .prop_map(TxId)
    };
    let absent = || "[a-z]{1,8}".prop_map(TemporaryId);
    use HolonReferenceWire::{Smart, Staged, Transient};
    prop_oneof![
        other_tx().prop_map(|tx_id| (
            Staged {
                tx_id,
                id: TemporaryId("Ann".into())
            },
            CrossTransactionReference
        )),
        other_tx().prop_map(|tx_id| (
            Transient {
                tx_id,
                id: TemporaryId::default()
            },
            CrossTransactionReference
        )),
        absent().prop_map(|id| (Staged { tx_id: TX, id }, InvalidHolonReference)),
        absent().prop_map(|id| (Transient { tx_id: TX, id }, InvalidHolonReference)),
        vec(0..0x84_u8, 0..60).prop_map(|bytes| (Smart(LocalId(bytes)), InvalidHolonReference)),
    ]
}

const NAMES: &[&str] = &[
    "DescribedBy",
    "DescribedBy",
    "Extends",
    "ComponentOf",
    "InstanceProperties",
    "InstanceRelationships",
    "HasInverse",
    "TargetType",
    "ValueType",
    "Constraints",
    "CaptainedBy",
    "Predecessor",
    "Successor",
    "",
];
const SAVED: &[&str] = &[
    "Ann",
    "Argo",
    "Ship.HolonType",
    "Logbook.HolonType",
    "RulesSchema",
    META_TYPE,
];
const ENTRIES: usize = 4;

/// A state, a source, a committed id, and edges, each chosen without regard to sense.
type Tangle = (u8, Index, Index, Vec<(&'static str, Index)>);

fn tangle() -> impl Strategy<Value = Tangle> {
    (
        0..9_u8,
        any::<Index>(),
        any::<Index>(),
        vec((select(NAMES), any::<Index>()), 0..5),
    )
}

fn tangled_entry(
    number: usize,
    (state, source, id, edges): Tangle,
    saved: &[LocalId],
) -> StagedHolon {
    let mut entry = StagedHolon::for_create(TemporaryId(number.to_string()), PropertyMap::new());
    entry.property_map.insert(
        "TypeName".to_property_name(),
        (*id.get(NAMES)).to_base_value(),
    );
    entry.staged_state = match state {
        0 => StagedState::ForUpdate,
        1 => StagedState::ForUpdateGraphOnly,
        2 => StagedState::ForUpdateNewVersion,
        3 => StagedState::Abandoned,
        4 | 5 => StagedState::Committed(id.get(saved).clone()),
        _ => StagedState::ForCreate,
    };
    if state < 5 {
        entry.versioned_source_id = Some(source.get(saved).clone());
        entry
            .copied_links
            .insert(name(source.get::<&str>(NAMES)), vec![id.get(saved).clone()]);
    }
    for (along, target) in edges {
        let target = target.index(saved.len() + ENTRIES);
        entry
            .relationships
            .entry(name(along))
            .or_default()
            .push(match saved.get(target) {
                Some(id) => HolonReferenceWire::Smart(id.clone()),
                None => staged(&(target - saved.len()).to_string()),
            });
    }
    entry
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn arbitrary_bytes_are_refused(bytes in vec(any::<u8>(), 0..200)) {
        prop_assert_eq!(send(&Space::bare(), &bytes), Some(InvalidWireFormat));
    }

    #[test]
    fn a_damaged_envelope_is_refused_or_answered(
        damage in vec((any::<Index>(), any::<u8>()), 1..3),
        cut in proptest::option::weighted(0.1, any::<Index>()),
    ) {
        let space = sound();
        let mut bytes = encode(&space.envelope(commit())).unwrap();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        send(&space, &bytes);
    }

    #[test]
    fn a_bad_reference_is_refused_wherever_it_is((reference, kind) in bad_reference(), place in 0..5_usize) {
        let mut envelope = sound().envelope(commit());
        let session = envelope.session.as_mut().unwrap();
        let relationships = match session.staged_holons.holons.get_mut(place) {
            Some(entry) => &mut entry.relationships,
            None => &mut session.transient_holons.holons[0].relationships,
        };
        if place == 4 {
            envelope.request.dance_name = DanceRequest::FETCH_ALL_RELATED_HOLONS.into();
            envelope.request.dance_type = DanceType::QueryMethod(vec![reference]);
        } else {
            relationships.entry(name("DescribedBy")).or_default().push(reference);
        }
        prop_assert_eq!(refusal(envelope), kind);
    }

    #[test]
    fn a_malformed_pool_is_refused(fault in 0..9, place in 0..3_usize, text in "[a-z]{1,8}") {
        let mut space = sound();
        let SessionStateWire { staged_holons, transient_holons, local_holon_space, .. } = &mut space.session;
        let entry = &mut staged_holons.holons[place];
        let bad_id = LocalId(text.clone().into_bytes());
        let transient = HolonReferenceWire::Transient { tx_id: TX, id: TemporaryId::default() };
        match fault {
            0 => drop(staged_holons.keyed_index.insert("Ann__1_staged".into(), TemporaryId(text))),
            1 => drop(transient_holons.keyed_index.insert("a__1_transient".into(), TemporaryId(text))),
            2 => staged_holons.holons.extend_from_within(place..=place),
            3 => entry.staged_state = StagedState::ForUpdateNewVersion,
            4 => entry.versioned_source_id = Some(unknown_id()),
            5 => entry.staged_state = StagedState::Committed(bad_id),
            6 => drop(entry.copied_links.insert(name(&text), vec![bad_id])),
            7 => *local_holon_space = Some(bad_id),
            _ => drop(entry.relationships.insert(name(&text), vec![transient])),
        }
        let expected = match fault {
            0..5 => InvalidWireFormat,
            5..8 => InvalidHolonReference,
            _ => InvalidRelationship,
        };
        prop_assert_eq!(refusal(space.envelope(commit())), expected);
    }

    #[test]
    fn a_well_formed_nursery_gets_a_status_however_tangled(entries in vec(tangle(), ENTRIES), deleted: bool) {
        let mut space = sound();
        space.save();
        let saved: Vec<_> = SAVED.iter().map(|key| space.id(key)).collect();
        if deleted {
            space.delete(saved[0].clone()).unwrap();
        }
        let entries = entries.into_iter().enumerate();
        space.session.staged_holons.holons = entries.map(|(number, it)| tangled_entry(number, it, &saved)).collect();
        let subject = DanceType::QueryMethod(vec![staged("0")]);
        let describe = DanceRequest::new(DanceRequest::GET_EFFECTIVE_DESCRIPTOR, subject, RequestBody::None);
        let before = space.storage.actions_written();
        dance_adapter(&space.storage, space.envelope(describe));
        if space.commit().status() == "Rejected" {
            prop_assert_eq!(space.storage.actions_written(), before);
        }
    }
}
