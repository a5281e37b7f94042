//! The one error type of the runtime. It keeps its kind across the wire.

use serde::{Deserialize, Serialize};

use crate::ResponseStatusCode;

macro_rules! holon_errors {
    ($($(#[$doc:meta])* $kind:ident($($field:ty),*) => $status:ident, $text:tt;)*) => {
        /// Why an operation on holons failed.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
        #[non_exhaustive]
        pub enum HolonError {
            $($(#[$doc])* #[error($text)] $kind($($field),*)),*
        }

        named_enum! {
            /// A [`HolonError`] without its details.
            #[non_exhaustive]
            HolonErrorKind { $($(#[$doc])* $kind),* }
        }

        impl HolonError {
            /// The error without its details.
            pub fn kind(&self) -> HolonErrorKind {
                match self {
                    $(Self::$kind(..) => HolonErrorKind::$kind),*
                }
            }

            /// The status of a dance that fails with this error.
            pub fn status_code(&self) -> ResponseStatusCode {
                match self {
                    $(Self::$kind(..) => ResponseStatusCode::$status),*
                }
            }
        }
    };
}

/// The error with its kind. Through this, `?` turns one into the failure of a step.
impl From<HolonError> for String {
    fn from(error: HolonError) -> Self {
        format!("{error} ({})", error.kind())
    }
}

holon_errors! {
    /// A link conflicts with one that is already saved.
    CommitFailure(String) => ServerError, "commit failed: {0}";
    /// The call to the guest did not go through.
    ConductorError(String) => ServerError, "conductor error: {0}";
    /// A transient or staged holon was used outside its transaction.
    CrossTransactionReference(String) => Conflict, "reference from another transaction: {0}";
    /// A type extends itself.
    CyclicExtends(String) => UnprocessableEntity, "cyclic Extends: {0}";
    /// The holon may not be deleted.
    DeletionNotAllowed(String) => Conflict, "deletion not allowed: {0}";
    /// The holon's type does not declare the relationship.
    DescriptorDeclarationNotFound(String) => NotFound, "not declared: {0}";
    /// Several holons have a key that should name one.
    DuplicateError(String) => Conflict, "duplicate: {0}";
    /// A type has two members of one name.
    DuplicateInheritedDeclaration(String) => UnprocessableEntity, "declared twice: {0}";
    /// A value that must be there is not.
    EmptyField(String) => BadRequest, "missing value: {0}";
    /// The holon does not exist, or was deleted.
    HolonNotFound(String) => NotFound, "holon not found: {0}";
    /// The reference is of the wrong phase, or points at nothing.
    InvalidHolonReference(String) => BadRequest, "invalid holon reference: {0}";
    /// An argument makes no sense.
    InvalidParameter(String) => BadRequest, "invalid parameter: {0}";
    /// The relationship cannot have that member, or does not exist.
    InvalidRelationship(String) => BadRequest, "invalid relationship: {0}";
    /// The space or the runtime is not in the state that the operation needs.
    InvalidState(String) => Conflict, "invalid state: {0}";
    /// A transient holon was asked for what only a saved one has.
    InvalidTransition(String) => ServerError, "invalid transition: {0}";
    /// A message or tag is malformed.
    InvalidWireFormat(String) => BadRequest, "invalid wire format: {0}";
    /// A request is past one of the stated limits of size.
    LimitExceeded(String) => BadRequest, "limit exceeded: {0}";
    /// An import file cannot be read.
    LoaderParsingError(String) => UnprocessableEntity, "{0}";
    /// Anything else.
    Misc(String) => ServerError, "{0}";
    /// The operation needs a descriptor, and the holon has none.
    MissingDescribedBy(String) => UnprocessableEntity, "no descriptor: {0}";
    /// A declared relationship has no inverse.
    MissingRequiredRelationship(String) => UnprocessableEntity, "missing relationship: {0}";
    /// The holon has more than one descriptor.
    MultipleDescribedBy(String) => UnprocessableEntity, "several descriptors: {0}";
    /// A type has more than one parent.
    MultipleExtends(String) => UnprocessableEntity, "several parents: {0}";
    /// Several heads of one lineage have the key.
    MultipleLineageHeads(String) => Conflict, "several heads of one lineage: {0}";
    /// The access (first field) is not allowed in the holon's state (second field).
    NotAccessible(String, String) => Conflict, "{0} access is not allowed in the state {1}";
    /// There is no such dance, or the holon has no id yet.
    NotImplemented(String) => NotImplemented, "not implemented: {0}";
    /// A node or link breaks an Integrity rule. The field is the rule's bare message.
    PvlViolation(String) => UnprocessableEntity, "{0}";
    /// A context with no initiator tried to dance.
    ServiceNotAvailable(String) => ServiceUnavailable, "service not available: {0}";
    /// The transaction is closed.
    TransactionAlreadyCommitted(String) => Conflict, "transaction already committed: {0}";
    /// A commit or load is running in the transaction.
    TransactionCommitInProgress(String) => Conflict, "commit in progress: {0}";
    /// A holon or an edit breaks its schema.
    ValidationError(String) => UnprocessableEntity, "{0}";
}

impl From<&HolonError> for HolonErrorKind {
    fn from(error: &HolonError) -> Self {
        error.kind()
    }
}
