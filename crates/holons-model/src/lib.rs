//! Values, names, ids, errors, wire formats and Integrity rules of MAP holons.

#[macro_use]
mod macros;

mod core_names;
mod dance;
mod descriptor;
mod error;
mod finding;
mod id;
mod load;
mod name;
mod session;
mod status;
mod storage;
mod value;

pub use core_names::{CorePropertyTypeName, CoreRelationshipTypeName};
pub use dance::{
    DanceRequest, DanceRequestEnvelope, DanceResponse, DanceResponseEnvelope, DanceType,
    QueryExpression, QueryMember, QueryNode, RequestBody, ResponseBody, decode, encode,
};
pub use descriptor::{EffectiveDescriptor, EffectiveProperty, EffectiveRelationship, ValueKind};
pub use error::{HolonError, HolonErrorKind};
pub use finding::{BrokenBound, Finding, FindingKind, FindingSubject, Rule, Severity};
pub use id::{HolonId, LocalId, TemporaryId, TxId};
pub use load::{
    ContentSet, FileData, LoadBundle, LoadError, LoadRecord, LoadRelationship, LoadSet,
};
pub use name::{PropertyName, RelationshipName, ToPropertyName, ToRelationshipName};
pub use session::{
    HolonReferenceWire, RelationshipsWire, SavedHolon, SerializableHolonPool, SessionStateWire,
    StagedHolon, TransientHolon,
};
pub use status::{
    CollectionState, CommitStatus, LoadStatus, ResponseStatusCode, StagedState, ValidationState,
};
pub use storage::{
    DeleteOutcome, ExpandByKeyRequest, ExpandRequest, HolonNode, HolonWriteRequest, IntegrityError,
    IntegrityHost, KeyMatch, LinkKind, LinkWrite, Malformed, OccurrenceId, PutOutcome,
    PvlViolation, SmartLink, StoredAction, StoredHolonNode, StoredSmartLink, TagField,
    VersionMetadata, Write, check_properties, check_smartlink, check_write, is_action_hash,
    key_anchor,
};
pub use value::{
    BaseValue, MapBoolean, MapBytes, MapEnumValue, MapInteger, MapString, PropertyMap,
    PropertyValue, ToBaseValue, key_of,
};
