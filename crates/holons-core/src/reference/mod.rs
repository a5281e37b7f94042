//! References: handles to holons, through which they are read and written.

mod phases;
mod readable;
mod writable;

use std::fmt;
use std::sync::Arc;

use holons_model::{HolonReferenceWire, LocalId, TemporaryId};
pub use phases::{SmartReference, StagedReference, TransientReference};
pub use readable::{HolonNodeModel, ReadableHolon};
pub use writable::WritableHolon;

use crate::TransactionContext;
use crate::pool::Phase;

/// Where a holon is, within one transaction's view.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Pooled(Phase, &'a TemporaryId),
    Saved(&'a LocalId),
}

impl<'a> From<&'a HolonReferenceWire> for Place<'a> {
    fn from(wire: &'a HolonReferenceWire) -> Self {
        match wire {
            HolonReferenceWire::Transient { id, .. } => Self::Pooled(Phase::Transient, id),
            HolonReferenceWire::Staged { id, .. } => Self::Pooled(Phase::Staged, id),
            HolonReferenceWire::Smart(id) => Self::Saved(id),
        }
    }
}

/// Seals the public traits, and is all that their methods need.
pub trait Located {
    fn locate(&self) -> (&Arc<TransactionContext>, Place<'_>);
}

/// A reference to a holon of any phase. Its clones share one holon.
#[derive(Clone, PartialEq, Eq)]
pub enum HolonReference {
    /// To scratch data.
    Transient(TransientReference),
    /// To a holon that awaits a commit.
    Staged(StagedReference),
    /// To a saved holon.
    Smart(SmartReference),
}

impl HolonReference {
    /// The reference as plain data.
    pub fn to_wire(&self) -> HolonReferenceWire {
        let (context, place) = self.locate();
        context.wire(place)
    }

    /// The transaction that reads and writes go through.
    pub fn context(&self) -> &Arc<TransactionContext> {
        self.locate().0
    }

    /// How messages name the holon.
    pub(crate) fn label(&self) -> String {
        let (context, place) = self.locate();
        context.label(place)
    }
}

impl Located for HolonReference {
    fn locate(&self) -> (&Arc<TransactionContext>, Place<'_>) {
        match self {
            Self::Transient(reference) => reference.locate(),
            Self::Staged(reference) => reference.locate(),
            Self::Smart(reference) => reference.locate(),
        }
    }
}

impl ReadableHolon for HolonReference {}
impl WritableHolon for HolonReference {}

impl From<&HolonReference> for HolonReference {
    fn from(reference: &HolonReference) -> Self {
        reference.clone()
    }
}

impl fmt::Debug for HolonReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transient(reference) => reference.fmt(f),
            Self::Staged(reference) => reference.fmt(f),
            Self::Smart(reference) => reference.fmt(f),
        }
    }
}
