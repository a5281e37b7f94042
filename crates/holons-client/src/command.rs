//! The commands of the runtime, and their results.

use std::sync::Arc;

use holons_core::{HolonCollection, HolonReference, TransactionContext};
use holons_model::{
    BaseValue, ContentSet, DanceRequest, DanceResponse, HolonError, HolonId, LoadSet, MapString,
    PropertyName, RelationshipName, TxId,
};

/// One thing for a [`Runtime`](crate::Runtime) to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MapCommand {
    /// To the space.
    Space(SpaceCommand),
    /// To an open transaction.
    Transaction(Arc<TransactionContext>, TransactionAction),
    /// To one holon, in a transaction.
    Holon(Arc<TransactionContext>, HolonReference, HolonAction),
}

impl MapCommand {
    /// A command to an open transaction.
    pub fn transaction(context: &Arc<TransactionContext>, action: TransactionAction) -> Self {
        Self::Transaction(context.clone(), action)
    }

    /// A command to one holon.
    pub fn holon(
        context: &Arc<TransactionContext>,
        target: HolonReference,
        action: HolonAction,
    ) -> Self {
        Self::Holon(context.clone(), target, action)
    }
}

/// A command to the space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpaceCommand {
    /// Opens a transaction. Gives `TransactionCreated`.
    BeginTransaction,
}

/// What an open transaction can do. Each gives a `Reference` unless it says otherwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TransactionAction {
    /// Saves the Nursery. [`CommitOutcome`](crate::CommitOutcome) reads the response.
    Commit,
    /// Parses and loads import files. [`LoadOutcome`](crate::LoadOutcome) reads the response.
    LoadHolons {
        /// The files.
        content_set: ContentSet,
    },
    /// Loads records that are already parsed.
    LoadRecords {
        /// The records.
        load_set: LoadSet,
    },
    /// Creates a transient holon.
    NewHolon {
        /// Its key, if it has one.
        key: Option<MapString>,
    },
    /// Stages a copy of a transient holon.
    StageNewHolon {
        /// The transient holon.
        source: HolonReference,
    },
    /// Stages a copy of a holon, to start a lineage of its own.
    StageNewFromClone {
        /// A staged or saved holon.
        original: HolonReference,
        /// The copy's key.
        new_key: MapString,
    },
    /// Stages an update.
    StageNewVersion {
        /// A saved holon.
        current_version: HolonReference,
    },
    /// Stages an update of the holon that has an id.
    StageNewVersionFromId {
        /// The id.
        holon_id: HolonId,
    },
    /// Ends a lineage, at once. Gives `None`.
    DeleteHolon {
        /// Any saved version of it.
        holon: HolonReference,
    },
    /// Lists the space holon and the root of each surviving lineage. Gives a `Collection`.
    GetAllHolons,
    /// Finds the one live head that has a key.
    GetSavedHolonByKey {
        /// The key.
        key: MapString,
    },
    /// Finds the one staged holon that has a key.
    GetStagedHolonByBaseKey {
        /// The key.
        key: MapString,
    },
    /// Finds every staged holon that has a key. Gives `References`.
    GetStagedHolonsByBaseKey {
        /// The key.
        key: MapString,
    },
    /// Finds a staged holon by its versioned key.
    GetStagedHolonByVersionedKey {
        /// The versioned key.
        key: MapString,
    },
    /// Finds the one transient holon that has a key.
    GetTransientHolonByBaseKey {
        /// The key.
        key: MapString,
    },
    /// Finds a transient holon by its versioned key.
    GetTransientHolonByVersionedKey {
        /// The versioned key.
        key: MapString,
    },
    /// Counts the entries of the Nursery. Gives a `Value`.
    GetStagedCount,
    /// Counts the transient holons. Gives a `Value`.
    GetTransientCount,
    /// Performs any dance. Gives its `DanceResponse`, whether or not it succeeded.
    Dance(DanceRequest),
}

/// What can be done to one holon. The reads work after a commit; the rest need an open
/// transaction, and the writes give `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HolonAction {
    /// Gives the holon in one line, as a `Value`.
    Summarize,
    /// Gives the `HolonId` of a saved or committed holon.
    GetHolonId,
    /// Gives a `Reference` to the version before, or `None`.
    GetPredecessor,
    /// Gives the key as a `Value`, or `None`.
    GetKey,
    /// Gives the versioned key as a `Value`.
    GetVersionedKey,
    /// Gives a property's `Value`, or `None`.
    GetPropertyValue {
        /// The property.
        name: PropertyName,
    },
    /// Gives a relationship's members as a `Collection`.
    GetRelatedHolons {
        /// The relationship.
        name: RelationshipName,
    },
    /// Gives a `Reference` to a transient copy.
    CloneHolon,
    /// Sets a property.
    WithPropertyValue {
        /// The property.
        name: PropertyName,
        /// Its value.
        value: BaseValue,
    },
    /// Removes a property.
    RemovePropertyValue {
        /// The property.
        name: PropertyName,
    },
    /// Appends members to a relationship.
    AddRelatedHolons {
        /// The relationship.
        name: RelationshipName,
        /// The members.
        holons: Vec<HolonReference>,
    },
    /// Removes members from a relationship.
    RemoveRelatedHolons {
        /// The relationship.
        name: RelationshipName,
        /// The members.
        holons: Vec<HolonReference>,
    },
    /// Sets the holon's type, and fills in its required defaults.
    WithDescriptor {
        /// The type.
        descriptor: HolonReference,
    },
    /// Keeps a staged holon out of the commit.
    Abandon,
}

/// What a command gives. Each `into_` method gives `InvalidParameter` for another variant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapResult {
    /// Nothing, or an absent key, property or predecessor.
    None,
    /// A new transaction.
    TransactionCreated {
        /// What [`RuntimeSession::transaction`](crate::RuntimeSession::transaction) finds it by.
        tx_id: TxId,
    },
    /// One holon.
    Reference(HolonReference),
    /// Several holons.
    References(Vec<HolonReference>),
    /// The members of a relationship, or of the space.
    Collection(HolonCollection),
    /// A value.
    Value(BaseValue),
    /// The id of a saved holon.
    HolonId(HolonId),
    /// The result of a dance.
    DanceResponse(DanceResponse),
}

macro_rules! accessors {
    ($($name:ident -> $output:ty, $what:literal, $pattern:pat => $value:expr;)*) => {
        impl MapResult {$(
            #[doc = concat!("The result as ", $what, ".")]
            pub fn $name(self) -> Result<$output, HolonError> {
                match self {
                    $pattern => Ok($value),
                    other => Err(HolonError::InvalidParameter(format!(
                        "the command gave {other:?}, which is not {}", $what
                    ))),
                }
            }
        )*}
    };
}

accessors! {
    into_tx_id -> TxId, "a transaction", Self::TransactionCreated { tx_id } => tx_id;
    into_reference -> HolonReference, "a reference", Self::Reference(it) => it;
    into_references -> Vec<HolonReference>, "references", Self::References(it) => it;
    into_collection -> HolonCollection, "a collection", Self::Collection(it) => it;
    into_value -> BaseValue, "a value", Self::Value(it) => it;
    into_holon_id -> HolonId, "an id", Self::HolonId(it) => it;
    into_dance_response -> DanceResponse, "a dance response", Self::DanceResponse(it) => it;
}
