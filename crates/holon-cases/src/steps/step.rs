//! The steps of a case, as data.

use dance_source::Origin;
use holons_model::{
    ContentSet, DanceRequest, HolonErrorKind, MapInteger, MapString, PropertyMap, QueryExpression,
    RelationshipName, TemporaryId,
};
use serde::{Deserialize, Serialize};

use super::{
    ExpectedCommitCandidate, ExpectedCommitStatus, ExpectedDescriptor, ExpectedLoad,
    ExpectedLoadStatus, ExpectedPersistedGraph, ExpectedRejectedHolon, ExpectedResult,
    ExpectedRetryParticipant, Payload, PersistedSubject, TestReference,
};

/// Gives every variant the fields that all steps share.
macro_rules! steps {
    ($($(#[$doc:meta])* $variant:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        /// One thing that a case does or checks.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum DanceTestStep {$(
            $(#[$doc])*
            $variant {
                $($(#[$field_doc])* $field: $type,)*
                /// The error that the runtime must answer with.
                expected_error: Option<HolonErrorKind>,
                /// What reports call the step.
                description: String,
                /// Where the author wrote it.
                origin: Origin,
            },
        )*}

        impl DanceTestStep {
            /// What reports call the step.
            pub fn description(&self) -> &str {
                match self {$(Self::$variant { description, .. } => description,)*}
            }

            /// Where the author wrote the step.
            pub fn origin(&self) -> &Origin {
                match self {$(Self::$variant { origin, .. } => origin,)*}
            }

            /// The error that the runtime must answer with.
            pub fn expected_error(&self) -> Option<HolonErrorKind> {
                match self {$(Self::$variant { expected_error, .. } => *expected_error,)*}
            }

            /// The name of the step's variant.
            pub fn kind(&self) -> &'static str {
                match self {$(Self::$variant { .. } => stringify!($variant),)*}
            }

            pub(crate) fn set_origin(&mut self, place: Origin) {
                match self {$(Self::$variant { origin, .. } => *origin = place,)*}
            }
        }
    };
}

steps! {
    /// Opens a transaction and makes it the active one.
    BeginTransaction {}
    /// Creates a transient holon.
    NewHolon {
        /// Names the new holon.
        step_token: TestReference,
        /// Its properties.
        properties: PropertyMap,
        /// Its key.
        key: Option<MapString>,
    }
    /// Sets properties.
    WithProperties {
        /// The holon.
        step_token: TestReference,
        /// What to set.
        properties: PropertyMap,
    }
    /// Removes properties.
    RemoveProperties {
        /// The holon.
        step_token: TestReference,
        /// What to remove; the values are ignored.
        properties: PropertyMap,
    }
    /// Adds members to a relationship.
    AddRelatedHolons {
        /// The source.
        step_token: TestReference,
        /// The relationship.
        relationship_name: RelationshipName,
        /// The new members.
        holons_to_add: Vec<TestReference>,
    }
    /// Removes members from a relationship.
    RemoveRelatedHolons {
        /// The source.
        step_token: TestReference,
        /// The relationship.
        relationship_name: RelationshipName,
        /// The members to remove.
        holons_to_remove: Vec<TestReference>,
    }
    /// Sets a holon's descriptor, which fills its defaults.
    WithDescriptor {
        /// The holon.
        step_token: TestReference,
        /// Its type.
        descriptor: TestReference,
        /// Values that must be filled in where the holon had none.
        expected_defaults: PropertyMap,
    }
    /// Stages a copy of a transient holon.
    StageHolon {
        /// From the transient to the staged holon.
        step_token: TestReference,
    }
    /// Stages a copy of a staged or saved holon, as a lineage of its own.
    StageNewFromClone {
        /// From the original to the clone.
        step_token: TestReference,
        /// The clone's key.
        new_key: MapString,
    }
    /// Stages an update of a saved holon.
    StageNewVersion {
        /// From the saved holon to its update.
        step_token: TestReference,
        /// How many holons the Nursery then has under that key. `None` leaves this and the next
        /// field to the runner's model, which also knows what loads have staged.
        version_count: Option<MapInteger>,
        /// The error that fetching the one staged holon with that key must give.
        expected_staging_error: Option<HolonErrorKind>,
    }
    /// Gives up a staged holon.
    AbandonStagedChanges {
        /// The holon.
        step_token: TestReference,
    }
    /// Commits the active transaction.
    Commit {
        /// How the commit must end.
        expected_status: ExpectedCommitStatus,
        /// The holons that it saves.
        saved_tokens: Vec<TestReference>,
        /// What must become of live holons.
        candidates: Vec<ExpectedCommitCandidate>,
        /// What must become of holons that an earlier attempt saved.
        retry_participants: Vec<ExpectedRetryParticipant>,
    }
    /// Deletes a saved holon's lineage.
    DeleteHolon {
        /// The holon.
        step_token: TestReference,
    }
    /// Finds a saved holon by its key.
    LookupSavedHolonByKey {
        /// Names what is found.
        step_token: TestReference,
        /// The key.
        key: MapString,
    }
    /// Follows a relationship through the query dance.
    QueryRelationships {
        /// The source.
        step_token: TestReference,
        /// The relationship.
        query_expression: QueryExpression,
        /// The members that the author states; the ledger's are checked in any case.
        expected_members: Option<Vec<PersistedSubject>>,
    }
    /// Counts the space and the live lineages saved since provisioning.
    EnsureDatabaseCount {
        /// How many there must be.
        expected_count: MapInteger,
    }
    /// Compares all that the case saved with the ledger.
    MatchSavedContent {
        /// Whether the space must also hold nothing else.
        whole_space: bool,
    }
    /// Logs every saved holon.
    PrintDatabase {}
    /// Loads a load set that the fixture built by hand.
    LoadHolonsInternal {
        /// The set, in the fixture's transient pool.
        set_id: TemporaryId,
        /// `HolonsStaged`.
        expect_staged: MapInteger,
        /// `HolonsCommitted`.
        expect_committed: MapInteger,
        /// `LinksCreated`.
        expect_links_created: MapInteger,
        /// `ErrorCount`.
        expect_errors: MapInteger,
        /// `TotalBundles`.
        expect_total_bundles: MapInteger,
        /// `TotalLoaderHolons`.
        expect_total_loader_holons: MapInteger,
        /// `LoadCommitStatus`.
        expect_status: ExpectedLoadStatus,
    }
    /// Verifies Core on a provisioned space, and loads it on a bare one.
    LoadCoreSchema {}
    /// Loads import files.
    LoadFiles {
        /// The files.
        content_set: ContentSet,
        /// How the load must end.
        expected: ExpectedLoad,
    }
    /// Checks the findings of the last commit.
    VerifyCommitRejection {
        /// Every holon with findings.
        rejected_holons: Vec<ExpectedRejectedHolon>,
        /// How many findings there are in all.
        expected_violation_count: MapInteger,
    }
    /// Checks properties, links and lineage, as a client reads them.
    VerifyPersistedGraph {
        /// What must hold.
        expected: ExpectedPersistedGraph,
    }
    /// Checks what a type declares and inherits.
    VerifyDescriptor {
        /// The type.
        descriptor: PersistedSubject,
        /// What must hold.
        expected: ExpectedDescriptor,
    }
    /// Calls a zome function.
    CallZome {
        /// The zome.
        zome: String,
        /// The function.
        function: String,
        /// Its argument.
        input: Payload,
        /// What it must answer.
        expected: ExpectedResult,
    }
    /// Sends a dance by name, in the active transaction.
    Dance {
        /// The request.
        request: DanceRequest,
        /// What the body of the response must be.
        expected: ExpectedResult,
    }
    /// Makes the steps that follow another agent's.
    ActAs {
        /// The agent.
        agent: String,
    }
    /// Waits until the online agents hold the same writes.
    AwaitAgreement {}
    /// Cuts an agent off from the others.
    GoOffline {
        /// The agent.
        agent: String,
    }
    /// Joins an agent to the others again.
    GoOnline {
        /// The agent.
        agent: String,
    }
    /// Restarts an agent from its own disk.
    Restart {
        /// The agent.
        agent: String,
    }
    /// Counts the actions of others that the acting agent has refused.
    EnsureRefusalCount {
        /// How many there must be.
        expected_count: usize,
    }
    /// A step from another crate, played by the executor that `Bootstrap` has under its name.
    Custom {
        /// The executor's name.
        name: String,
        /// The executor's argument.
        payload: serde_json::Value,
        /// Holons that the executor needs.
        tokens: Vec<TestReference>,
    }
}
