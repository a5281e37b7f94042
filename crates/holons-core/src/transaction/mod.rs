//! A transaction: two pools, and the operations on them.

mod edit;
mod graph;
mod lifecycle;
mod lookup;
mod mutation;
mod reading;
mod removal;
mod session;
mod types;
mod unique;

use std::fmt;
use std::sync::Arc;

use holons_model::{HolonError, HolonReferenceWire, LocalId, TemporaryId, TxId};
use lifecycle::Lifecycle;
pub use lookup::Lookup;
pub use mutation::Mutation;
use parking_lot::{Mutex, ReentrantMutex};
pub use session::SessionScope;

use crate::pool::{Phase, Pool};
use crate::reference::{Located, Place};
use crate::{
    HolonReference, HolonSpaceManager, SmartReference, StagedReference, TransientReference,
};

/// One unit of work: transient holons, a Nursery of staged ones, and the way to the space.
///
/// It is open until a commit or load completes. References keep it alive, and it holds none.
pub struct TransactionContext {
    tx_id: TxId,
    space: Arc<HolonSpaceManager>,
    /// Never held across a dance.
    state: Mutex<State>,
    /// Held through a whole edit, and while a pool is away with the guest, so that neither
    /// overwrites the other.
    writer: ReentrantMutex<()>,
}

struct State {
    lifecycle: Lifecycle,
    transients: Pool,
    nursery: Pool,
}

impl State {
    fn pool(&mut self, phase: Phase) -> &mut Pool {
        match phase {
            Phase::Transient => &mut self.transients,
            Phase::Staged => &mut self.nursery,
        }
    }
}

impl TransactionContext {
    pub(crate) fn new(tx_id: TxId, space: Arc<HolonSpaceManager>) -> Self {
        // A pool built where no dance is possible gets imported where one is, with its ids.
        let origin = if space.initiator.is_some() { "" } else { "f" };
        let state = State {
            lifecycle: Lifecycle::Open,
            transients: Pool::new(Phase::Transient, format!("{origin}t{tx_id}-")),
            nursery: Pool::new(Phase::Staged, format!("{origin}s{tx_id}-")),
        };
        Self {
            tx_id,
            space,
            state: Mutex::new(state),
            writer: ReentrantMutex::new(()),
        }
    }

    /// The transaction's id within its space manager.
    pub fn tx_id(&self) -> TxId {
        self.tx_id
    }

    /// The manager of the space that the transaction works on.
    pub fn space_manager(&self) -> &Arc<HolonSpaceManager> {
        &self.space
    }

    /// Creating, staging, abandoning and deleting.
    pub fn mutation(self: &Arc<Self>) -> Mutation<'_> {
        Mutation(self)
    }

    /// Finding and counting.
    pub fn lookup(self: &Arc<Self>) -> Lookup<'_> {
        Lookup(self)
    }

    /// A reference to the saved holon `id`, which is not fetched yet.
    pub fn smart_reference(self: &Arc<Self>, id: LocalId) -> SmartReference {
        let context = self.clone();
        SmartReference { context, id }
    }

    /// A reference to one of this transaction's transient holons.
    pub fn transient_reference(
        self: &Arc<Self>,
        id: &TemporaryId,
    ) -> Result<TransientReference, HolonError> {
        self.read(Phase::Transient, id, |_| self.transient(id.clone()))
    }

    /// Every entry of the Nursery, oldest first, abandoned and committed ones included.
    pub fn staged_references(self: &Arc<Self>) -> Vec<StagedReference> {
        let state = self.state.lock();
        let holons = state.nursery.holons().iter();
        holons.map(|holon| self.staged(holon.id.clone())).collect()
    }

    /// Turns plain data into a reference. A transient or staged holon must be in this transaction.
    pub fn bind(self: &Arc<Self>, wire: &HolonReferenceWire) -> Result<HolonReference, HolonError> {
        self.check_tx_id(wire)?;
        if let Place::Pooled(phase, id) = wire.into() {
            self.read(phase, id, |_| ())?;
        }
        Ok(self.attach(wire.clone()))
    }

    /// `holon` as this transaction's own. A transient or staged holon of another transaction gives
    /// `CrossTransactionReference`.
    pub fn claim(self: &Arc<Self>, holon: &HolonReference) -> Result<HolonReference, HolonError> {
        Ok(self.attach(self.wire(self.place_of(holon, &"the holon")?)))
    }

    /// Where `holon` is, if this transaction may use it. `role` says what it was offered as.
    fn place_of<'a>(
        self: &Arc<Self>,
        holon: &'a HolonReference,
        role: &dyn fmt::Display,
    ) -> Result<Place<'a>, HolonError> {
        match holon.locate() {
            // By address, as two space managers give out the same ids.
            (owner, Place::Pooled(phase, _)) if !Arc::ptr_eq(owner, self) => {
                let is_same_space = Arc::ptr_eq(&owner.space, &self.space);
                Err(HolonError::CrossTransactionReference(format!(
                    "{role} {} is {} in transaction {}{}, and cannot be used in transaction {}",
                    holon.label(),
                    phase.as_str(),
                    owner.tx_id,
                    if is_same_space {
                        ""
                    } else {
                        " of another space manager"
                    },
                    self.tx_id,
                )))
            }
            (_, place) => Ok(place),
        }
    }

    fn check_tx_id(&self, wire: &HolonReferenceWire) -> Result<(), HolonError> {
        match wire {
            HolonReferenceWire::Transient { tx_id, id }
            | HolonReferenceWire::Staged { tx_id, id }
                if *tx_id != self.tx_id =>
            {
                Err(HolonError::CrossTransactionReference(format!(
                    "{id} belongs to transaction {tx_id}, not to transaction {}",
                    self.tx_id
                )))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn wire(&self, place: Place<'_>) -> HolonReferenceWire {
        match place {
            Place::Pooled(phase, id) => phase.wire(self.tx_id, id.clone()),
            Place::Saved(id) => HolonReferenceWire::Smart(id.clone()),
        }
    }

    /// Binds members of this transaction's own holons, which need no check.
    pub(crate) fn attach_all(
        self: &Arc<Self>,
        members: Vec<HolonReferenceWire>,
    ) -> Vec<HolonReference> {
        members.into_iter().map(|it| self.attach(it)).collect()
    }

    fn attach(self: &Arc<Self>, wire: HolonReferenceWire) -> HolonReference {
        match wire {
            HolonReferenceWire::Transient { id, .. } => self.transient(id).into(),
            HolonReferenceWire::Staged { id, .. } => self.staged(id).into(),
            HolonReferenceWire::Smart(id) => self.smart_reference(id).into(),
        }
    }

    fn transient(self: &Arc<Self>, id: TemporaryId) -> TransientReference {
        let context = self.clone();
        TransientReference { context, id }
    }

    fn staged(self: &Arc<Self>, id: TemporaryId) -> StagedReference {
        let context = self.clone();
        StagedReference { context, id }
    }
}

impl fmt::Debug for TransactionContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TransactionContext")
            .field("tx_id", &self.tx_id.0)
            .finish_non_exhaustive()
    }
}
