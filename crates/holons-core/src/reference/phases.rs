//! The reference of each phase.

use std::fmt;
use std::sync::Arc;

use holons_model::{
    Finding, HolonError, LocalId, SavedHolon, StagedState, TemporaryId, TransientHolon,
    ValidationState,
};

use super::{HolonReference, Located, Place, ReadableHolon, WritableHolon};
use crate::TransactionContext;
use crate::pool::{Phase, PooledHolon};

macro_rules! reference {
    ($name:ident, $variant:ident) => {
        impl $name {
            /// The transaction that reads and writes go through.
            pub fn context(&self) -> &Arc<TransactionContext> {
                &self.context
            }
        }

        impl ReadableHolon for $name {}
        impl Eq for $name {}

        impl From<$name> for HolonReference {
            fn from(reference: $name) -> Self {
                Self::$variant(reference)
            }
        }

        impl From<&$name> for HolonReference {
            fn from(reference: &$name) -> Self {
                Self::$variant(reference.clone())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($variant), self.id)
            }
        }
    };
}

macro_rules! pooled_reference {
    ($(#[$doc:meta])* $name:ident, $phase:ident) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            pub(crate) context: Arc<TransactionContext>,
            pub(crate) id: TemporaryId,
        }

        impl $name {
            /// The holon's id in its pool.
            pub fn temporary_id(&self) -> &TemporaryId {
                &self.id
            }

            fn read<T>(&self, read: impl FnOnce(&PooledHolon) -> T) -> Result<T, HolonError> {
                self.context.read(Phase::$phase, &self.id, read)
            }
        }

        impl Located for $name {
            fn locate(&self) -> (&Arc<TransactionContext>, Place<'_>) {
                (&self.context, Place::Pooled(Phase::$phase, &self.id))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                Arc::ptr_eq(&self.context, &other.context) && self.id == other.id
            }
        }

        impl WritableHolon for $name {}
        reference!($name, $phase);
    };
}

pooled_reference! {
    /// A reference to scratch data in one transaction, which is never saved.
    TransientReference, Transient
}

pooled_reference! {
    /// A reference to a holon in one transaction's Nursery.
    StagedReference, Staged
}

impl TransientReference {
    /// A copy of the holon as it is now.
    pub fn snapshot(&self) -> Result<TransientHolon, HolonError> {
        self.read(PooledHolon::to_transient)
    }
}

impl StagedReference {
    /// Where the holon stands.
    pub fn staged_state(&self) -> Result<StagedState, HolonError> {
        self.read(|holon| holon.state.clone())
    }

    /// What the last commit attempt made of the holon.
    pub fn validation_state(&self) -> Result<ValidationState, HolonError> {
        self.read(|holon| holon.validation_state)
    }

    /// The findings of the last commit attempt.
    pub fn findings(&self) -> Result<Vec<Finding>, HolonError> {
        self.read(|holon| holon.findings.clone())
    }

    /// The failures of every commit attempt so far, oldest first.
    pub fn errors(&self) -> Result<Vec<HolonError>, HolonError> {
        self.read(|holon| holon.errors.clone())
    }

    /// Keeps the holon out of the commit, and out of every staged holon's relationships.
    pub fn abandon_staged_changes(&self) -> Result<(), HolonError> {
        self.context.mutation().abandon(self)
    }
}

/// A reference to one saved version of a holon, fetched when it is first read.
///
/// It belongs to no transaction: two are equal when their ids are, and any transaction takes one.
#[derive(Clone)]
pub struct SmartReference {
    pub(crate) context: Arc<TransactionContext>,
    pub(crate) id: LocalId,
}

impl SmartReference {
    /// The version's id.
    pub fn local_id(&self) -> &LocalId {
        &self.id
    }

    /// The saved node.
    pub fn saved_holon(&self) -> Result<SavedHolon, HolonError> {
        self.context.saved_holon(&self.id).map(Arc::unwrap_or_clone)
    }
}

impl Located for SmartReference {
    fn locate(&self) -> (&Arc<TransactionContext>, Place<'_>) {
        (&self.context, Place::Saved(&self.id))
    }
}

impl PartialEq for SmartReference {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

reference!(SmartReference, Smart);
