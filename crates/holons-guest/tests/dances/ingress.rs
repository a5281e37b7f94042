//! Which names, types, bodies and sizes the adapter admits.

use holons_guest::{MAX_HOLONS_PER_DANCE, MAX_REFERENCES_PER_DANCE, dance_adapter};
use holons_model::HolonErrorKind::*;
use holons_model::*;

use crate::space::{Space, TX, name, unknown_id};

pub fn get_all() -> DanceRequest {
    DanceRequest::standalone(DanceRequest::GET_ALL_HOLONS, RequestBody::None)
}

/// Sends what must be refused, with its session echoed and not even a space holon written.
#[track_caller]
pub fn refusal(envelope: DanceRequestEnvelope) -> HolonErrorKind {
    let storage = Space::bare().storage;
    let session = envelope.session.clone();
    let reply = dance_adapter(&storage, envelope);
    assert!(reply.session == session);
    assert_eq!(storage.actions_written(), 0);
    let error = reply.response.error.unwrap();
    assert_eq!(reply.response.status_code, error.status_code());
    error.kind()
}

#[test]
fn each_dance_takes_only_its_own_type_and_body() {
    let types = [
        DanceType::Standalone,
        DanceType::QueryMethod(vec![HolonReferenceWire::Smart(unknown_id())]),
        DanceType::DeleteMethod(unknown_id()),
    ];
    let bodies = [
        RequestBody::None,
        RequestBody::HolonId(unknown_id().into()),
        RequestBody::HolonIds(vec![]),
        RequestBody::Key("a".into()),
        RequestBody::QueryExpression(QueryExpression::new(name("A"))),
        RequestBody::LoadSet(LoadSet::default()),
    ];
    for (dance, admitted) in [
        (DanceRequest::COMMIT, &[(0, 0)][..]),
        (DanceRequest::LOAD_HOLONS, &[(0, 5)]),
        (DanceRequest::DELETE_HOLON, &[(2, 0)]),
        (DanceRequest::GET_ALL_HOLONS, &[(0, 0)]),
        (DanceRequest::GET_HOLON_BY_ID, &[(0, 1)]),
        (DanceRequest::GET_HOLONS_BY_IDS, &[(0, 2)]),
        (DanceRequest::GET_HOLON_BY_KEY, &[(0, 3)]),
        (DanceRequest::GET_EFFECTIVE_DESCRIPTOR, &[(0, 1), (1, 0)]),
        (DanceRequest::GET_INVERSE_NAMES, &[(0, 1), (1, 0)]),
        (DanceRequest::QUERY_RELATIONSHIPS, &[(1, 4)]),
        (DanceRequest::FETCH_ALL_RELATED_HOLONS, &[(1, 0)]),
    ] {
        for (type_index, dance_type) in types.iter().enumerate() {
            for (body_index, body) in bodies.iter().enumerate() {
                let request = DanceRequest::new(dance, dance_type.clone(), body.clone());
                let mut space = Space::bare();
                if admitted.contains(&(type_index, body_index)) {
                    let error = space.dance(request).err().map(|it| it.kind());
                    assert!(
                        matches!(error, None | Some(HolonNotFound)),
                        "{dance}: {error:?}"
                    );
                } else {
                    assert_eq!(refusal(space.envelope(request)), InvalidParameter);
                }
            }
        }
    }
}

#[test]
fn a_request_needs_a_known_name_a_session_and_a_transaction() {
    let waltz = DanceRequest::standalone("waltz", RequestBody::None);
    assert_eq!(refusal(Space::bare().envelope(waltz)), NotImplemented);
    for session in [None, Some(SessionStateWire::default())] {
        assert_eq!(
            refusal(DanceRequestEnvelope {
                request: get_all(),
                session
            }),
            InvalidWireFormat
        );
    }
}

fn transient(number: usize) -> TransientHolon {
    TransientHolon {
        id: TemporaryId(number.to_string()),
        ..TransientHolon::default()
    }
}

#[test]
fn a_pool_may_be_as_large_as_the_limit_and_no_larger() {
    let mut space = Space::bare();
    space.session.transient_holons.holons = (0..MAX_HOLONS_PER_DANCE).map(transient).collect();
    space.dance(get_all()).unwrap();
    space
        .session
        .transient_holons
        .holons
        .push(transient(MAX_HOLONS_PER_DANCE));
    assert_eq!(refusal(space.envelope(get_all())), LimitExceeded);

    let mut space = Space::bare();
    let entry = StagedHolon::for_create(TemporaryId::default(), PropertyMap::new());
    space.session.staged_holons.holons = vec![entry; MAX_HOLONS_PER_DANCE + 1];
    assert_eq!(refusal(space.envelope(get_all())), LimitExceeded);
}

#[test]
fn references_and_ids_are_limited_too() {
    let mut space = Space::bare();
    let ids = vec![unknown_id().into(); MAX_HOLONS_PER_DANCE + 1];
    let request =
        DanceRequest::standalone(DanceRequest::GET_HOLONS_BY_IDS, RequestBody::HolonIds(ids));
    assert_eq!(refusal(space.envelope(request)), LimitExceeded);

    let mut holon = TransientHolon::default();
    let itself = HolonReferenceWire::Transient {
        tx_id: TX,
        id: holon.id.clone(),
    };
    holon
        .relationships
        .insert(name("Likes"), vec![itself; MAX_REFERENCES_PER_DANCE + 1]);
    space.session.transient_holons.holons.push(holon);
    let envelope = DanceRequestEnvelope {
        request: get_all(),
        session: Some(space.session),
    };
    let error = dance_adapter(&space.storage, envelope).response.error;
    assert_eq!(error.map(|it| it.kind()), Some(LimitExceeded));
}
