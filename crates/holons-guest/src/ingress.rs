//! What a request must satisfy before it touches the space.

use std::collections::HashSet;

use holons_model::{
    DanceRequest, DanceType, HolonError, HolonReferenceWire, LoadSet, LocalId, MapString,
    RelationshipName, RelationshipsWire, RequestBody, SerializableHolonPool, SessionStateWire,
    StagedHolon, StagedState, TemporaryId, TxId, is_action_hash,
};

/// The most holons in one pool, in one load, or asked for in one request.
pub const MAX_HOLONS_PER_DANCE: usize = 200_000;

/// The most references in one request, counting every member of every relationship.
pub const MAX_REFERENCES_PER_DANCE: usize = 2_000_000;

const NAME_SHOWN: usize = 64;

/// A request whose name, type and body agree.
pub(crate) enum Dance {
    Commit,
    Load(LoadSet),
    Delete(LocalId),
    GetAll,
    GetById(LocalId),
    GetByIds(Vec<LocalId>),
    GetByKey(MapString),
    Describe(HolonReferenceWire),
    InverseNames(HolonReferenceWire),
    /// One hop along one relationship, or along all.
    Query(Vec<HolonReferenceWire>, Option<RelationshipName>),
}

/// Checks a request and its session. What passes has no dangling or foreign reference.
pub(crate) fn admit(
    request: DanceRequest,
    session: &SessionStateWire,
) -> Result<(TxId, String, Dance), HolonError> {
    let tx_id = session
        .tx_id
        .ok_or_else(|| HolonError::InvalidWireFormat("the session has no transaction id".into()))?;
    let dance = parse(&request.dance_name, request.dance_type, request.body)?;
    let mut references = References {
        tx_id,
        transient: pool_ids("transient", &session.transient_holons, |holon| &holon.id)?,
        staged: pool_ids("staged", &session.staged_holons, |holon| &holon.id)?,
        seen: 0,
    };
    session.local_holon_space.iter().try_for_each(check_id)?;
    for holon in &session.transient_holons.holons {
        references.check_members(&holon.id, &holon.relationships)?;
    }
    for holon in &session.staged_holons.holons {
        references.check_staged(holon)?;
    }
    match &dance {
        Dance::Delete(id) | Dance::GetById(id) => check_id(id)?,
        Dance::GetByIds(ids) => {
            within_limit("holons asked for", ids.len(), MAX_HOLONS_PER_DANCE)?;
            ids.iter().try_for_each(check_id)?;
        }
        Dance::Describe(subject) | Dance::InverseNames(subject) => references.check(subject)?,
        Dance::Query(sources, _) => {
            within_limit("sources of a query", sources.len(), MAX_HOLONS_PER_DANCE)?;
            sources.iter().try_for_each(|it| references.check(it))?;
        }
        Dance::Commit | Dance::Load(_) | Dance::GetAll | Dance::GetByKey(_) => {}
    }
    Ok((tx_id, request.dance_name, dance))
}

fn parse(name: &str, dance_type: DanceType, body: RequestBody) -> Result<Dance, HolonError> {
    use DanceRequest as Name;
    use DanceType::{DeleteMethod, QueryMethod, Standalone};
    use RequestBody as Body;

    Ok(match (name, dance_type, body) {
        (Name::COMMIT, Standalone, Body::None) => Dance::Commit,
        (Name::LOAD_HOLONS, Standalone, Body::LoadSet(set)) => Dance::Load(set),
        (Name::DELETE_HOLON, DeleteMethod(id), Body::None) => Dance::Delete(id),
        (Name::GET_ALL_HOLONS, Standalone, Body::None) => Dance::GetAll,
        (Name::GET_HOLON_BY_ID, Standalone, Body::HolonId(id)) => {
            Dance::GetById(id.local_id().clone())
        }
        (Name::GET_HOLONS_BY_IDS, Standalone, Body::HolonIds(ids)) => {
            Dance::GetByIds(ids.iter().map(|id| id.local_id().clone()).collect())
        }
        (Name::GET_HOLON_BY_KEY, Standalone, Body::Key(key)) => Dance::GetByKey(key),
        (Name::GET_EFFECTIVE_DESCRIPTOR, dance_type, body) => {
            Dance::Describe(one_type(dance_type, body).ok_or_else(|| mismatch(name))?)
        }
        (Name::GET_INVERSE_NAMES, dance_type, body) => {
            Dance::InverseNames(one_type(dance_type, body).ok_or_else(|| mismatch(name))?)
        }
        (Name::QUERY_RELATIONSHIPS, QueryMethod(sources), Body::QueryExpression(query)) => {
            Dance::Query(sources, Some(query.relationship_name))
        }
        (Name::FETCH_ALL_RELATED_HOLONS, QueryMethod(sources), Body::None) => {
            Dance::Query(sources, None)
        }
        _ => return Err(mismatch(name)),
    })
}

fn one_type(dance_type: DanceType, body: RequestBody) -> Option<HolonReferenceWire> {
    match (dance_type, body) {
        (DanceType::Standalone, RequestBody::HolonId(id)) => {
            Some(HolonReferenceWire::Smart(id.local_id().clone()))
        }
        (DanceType::QueryMethod(mut types), RequestBody::None) if types.len() == 1 => types.pop(),
        _ => None,
    }
}

fn mismatch(name: &str) -> HolonError {
    use DanceRequest as Name;

    let expected = match name {
        Name::COMMIT | Name::GET_ALL_HOLONS => "Standalone and no body",
        Name::LOAD_HOLONS => "Standalone and a LoadSet",
        Name::DELETE_HOLON => "DeleteMethod and no body",
        Name::GET_HOLON_BY_ID => "Standalone and a HolonId",
        Name::GET_HOLONS_BY_IDS => "Standalone and HolonIds",
        Name::GET_HOLON_BY_KEY => "Standalone and a Key",
        Name::GET_EFFECTIVE_DESCRIPTOR | Name::GET_INVERSE_NAMES => {
            "Standalone and a HolonId, or a QueryMethod of one holon and no body"
        }
        Name::QUERY_RELATIONSHIPS => "QueryMethod and a QueryExpression",
        Name::FETCH_ALL_RELATED_HOLONS => "QueryMethod and no body",
        _ => {
            let shown: String = name.chars().take(NAME_SHOWN).collect();
            return HolonError::NotImplemented(format!("there is no dance {shown:?}"));
        }
    };
    HolonError::InvalidParameter(format!("the dance {name} takes {expected}"))
}

pub(crate) fn within_limit(what: &str, count: usize, limit: usize) -> Result<(), HolonError> {
    if count > limit {
        return Err(HolonError::LimitExceeded(format!(
            "{count} {what}, and one dance takes at most {limit}"
        )));
    }
    Ok(())
}

fn check_id(id: &LocalId) -> Result<(), HolonError> {
    if is_action_hash(&id.0) {
        return Ok(());
    }
    Err(HolonError::InvalidHolonReference(format!(
        "these {} bytes are not the id of a saved holon",
        id.0.len()
    )))
}

fn pool_ids<'p, H>(
    phase: &str,
    pool: &'p SerializableHolonPool<H>,
    id_of: fn(&H) -> &TemporaryId,
) -> Result<HashSet<&'p str>, HolonError> {
    let size = pool.holons.len().max(pool.keyed_index.len());
    within_limit(&format!("{phase} holons"), size, MAX_HOLONS_PER_DANCE)?;
    let mut ids = HashSet::with_capacity(pool.holons.len());
    for id in pool.holons.iter().map(id_of) {
        if !ids.insert(id.0.as_str()) {
            let cause = format!("two {phase} holons have the id {id}");
            return Err(HolonError::InvalidWireFormat(cause));
        }
    }
    for (key, id) in &pool.keyed_index {
        if !ids.contains(id.0.as_str()) {
            let cause = format!("the {phase} index maps {key} to {id}, which is not in the pool");
            return Err(HolonError::InvalidWireFormat(cause));
        }
    }
    Ok(ids)
}

struct References<'s> {
    tx_id: TxId,
    transient: HashSet<&'s str>,
    staged: HashSet<&'s str>,
    seen: usize,
}

impl References<'_> {
    fn check(&self, reference: &HolonReferenceWire) -> Result<(), HolonError> {
        let (phase, pool, tx_id, id) = match reference {
            HolonReferenceWire::Smart(id) => return check_id(id),
            HolonReferenceWire::Staged { tx_id, id } => ("staged", &self.staged, tx_id, id),
            HolonReferenceWire::Transient { tx_id, id } => {
                ("transient", &self.transient, tx_id, id)
            }
        };
        if *tx_id != self.tx_id {
            return Err(HolonError::CrossTransactionReference(format!(
                "the {phase} holon {id} is of transaction {tx_id}, not {}",
                self.tx_id
            )));
        }
        if !pool.contains(id.0.as_str()) {
            let cause = format!("the session has no {phase} holon {id}");
            return Err(HolonError::InvalidHolonReference(cause));
        }
        Ok(())
    }

    fn count(&mut self, more: usize) -> Result<(), HolonError> {
        self.seen = self.seen.saturating_add(more);
        within_limit("references or more", self.seen, MAX_REFERENCES_PER_DANCE)
    }

    fn check_members(
        &mut self,
        owner: &TemporaryId,
        relationships: &RelationshipsWire,
    ) -> Result<(), HolonError> {
        for (name, members) in relationships {
            self.count(members.len())?;
            for member in members {
                self.check(member).inspect_err(|_| {
                    tracing::debug!("{name} of {owner} has a bad member");
                })?;
            }
        }
        Ok(())
    }

    fn check_staged(&mut self, holon: &StagedHolon) -> Result<(), HolonError> {
        let id = &holon.id;
        self.check_members(id, &holon.relationships)?;
        let is_transient = |it| matches!(it, &HolonReferenceWire::Transient { .. });
        for (name, members) in &holon.relationships {
            if members.iter().any(is_transient) {
                let cause = format!("{name} of the staged holon {id} has a transient member");
                return Err(HolonError::InvalidRelationship(cause));
            }
        }
        for copied in holon.copied_links.values() {
            self.count(copied.len())?;
            copied.iter().try_for_each(check_id)?;
        }
        holon.versioned_source_id.iter().try_for_each(check_id)?;
        let cause = match (&holon.staged_state, &holon.versioned_source_id) {
            (StagedState::Committed(saved), _) => return check_id(saved),
            (StagedState::Abandoned, _) | (StagedState::ForCreate, None) => return Ok(()),
            (StagedState::ForCreate, Some(_)) => "is new, yet names a source version",
            (_, None) => "is an update, yet names no source version",
            (_, Some(_)) => return Ok(()),
        };
        Err(HolonError::InvalidWireFormat(format!(
            "the staged holon {id} {cause}"
        )))
    }
}
