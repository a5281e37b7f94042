//! Faults in how the guest answers dances.

use dance_test::prelude::*;
use holons_client::DanceTransport;
use holons_model::{
    DanceRequestEnvelope, DanceResponseEnvelope, EffectiveDescriptor, HolonReferenceWire, LocalId,
    QueryMember, QueryNode, ResponseBody, StagedHolon, StagedState, TemporaryId, TransientHolon,
};

use super::Entries;
use super::doubles::{Outcome, dance, reply};

const COMMIT: &str = DanceRequest::COMMIT;

pub const COMMITS: Entries = &[
    ("a commit returns too few holons", |guest| {
        saved_holons(guest, |saved| drop(saved.pop()))
    }),
    ("a commit returns too many holons", |guest| {
        saved_holons(guest, |saved| saved.extend(saved.first().cloned()))
    }),
    ("a commit miscounts its attempts", |guest| {
        report(guest, COMMIT, |it| set(it, "CommitsAttempted", 0))
    }),
    ("a commit always says Complete", |guest| {
        report(guest, COMMIT, |it| {
            set(it, "CommitRequestStatus", "Complete")
        })
    }),
    ("a commit saves abandoned holons", |guest| {
        restaged(guest, |entry| {
            if entry.staged_state == StagedState::Abandoned && entry.versioned_source_id.is_none() {
                entry.staged_state = StagedState::ForCreate;
            }
        })
    }),
    ("a change of links alone makes a version", |guest| {
        restaged(guest, |entry| {
            if entry.staged_state == StagedState::ForUpdateGraphOnly {
                entry.staged_state = StagedState::ForUpdateNewVersion;
            }
        })
    }),
    ("an untouched update makes a version", |guest| {
        restaged(guest, |entry| {
            if entry.staged_state == StagedState::ForUpdate {
                entry.staged_state = StagedState::ForUpdateNewVersion;
            }
        })
    }),
    ("a commit leaves its holons staged", |guest| {
        entries(guest, |entry| {
            if !entry.staged_state.is_live() && entry.versioned_source_id.is_none() {
                entry.staged_state = StagedState::ForCreate;
            }
        })
    }),
    ("a commit is Incomplete for another cause", |guest| {
        entries(guest, |entry| {
            entry.errors.fill(HolonError::Misc("another cause".into()));
        })
    }),
    ("a rejection loses its findings", |guest| {
        entries(guest, |entry| entry.findings.clear())
    }),
    ("a finding names the wrong rule", |guest| {
        entries(guest, |entry| {
            for finding in &mut entry.findings {
                finding.rule_key = Some(Rule::AcyclicExtendsLineage.key());
            }
        })
    }),
    ("a rejected commit writes a holon", |guest| {
        dance(guest, COMMIT, |honest, request| {
            let reply = honest.send(request.clone())?;
            let mut entries = reply.session.iter().flat_map(|it| &it.staged_holons.holons);
            if entries.any(|it| !it.findings.is_empty()) {
                save_a_stray(honest, request)?;
            }
            Ok(reply)
        })
    }),
];

pub const READS: Entries = &[
    ("a query misses a member", |guest| {
        query(guest, |_, members| drop(members.pop()))
    }),
    ("a query also returns its source", |guest| {
        query(guest, |source, members| {
            let reference = source.clone();
            members.push(QueryMember {
                reference,
                key: None,
            });
        })
    }),
    ("get-all misses the newest holon", |guest| {
        listed(guest, |ids| drop(ids.pop()))
    }),
    ("get-all lists a holon twice", |guest| {
        listed(guest, |ids| ids.extend(ids.last().cloned()))
    }),
    ("a version is read without its lineage", |guest| {
        reply(guest, DanceRequest::GET_HOLONS_BY_IDS, |reply| {
            if let ResponseBody::Holons(holons) = &mut reply.response.body {
                let holons = holons.iter_mut().flatten();
                holons.for_each(|it| it.original_id = None);
            }
        })
    }),
    ("a failed lookup gives the wrong error", |guest| {
        reply(guest, DanceRequest::GET_HOLON_BY_KEY, |reply| {
            if let Some(error) = &mut reply.response.error {
                *error = HolonError::Misc(error.to_string());
            }
        })
    }),
    ("a type has no defaults", |guest| {
        types(guest, |it| {
            it.properties.iter_mut().for_each(|it| it.default = None);
        })
    }),
    ("no relationship is definitional", |guest| {
        types(guest, |it| {
            let all = it.relationships.iter_mut();
            all.for_each(|it| it.is_definitional = false);
        })
    }),
    ("every relationship allows duplicates", |guest| {
        types(guest, |it| {
            let all = it.relationships.iter_mut();
            all.for_each(|it| it.allows_duplicates = true);
        })
    }),
];

pub const OTHERS: Entries = &[
    ("a second delete succeeds", |guest| {
        reply(guest, DanceRequest::DELETE_HOLON, |reply| {
            reply.response = Ok(ResponseBody::None).into();
        })
    }),
    ("a refused delete writes a holon", |guest| {
        dance(guest, DanceRequest::DELETE_HOLON, |honest, request| {
            let reply = honest.send(request.clone())?;
            if reply.response.error.is_some() {
                save_a_stray(honest, request)?;
            }
            Ok(reply)
        })
    }),
    ("a load skips its last record", |guest| {
        dance(guest, DanceRequest::LOAD_HOLONS, |honest, mut request| {
            if let RequestBody::LoadSet(set) = &mut request.request.body {
                set.bundles.last_mut().map(|it| it.records.pop());
            }
            honest.send(request)
        })
    }),
    ("a load miscounts its links", |guest| {
        report(guest, DanceRequest::LOAD_HOLONS, |it| {
            set(it, "LinksCreated", -1)
        })
    }),
];

/// Edits the holon that answers a commit or a load.
pub fn report(
    guest: Bootstrap,
    name: &'static str,
    edit: impl Fn(&mut TransientHolon) + Clone + Send + Sync + 'static,
) -> Bootstrap {
    reply(guest, name, move |reply| {
        if let ResponseBody::HolonReference(HolonReferenceWire::Transient { id, .. }) =
            &reply.response.body
            && let Some(session) = &mut reply.session
        {
            let holons = session.transient_holons.holons.iter_mut();
            holons.filter(|it| it.id == *id).for_each(&edit);
        }
    })
}

pub fn set(holon: &mut TransientHolon, name: &str, value: impl ToBaseValue) {
    let properties = &mut holon.property_map;
    properties.insert(name.to_property_name(), value.to_base_value());
}

fn saved_holons(guest: Bootstrap, edit: fn(&mut Vec<HolonReferenceWire>)) -> Bootstrap {
    report(guest, COMMIT, move |response| {
        response.relationships.get_mut("SavedHolons").map(edit);
    })
}

/// Edits each entry of the Nursery that a commit returns.
pub fn entries(guest: Bootstrap, edit: fn(&mut StagedHolon)) -> Bootstrap {
    reply(guest, COMMIT, move |reply| {
        let sessions = reply.session.iter_mut();
        sessions
            .flat_map(|it| &mut it.staged_holons.holons)
            .for_each(edit);
    })
}

/// Edits each entry of the Nursery before the guest commits it.
fn restaged(guest: Bootstrap, edit: fn(&mut StagedHolon)) -> Bootstrap {
    dance(guest, COMMIT, move |honest, mut request| {
        let sessions = request.session.iter_mut();
        sessions
            .flat_map(|it| &mut it.staged_holons.holons)
            .for_each(edit);
        honest.send(request)
    })
}

/// Commits a holon that nobody staged.
pub fn save_a_stray(
    honest: &dyn DanceTransport,
    mut envelope: DanceRequestEnvelope,
) -> Outcome<DanceResponseEnvelope> {
    envelope.request = DanceRequest::standalone(COMMIT, RequestBody::None);
    if let Some(session) = &mut envelope.session {
        let key = [("Key".to_property_name(), "Stray".to_base_value())];
        let stray = StagedHolon::for_create(TemporaryId("stray".into()), key.into());
        session.transient_holons = Default::default();
        session.staged_holons = Default::default();
        session.staged_holons.holons.push(stray);
    }
    honest.send(envelope)
}

fn query(guest: Bootstrap, edit: fn(&HolonReferenceWire, &mut Vec<QueryMember>)) -> Bootstrap {
    reply(guest, DanceRequest::QUERY_RELATIONSHIPS, move |reply| {
        if let ResponseBody::NodeCollection(nodes) = &mut reply.response.body {
            for QueryNode {
                source_holon,
                relationships,
            } in nodes
            {
                relationships
                    .values_mut()
                    .for_each(|members| edit(source_holon, members));
            }
        }
    })
}

fn listed(guest: Bootstrap, edit: fn(&mut Vec<LocalId>)) -> Bootstrap {
    reply(guest, DanceRequest::GET_ALL_HOLONS, move |reply| {
        if let ResponseBody::HolonCollection(ids) = &mut reply.response.body {
            edit(ids);
        }
    })
}

fn types(guest: Bootstrap, edit: fn(&mut EffectiveDescriptor)) -> Bootstrap {
    reply(
        guest,
        DanceRequest::GET_EFFECTIVE_DESCRIPTOR,
        move |reply| {
            if let ResponseBody::Descriptor(descriptor) = &mut reply.response.body {
                edit(descriptor);
            }
        },
    )
}
