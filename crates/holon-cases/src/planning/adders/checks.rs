//! Adders that read, verify and call.

use holons_model::{DanceRequest, HolonError, HolonErrorKind, MapInteger, QueryExpression};
use serde::Serialize;

use super::refuse;
use crate::planning::{DancesTestCase, FixtureHolons};
use crate::steps::{
    Claim, ExpectedDescriptor, ExpectedPersistedGraph, ExpectedRejectedHolon, ExpectedResult,
    Payload, PersistedSubject, TestReference,
};

impl DancesTestCase {
    /// Counts 1 for the space, plus the live lineages saved since provisioning.
    #[track_caller]
    pub fn add_ensure_database_count_step(
        &mut self,
        expected_count: MapInteger,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.append(step!(
            EnsureDatabaseCount { expected_count },
            None,
            description,
            "count the saved holons"
        ))
    }

    /// Compares every holon that the case saved, linked to or deleted with the ledger: properties,
    /// lineage, and links in both directions.
    #[track_caller]
    pub fn add_match_saved_content_step(&mut self) -> Result<(), HolonError> {
        self.add_match(false)
    }

    #[track_caller]
    pub(crate) fn add_match(&mut self, whole_space: bool) -> Result<(), HolonError> {
        self.append(step!(
            MatchSavedContent { whole_space },
            None,
            None,
            "match the saved content"
        ))
    }

    /// Writes every holon saved since provisioning to the case's log.
    #[track_caller]
    pub fn add_database_print_step(&mut self) -> Result<(), HolonError> {
        self.append(step!(
            PrintDatabase {},
            None,
            None,
            "print the saved holons"
        ))
    }

    /// Follows a relationship through the query dance. The result must be the ledger's.
    #[track_caller]
    pub fn add_query_relationships_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        query_expression: QueryExpression,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.add_query(
            fixture_holons,
            &step_token,
            query_expression,
            None,
            expected_error,
            description,
        )
    }

    /// Follows a relationship through the query dance. The result must be `expected_members`.
    #[track_caller]
    pub fn add_verify_query_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        query_expression: QueryExpression,
        expected_members: Vec<PersistedSubject>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.add_query(
            fixture_holons,
            &step_token,
            query_expression,
            Some(expected_members),
            None,
            description,
        )
    }

    #[track_caller]
    fn add_query(
        &mut self,
        ledger: &mut FixtureHolons,
        source: &TestReference,
        query_expression: QueryExpression,
        expected_members: Option<Vec<PersistedSubject>>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.prepare(ledger)?;
        let step_token = ledger.head_token(source)?;
        self.append(step!(
            QueryRelationships {
                step_token,
                query_expression,
                expected_members
            },
            expected_error,
            description,
            "query {}'s {}",
            ledger.name_of(source),
            query_expression.relationship_name
        ))
    }

    /// Checks that the last commit rejected exactly these holons, with exactly these findings.
    #[track_caller]
    pub fn add_verify_commit_rejection_step(
        &mut self,
        rejected_holons: Vec<ExpectedRejectedHolon>,
        expected_violation_count: MapInteger,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.append(step!(
            VerifyCommitRejection {
                rejected_holons,
                expected_violation_count
            },
            None,
            description,
            "the findings of the commit"
        ))
    }

    /// Checks statements about properties, links and lineage, reading as a client does.
    #[track_caller]
    pub fn add_verify_persisted_graph_step(
        &mut self,
        fixture_holons: &FixtureHolons,
        expected: ExpectedPersistedGraph,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        for token in expected.subjects().filter_map(PersistedSubject::token) {
            fixture_holons.holon_of(token)?;
        }
        let default = match expected.claims.as_slice() {
            [] => return refuse("the expected graph states nothing, so it could never fail"),
            [(subject, claim)] => {
                let name = subject_name(fixture_holons, subject);
                match claim {
                    Claim::Enumerated => format!("{name} is listed"),
                    Claim::Absent => format!("{name} is gone"),
                    Claim::SameVersion(..) => format!("{name}'s id"),
                    Claim::Property(member, _) => format!("{name}'s {member}"),
                    Claim::Related(member, _) | Claim::Edge(member, ..) => {
                        format!("{name}'s {member}")
                    }
                }
            }
            _ => "the saved graph".to_owned(),
        };
        self.append(step!(
            VerifyPersistedGraph { expected },
            None,
            description,
            "{default}"
        ))
    }

    /// Checks what a type declares and inherits.
    #[track_caller]
    pub fn add_verify_descriptor_step(
        &mut self,
        fixture_holons: &FixtureHolons,
        descriptor: PersistedSubject,
        expected: ExpectedDescriptor,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        if expected.claims.is_empty() {
            return refuse("the expected descriptor states nothing, so it could never fail");
        }
        self.append(step!(
            VerifyDescriptor {
                descriptor,
                expected
            },
            None,
            description,
            "the members of {}",
            subject_name(fixture_holons, &descriptor)
        ))
    }

    /// Calls a zome function. Any zome but `holons` needs a conductor.
    #[track_caller]
    pub fn add_call_zome_step(
        &mut self,
        zome: impl Into<String>,
        function: impl Into<String>,
        input: Payload,
        expected: ExpectedResult,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        let (zome, function) = (zome.into(), function.into());
        self.append(step!(
            CallZome {
                zome,
                function,
                input,
                expected
            },
            None,
            description,
            "call {zome}/{function}"
        ))
    }

    /// Sends a dance by name, in the active transaction.
    #[track_caller]
    pub fn add_dance_step(
        &mut self,
        request: DanceRequest,
        expected: ExpectedResult,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        if expected_error.is_some() && expected != ExpectedResult::Succeeds {
            return refuse("a dance has an expected result or an expected error, not both");
        }
        self.append(step!(
            Dance { request, expected },
            expected_error,
            description,
            "dance {}",
            request.dance_name
        ))
    }

    /// Adds a step for the executor that the `Bootstrap` has under `name`.
    #[track_caller]
    pub fn add_custom_step(
        &mut self,
        name: impl Into<String>,
        payload: impl Serialize,
        tokens: Vec<TestReference>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        let name = name.into();
        let payload = serde_json::to_value(payload).map_err(|error| {
            HolonError::InvalidParameter(format!("the payload of the step {name:?}: {error}"))
        })?;
        self.append(step!(
            Custom {
                name,
                payload,
                tokens
            },
            None,
            description,
            "{name}"
        ))
    }
}

fn subject_name(ledger: &FixtureHolons, subject: &PersistedSubject) -> String {
    match subject {
        PersistedSubject::Token(token) => ledger.name_of(token),
        PersistedSubject::Key(key) => key.clone(),
        PersistedSubject::Successor { of, generation } => {
            format!("successor {generation} of {}", subject_name(ledger, of))
        }
    }
}
