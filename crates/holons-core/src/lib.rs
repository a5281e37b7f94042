//! Pools, references, transactions, descriptors and validation of MAP holons.

mod collection;
mod deletion;
mod descriptors;
mod pool;
mod reference;
mod service;
mod space;
mod transaction;
mod validation;

pub use collection::{EssentialRelationshipMap, HolonCollection, RelationshipMap};
pub use deletion::lineages_to_delete;
pub use descriptors::{
    Bound, Constraint, ConstraintFault, Descriptors, HolonGraph, LinkRules, Measure, Template,
    is_schema_fault,
};
pub use reference::{
    HolonNodeModel, HolonReference, ReadableHolon, SmartReference, StagedReference,
    TransientReference, WritableHolon,
};
pub use service::{DanceInitiator, HolonService};
pub use space::HolonSpaceManager;
pub use transaction::{Lookup, Mutation, SessionScope, TransactionContext};
pub use validation::{SpaceGraph, Validator};
