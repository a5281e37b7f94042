//! The transaction that one dance works in.

use std::collections::HashSet;

use holons_model::{
    CorePropertyTypeName, HolonError, HolonReferenceWire, LocalId, PropertyMap, RelationshipsWire,
    SerializableHolonPool, SessionStateWire, TemporaryId, ToBaseValue, TransientHolon, TxId,
};

use crate::storage::HolonStore;

const SPACE_KEY: &str = "LocalHolonSpace";

/// Why a dance failed.
pub(crate) enum Failure {
    /// It was turned down before it wrote anything.
    Refused(HolonError),
    /// The storage failed among its writes, so the whole call must be undone.
    Aborted(HolonError),
}

impl From<HolonError> for Failure {
    fn from(error: HolonError) -> Self {
        Self::Refused(error)
    }
}

impl Failure {
    pub fn into_error(self) -> HolonError {
        let (Self::Refused(error) | Self::Aborted(error)) = self;
        error
    }
}

/// A session that passed ingress, joined to its space.
pub(crate) struct GuestContext<'a> {
    pub store: &'a HolonStore<'a>,
    pub tx_id: TxId,
    pub space: LocalId,
    pub session: &'a mut SessionStateWire,
}

impl<'a> GuestContext<'a> {
    pub fn hydrate(
        store: &'a HolonStore<'a>,
        tx_id: TxId,
        session: &'a mut SessionStateWire,
    ) -> Result<Self, Failure> {
        let space = match session.local_holon_space.clone() {
            Some(space) => space,
            None => find_or_create_space(store)?,
        };
        session.local_holon_space = Some(space.clone());
        Ok(Self {
            store,
            tx_id,
            space,
            session,
        })
    }

    /// A way to add the holons of a response to the transient pool.
    pub fn transients(&mut self) -> Transients<'_> {
        let pool = &mut self.session.transient_holons;
        Transients {
            ids: FreshIds::new("transient", pool.holons.iter().map(|holon| &holon.id)),
            tx_id: self.tx_id,
            pool,
        }
    }
}

fn find_or_create_space(store: &HolonStore) -> Result<LocalId, Failure> {
    if let Some(space) = store.space_id()? {
        return Ok(space);
    }
    let mut properties = Properties::keyed(SPACE_KEY);
    properties.set(
        CorePropertyTypeName::Description,
        "The space that these holons are saved in",
    );
    let space = store.create_space(properties.0).map_err(Failure::Aborted)?;
    tracing::info!("created the space holon {}", space.saved_id);
    Ok(space.saved_id)
}

/// The properties of a holon that the guest makes.
pub(crate) struct Properties(pub PropertyMap);

impl Properties {
    pub fn keyed(key: &str) -> Self {
        let mut properties = Self(PropertyMap::new());
        properties.set(CorePropertyTypeName::Key, key);
        properties
    }

    pub fn set(&mut self, name: CorePropertyTypeName, value: impl ToBaseValue) {
        self.0
            .insert(name.as_property_name(), value.to_base_value());
    }

    pub fn count(&mut self, name: CorePropertyTypeName, count: impl TryInto<i64>) {
        self.set(name, count.try_into().unwrap_or(i64::MAX));
    }
}

/// Mints ids that a pool does not have yet.
pub(crate) struct FreshIds {
    phase: &'static str,
    taken: HashSet<String>,
    next: usize,
}

impl FreshIds {
    const PREFIX: &str = "guest-";

    pub fn new<'i>(phase: &'static str, ids: impl Iterator<Item = &'i TemporaryId>) -> Self {
        let ours = ids.filter(|id| id.0.starts_with(Self::PREFIX));
        let taken: HashSet<_> = ours.map(|id| id.0.clone()).collect();
        Self {
            phase,
            next: taken.len(),
            taken,
        }
    }

    pub fn mint(&mut self) -> TemporaryId {
        loop {
            self.next += 1;
            let id = format!("{}{}-{}", Self::PREFIX, self.phase, self.next);
            if !self.taken.contains(&id) {
                return TemporaryId(id);
            }
        }
    }
}

pub(crate) struct Transients<'a> {
    ids: FreshIds,
    tx_id: TxId,
    pool: &'a mut SerializableHolonPool,
}

impl Transients<'_> {
    /// Adds a holon, without those of its relationships that are empty.
    pub fn add(
        &mut self,
        Properties(property_map): Properties,
        mut relationships: RelationshipsWire,
    ) -> HolonReferenceWire {
        let id = self.ids.mint();
        relationships.retain(|_, members| !members.is_empty());
        self.pool.holons.push(TransientHolon {
            id: id.clone(),
            property_map,
            relationships,
        });
        HolonReferenceWire::Transient {
            tx_id: self.tx_id,
            id,
        }
    }
}
