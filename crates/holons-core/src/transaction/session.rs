//! Pools leaving and entering a transaction: with a dance, or by export and import.

use std::collections::{HashMap, HashSet};

use holons_model::{
    DanceRequest, DanceResponse, DanceType, HolonError, HolonReferenceWire, RelationshipsWire,
    ResponseBody, SerializableHolonPool, SessionStateWire, TemporaryId, TransientHolon,
};

use super::TransactionContext;
use crate::pool::{Phase, Pool, PooledHolon};
use crate::reference::Place;

/// Which pools travel with a dance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SessionScope {
    /// Neither: the dance concerns saved holons only.
    NoPools,
    /// The Nursery, which never refers to a transient holon.
    Nursery,
    /// Both.
    BothPools,
}

impl SessionScope {
    /// The least that `request` needs. A dance that this crate does not know gets both pools.
    pub fn of(request: &DanceRequest) -> Self {
        let of_source = |source: &HolonReferenceWire| match source {
            HolonReferenceWire::Smart(_) => Self::NoPools,
            HolonReferenceWire::Staged { .. } => Self::Nursery,
            HolonReferenceWire::Transient { .. } => Self::BothPools,
        };
        match (request.dance_name.as_str(), &request.dance_type) {
            (DanceRequest::COMMIT | DanceRequest::LOAD_HOLONS, _) => Self::Nursery,
            (DanceRequest::DELETE_HOLON, _) => Self::NoPools,
            _ if !Self::is_read(request) => Self::BothPools,
            (_, DanceType::QueryMethod(sources)) => {
                sources.iter().map(of_source).max().unwrap_or(Self::NoPools)
            }
            _ => Self::NoPools,
        }
    }

    pub(super) fn is_read(request: &DanceRequest) -> bool {
        matches!(
            request.dance_name.as_str(),
            DanceRequest::GET_ALL_HOLONS
                | DanceRequest::GET_HOLON_BY_ID
                | DanceRequest::GET_HOLONS_BY_IDS
                | DanceRequest::GET_HOLON_BY_KEY
                | DanceRequest::GET_EFFECTIVE_DESCRIPTOR
                | DanceRequest::GET_INVERSE_NAMES
                | DanceRequest::QUERY_RELATIONSHIPS
                | DanceRequest::FETCH_ALL_RELATED_HOLONS
        )
    }
}

impl TransactionContext {
    /// Lends the session state to `send`, and takes in the state that comes back.
    ///
    /// A pool that travelled is replaced by the returned one. Holons returned in a pool that stayed
    /// are added to it, under new ids where theirs are taken. A malformed state changes nothing.
    pub fn exchange_session(
        &self,
        scope: SessionScope,
        send: impl FnOnce(SessionStateWire) -> Result<(DanceResponse, SessionStateWire), HolonError>,
    ) -> Result<DanceResponse, HolonError> {
        let _writer = (scope != SessionScope::NoPools).then(|| self.writer.lock());
        let mut session = SessionStateWire {
            tx_id: Some(self.tx_id),
            local_holon_space: self.space.space_holon_id(),
            ..SessionStateWire::default()
        };
        if scope >= SessionScope::Nursery {
            let state = self.state.lock();
            let staged = state.nursery.holons().iter().map(PooledHolon::to_staged);
            session.staged_holons.holons = staged.collect();
            if scope == SessionScope::BothPools {
                let transients = state.transients.holons().iter();
                session.transient_holons.holons = transients.map(|it| it.to_transient()).collect();
            }
        }
        let (mut response, returned) = send(session)?;
        self.absorb(scope, returned, &mut response.body)?;
        Ok(response)
    }

    /// Every transient holon, as data that another transaction can import.
    pub fn export_transients(&self) -> SerializableHolonPool {
        let pool = &self.state.lock().transients;
        let keyed = pool.holons().iter().filter(|holon| holon.key().is_some());
        SerializableHolonPool {
            holons: pool.holons().iter().map(|it| it.to_transient()).collect(),
            keyed_index: keyed
                .map(|holon| (pool.versioned_key(holon), holon.id.clone()))
                .collect(),
        }
    }

    /// Takes in exported transient holons under their own ids, skipping those imported before.
    ///
    /// Their staged members are dropped, since no Nursery comes with them.
    pub fn import_transients(&self, pool: &SerializableHolonPool) -> Result<(), HolonError> {
        let ids = checked_ids(pool, |holon| &holon.id)?;
        let _writer = self.writer.lock();
        let transients = &mut self.state.lock().transients;
        let mut arrivals = Vec::new();
        for holon in &pool.holons {
            let holon = self.rehome(holon, |id| ids.contains(id) || transients.contains(id))?;
            match transients.get(&holon.id) {
                Ok(own) if own.is_imported || own.to_transient() == holon => {}
                Ok(own) => {
                    let fault = format!("{} already has the id {}", own.label(), own.id);
                    return Err(HolonError::DuplicateError(fault));
                }
                Err(_) => arrivals.push(holon),
            }
        }
        for holon in arrivals {
            transients.insert(PooledHolon {
                is_imported: true,
                ..holon.into()
            });
        }
        Ok(())
    }

    fn rehome(
        &self,
        holon: &TransientHolon,
        exists: impl Fn(&TemporaryId) -> bool,
    ) -> Result<TransientHolon, HolonError> {
        let mut holon = holon.clone();
        for members in holon.relationships.values_mut() {
            members.retain(|member| !matches!(member, HolonReferenceWire::Staged { .. }));
            for member in members {
                if let HolonReferenceWire::Transient { tx_id, id } = member {
                    *tx_id = self.tx_id;
                    if !exists(id) {
                        return Err(dangling(Phase::Transient, id));
                    }
                }
            }
        }
        Ok(holon)
    }

    fn absorb(
        &self,
        scope: SessionScope,
        returned: SessionStateWire,
        body: &mut ResponseBody,
    ) -> Result<(), HolonError> {
        let (mut transients, mut staged) = (returned.transient_holons, returned.staged_holons);
        let transient_ids = checked_ids(&transients, |holon| &holon.id)?;
        let staged_ids = checked_ids(&staged, |holon| &holon.id)?;
        let has_arrivals = !transient_ids.is_empty() || !staged_ids.is_empty();
        let _writer = has_arrivals.then(|| self.writer.lock());
        let mut state = self.state.lock();
        let [new_transients, new_staged] = [
            (Phase::Transient, transient_ids, SessionScope::BothPools),
            (Phase::Staged, staged_ids, SessionScope::Nursery),
        ]
        .map(|(phase, ids, needs)| Arrivals::new(state.pool(phase), ids, scope >= needs));

        let mut resolve = |wire: &mut HolonReferenceWire| {
            self.check_tx_id(wire)?;
            let Place::Pooled(phase, id) = Place::from(&*wire) else {
                return Ok(());
            };
            let arrivals = match phase {
                Phase::Transient => &new_transients,
                Phase::Staged => &new_staged,
            };
            if let Some(renamed) = arrivals.renamed.get(id) {
                *wire = phase.wire(self.tx_id, renamed.clone());
            } else if !arrivals.ids.contains(id)
                && (arrivals.replace_pool || !state.pool(phase).contains(id))
            {
                return Err(dangling(phase, id));
            }
            Ok(())
        };
        let relationships = (transients.holons.iter_mut().map(|it| &mut it.relationships))
            .chain(staged.holons.iter_mut().map(|it| &mut it.relationships));
        relationships
            .flat_map(RelationshipsWire::values_mut)
            .flatten()
            .chain(references_in(body))
            .try_for_each(&mut resolve)?;
        if let Some(id) = returned.local_holon_space {
            self.space.learn_space_id(id)?;
        }
        new_transients.enter(&mut state.transients, transients.holons);
        new_staged.enter(&mut state.nursery, staged.holons);
        Ok(())
    }
}

/// The holons that a reply brings for one pool.
struct Arrivals {
    ids: HashSet<TemporaryId>,
    replace_pool: bool,
    renamed: HashMap<TemporaryId, TemporaryId>,
}

impl Arrivals {
    fn new(pool: &mut Pool, ids: HashSet<TemporaryId>, replace_pool: bool) -> Self {
        let mut taken = Vec::new();
        if !replace_pool {
            taken.extend(ids.iter().filter(|id| pool.contains(id)).cloned());
            taken.sort();
        }
        let free_ids = std::iter::repeat_with(|| pool.mint_id()).filter(|id| !ids.contains(id));
        let renamed = taken.into_iter().zip(free_ids).collect();
        Self {
            ids,
            replace_pool,
            renamed,
        }
    }

    fn enter(mut self, pool: &mut Pool, holons: Vec<impl Into<PooledHolon>>) {
        let holons = holons.into_iter().map(Into::into);
        if self.replace_pool {
            return pool.replace(holons.collect());
        }
        for mut holon in holons {
            if let Some(id) = self.renamed.remove(&holon.id) {
                holon.id = id;
            }
            pool.insert(holon);
        }
    }
}

fn references_in(body: &mut ResponseBody) -> Vec<&mut HolonReferenceWire> {
    match body {
        ResponseBody::HolonReference(wire) => vec![wire],
        ResponseBody::NodeCollection(nodes) => nodes
            .iter_mut()
            .flat_map(|node| {
                let members = node.relationships.values_mut().flatten();
                (members.map(|member| &mut member.reference)).chain([&mut node.source_holon])
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// The ids of a pool in which none repeats and the key index names no other.
fn checked_ids<H>(
    pool: &SerializableHolonPool<H>,
    id_of: impl Fn(&H) -> &TemporaryId,
) -> Result<HashSet<TemporaryId>, HolonError> {
    let mut ids = HashSet::with_capacity(pool.holons.len());
    if let Some(id) = (pool.holons.iter().map(id_of)).find(|id| !ids.insert((*id).clone())) {
        let fault = format!("two holons of one pool have the id {id}");
        return Err(HolonError::InvalidWireFormat(fault));
    }
    match pool.keyed_index.iter().find(|(_, id)| !ids.contains(id)) {
        Some((key, id)) => Err(HolonError::InvalidWireFormat(format!(
            "the key index sends {:?} to {id}, which is not in the pool",
            key.as_str()
        ))),
        None => Ok(ids),
    }
}

fn dangling(phase: Phase, id: &TemporaryId) -> HolonError {
    let phase = phase.as_str();
    HolonError::InvalidHolonReference(format!("the {phase} holon {id} is not in its pool"))
}
