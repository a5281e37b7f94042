//! Dances: one request from a client to the guest, and its response.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    EffectiveDescriptor, HolonError, HolonId, HolonReferenceWire, LoadSet, LocalId, MapString,
    RelationshipName, ResponseStatusCode, SavedHolon, SessionStateWire,
};

/// What a client sends to `dance_adapter`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DanceRequestEnvelope {
    /// What to do.
    pub request: DanceRequest,
    /// The transaction to do it in.
    pub session: Option<SessionStateWire>,
}

/// What `dance_adapter` answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DanceResponseEnvelope {
    /// The result.
    pub response: DanceResponse,
    /// The transaction as the dance left it.
    pub session: Option<SessionStateWire>,
}

/// A dance by name, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DanceRequest {
    /// Which dance; see the constants of this type.
    pub dance_name: String,
    /// What it acts on.
    pub dance_type: DanceType,
    /// Its other argument.
    pub body: RequestBody,
}

impl DanceRequest {
    /// `Standalone`, no body. Answers with a reference to the transient commit response.
    pub const COMMIT: &str = "commit";
    /// `Standalone`, a `LoadSet`. Answers with a reference to the transient load response.
    pub const LOAD_HOLONS: &str = "load_holons";
    /// `DeleteMethod`, no body. Answers with nothing.
    pub const DELETE_HOLON: &str = "delete_holon";
    /// `Standalone`, no body. Answers with a `HolonCollection` of lineage roots.
    pub const GET_ALL_HOLONS: &str = "get_all_holons";
    /// `Standalone`, a `HolonId`. Answers with a `Holon`.
    pub const GET_HOLON_BY_ID: &str = "get_holon_by_id";
    /// `Standalone`, `HolonIds`. Answers with `Holons`.
    pub const GET_HOLONS_BY_IDS: &str = "get_holons_by_ids";
    /// `Standalone`, a `Key`. Answers with a `Holon`.
    pub const GET_HOLON_BY_KEY: &str = "get_holon_by_key";
    /// `Standalone`, the `HolonId` of a type. Answers with a `Descriptor`.
    pub const GET_EFFECTIVE_DESCRIPTOR: &str = "get_effective_descriptor";
    /// `Standalone`, the `HolonId` of a type. Answers with the `RelationshipNames` of the
    /// inverse links that its instances can receive.
    pub const GET_INVERSE_NAMES: &str = "get_inverse_names";
    /// `QueryMethod`, a `QueryExpression`. Answers with a `NodeCollection`.
    pub const QUERY_RELATIONSHIPS: &str = "query_relationships";
    /// `QueryMethod`, no body. Answers with a `NodeCollection`.
    pub const FETCH_ALL_RELATED_HOLONS: &str = "fetch_all_related_holons";

    /// A request for the dance of that name.
    pub fn new(dance_name: impl Into<String>, dance_type: DanceType, body: RequestBody) -> Self {
        Self {
            dance_name: dance_name.into(),
            dance_type,
            body,
        }
    }

    /// A request for a dance that acts on no holon in particular.
    pub fn standalone(dance_name: impl Into<String>, body: RequestBody) -> Self {
        Self::new(dance_name, DanceType::Standalone, body)
    }
}

/// What a dance acts on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DanceType {
    /// The space or the transaction as a whole.
    Standalone,
    /// Holons to start a query from.
    QueryMethod(Vec<HolonReferenceWire>),
    /// A saved holon to delete.
    DeleteMethod(LocalId),
}

/// The argument of a dance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RequestBody {
    /// None.
    None,
    /// A saved holon.
    HolonId(HolonId),
    /// Several saved holons.
    HolonIds(Vec<HolonId>),
    /// The key of a saved holon.
    Key(MapString),
    /// A relationship to follow.
    QueryExpression(QueryExpression),
    /// Records to load.
    LoadSet(LoadSet),
}

/// One hop along a relationship.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueryExpression {
    /// The relationship to follow.
    pub relationship_name: RelationshipName,
}

impl QueryExpression {
    /// One hop along `relationship_name`.
    pub fn new(relationship_name: RelationshipName) -> Self {
        Self { relationship_name }
    }
}

/// The result of a dance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DanceResponse {
    /// The class of the result.
    pub status_code: ResponseStatusCode,
    /// `Success`, or the error's text.
    pub description: String,
    /// What a successful dance returns.
    pub body: ResponseBody,
    /// Why the dance failed.
    pub error: Option<HolonError>,
}

impl DanceResponse {
    /// The body of a success, or the error of a failure.
    pub fn into_result(self) -> Result<ResponseBody, HolonError> {
        match (self.error, self.status_code) {
            (Some(error), _) => Err(error),
            (None, ResponseStatusCode::OK) => Ok(self.body),
            (None, status) => Err(HolonError::Misc(format!("{status}: {}", self.description))),
        }
    }
}

impl From<Result<ResponseBody, HolonError>> for DanceResponse {
    fn from(result: Result<ResponseBody, HolonError>) -> Self {
        match result {
            Ok(body) => Self {
                status_code: ResponseStatusCode::OK,
                description: "Success".to_owned(),
                body,
                error: None,
            },
            Err(error) => Self {
                status_code: error.status_code(),
                description: error.to_string(),
                body: ResponseBody::None,
                error: Some(error),
            },
        }
    }
}

/// What a dance returns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResponseBody {
    /// Nothing.
    None,
    /// A saved holon.
    Holon(SavedHolon),
    /// One slot for each id asked for, empty if the holon is missing or deleted.
    Holons(Vec<Option<SavedHolon>>),
    /// Saved holons, not fetched.
    HolonCollection(Vec<LocalId>),
    /// A holon in the returned session.
    HolonReference(HolonReferenceWire),
    /// One node for each source of a query.
    NodeCollection(Vec<QueryNode>),
    /// A type with all that it inherits.
    Descriptor(EffectiveDescriptor),
    /// Names of relationships.
    RelationshipNames(Vec<RelationshipName>),
}

/// A source of a query, and what is one hop from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueryNode {
    /// The source.
    pub source_holon: HolonReferenceWire,
    /// The members of each relationship that has any.
    pub relationships: BTreeMap<RelationshipName, Vec<QueryMember>>,
}

/// A holon that a query reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueryMember {
    /// The holon.
    pub reference: HolonReferenceWire,
    /// Its key, where the link told it.
    pub key: Option<MapString>,
}

/// Encodes `value` as MessagePack with named fields, as Holochain does for a zome call.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, HolonError> {
    rmp_serde::to_vec_named(value).map_err(|error| HolonError::InvalidWireFormat(error.to_string()))
}

/// Decodes what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, HolonError> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(MAX_NESTING);
    T::deserialize(&mut deserializer)
        .map_err(|error| HolonError::InvalidWireFormat(error.to_string()))
}

/// Several times the depth of any message, and shallow enough for the guest's stack.
const MAX_NESTING: usize = 64;
