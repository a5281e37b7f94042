//! Everything that a fixture, and the test that plays it, needs.

pub use dance_report::{CaseReport, Failure, Lane, SuiteReport, Verdict};
pub use dance_source::Origin;
pub use holons_client::read_import_files;
pub use holons_core::{
    EssentialRelationshipMap, HolonCollection, HolonReference, ReadableHolon, RelationshipMap,
    SmartReference, StagedReference, TransactionContext, TransientReference, WritableHolon,
};
pub use holons_model::{
    BaseValue, CollectionState, ContentSet, CorePropertyTypeName, CoreRelationshipTypeName,
    DanceRequest, FileData, HolonError, HolonErrorKind, MapBoolean, MapBytes, MapEnumValue,
    MapInteger, MapString, PropertyMap, PropertyName, PropertyValue, QueryExpression,
    RelationshipName, RequestBody, Rule, ToBaseValue, ToPropertyName, ToRelationshipName,
    ValidationState,
};

pub use crate::bootstrap::{Bootstrap, init_test_runtime};
pub use crate::concise::{Dance, PlannedHolon};
pub use crate::dance_case;
pub use crate::planning::{
    BOOK_DESCRIPTOR_KEY, BOOK_KEY, BOOK_PERSON_INVERSE_METRICS, BOOK_TO_PERSON_RELATIONSHIP,
    CORE_SCHEMA_METRICS, DancesTestCase, EDITOR_FOR, ENSURE_DB_EMPTY, FixtureBindings,
    FixtureHolons, PERSON_1_KEY, PERSON_2_KEY, PERSON_DESCRIPTOR_KEY, PUBLISHED_BY, PUBLISHER_KEY,
    Slip, TestCaseInit, init_fixture_context,
};
pub use crate::play::{StepContext, StepExecutor};
pub use crate::runner::{play_dance_test_case, run_dance_test_case};
pub use crate::space::BootstrapError;
pub use crate::steps::{
    EdgePresence, ExpectedCommitCandidate, ExpectedCommitStatus, ExpectedDescriptor,
    ExpectedDisposition, ExpectedFinding, ExpectedFindingSubject, ExpectedLoad, ExpectedLoadError,
    ExpectedLoadStatus, ExpectedPersistedGraph, ExpectedRejectedHolon, ExpectedResult,
    ExpectedRetryParticipant, Payload, PersistedSubject, SavedId, TestReference,
};
pub use crate::suite::Suite;
