//! Adders that create, stage, find, abandon and delete holons.

use holons_core::TransientReference;
use holons_model::{HolonError, HolonErrorKind, MapInteger, MapString, PropertyMap, key_of};

use super::refuse;
use crate::planning::ledger::Outcome;
use crate::planning::{DancesTestCase, FixtureHolons};
use crate::steps::{TestHolonState, TestReference};

const STAGES: Outcome = Outcome::Creates(TestHolonState::Staged);

impl DancesTestCase {
    /// Creates a transient holon with `key`, the properties of `source_reference`, and `properties`.
    ///
    /// The source must have no relationships: its members are not holons of the case.
    #[track_caller]
    pub fn add_new_holon_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        source_reference: TransientReference,
        properties: PropertyMap,
        key: Option<MapString>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        let mut source = plain_source(&source_reference)?;
        if key.is_some() {
            source.remove("Key");
        }
        source.extend(properties);
        self.add_transient(fixture_holons, source, key, expected_error, description)
    }

    #[track_caller]
    pub(crate) fn add_transient(
        &mut self,
        ledger: &mut FixtureHolons,
        properties: PropertyMap,
        key: Option<MapString>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        self.prepare(ledger)?;
        let token = ledger.mint_new(TestHolonState::Transient, expected_error.is_some());
        let name = key_of(&properties)
            .or(key.as_ref())
            .map_or("a keyless holon", MapString::as_str);
        let step = step!(
            NewHolon {
                step_token: token.clone(),
                properties,
                key
            },
            expected_error,
            description,
            "create {name}"
        );
        self.record(ledger, step);
        Ok(token)
    }

    /// Stages a copy of a transient holon. `step_token` goes on naming the transient.
    #[track_caller]
    pub fn add_stage_holon_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        act_on! {
            self, fixture_holons, step_token, STAGES, expected_error, description,
            StageHolon {},
            |name| format!("stage {name}")
        }
    }

    /// Stages a copy of a staged or saved holon under `new_key`, as a lineage of its own.
    #[track_caller]
    pub fn add_stage_new_from_clone_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        new_key: MapString,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        act_on! {
            self, fixture_holons, step_token, STAGES, expected_error, description,
            StageNewFromClone { new_key },
            |name| format!("clone {name} as {new_key}")
        }
    }

    /// Stages an update of a saved holon.
    ///
    /// The Nursery must then hold `version_count` holons with its key, and asking for the only one
    /// must give the update or else `expected_staging_error`.
    #[track_caller]
    pub fn add_stage_new_version_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        expected_error: Option<HolonErrorKind>,
        version_count: MapInteger,
        expected_staging_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        if expected_error.is_some() && expected_staging_error.is_some() {
            return refuse(
                "an update that is expected to fail is not fetched, so it has no staging error",
            );
        }
        let namesakes = Some((version_count, expected_staging_error));
        self.add_update(
            fixture_holons,
            step_token,
            expected_error,
            namesakes,
            description,
        )
    }

    #[track_caller]
    pub(crate) fn add_update(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        expected_error: Option<HolonErrorKind>,
        namesakes: Option<(MapInteger, Option<HolonErrorKind>)>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        let (version_count, expected_staging_error) = namesakes.unzip();
        let expected_staging_error = expected_staging_error.flatten();
        act_on! {
            self, fixture_holons, step_token, STAGES, expected_error, description,
            StageNewVersion { version_count, expected_staging_error },
            |name| format!("update {name}")
        }
    }

    /// Gives up a staged holon, which also leaves the relationships of other staged holons.
    #[track_caller]
    pub fn add_abandon_staged_changes_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        let outcome = Outcome::Becomes(TestHolonState::Abandoned);
        act_on! {
            self, fixture_holons, step_token, outcome, expected_error, description,
            AbandonStagedChanges {},
            |name| format!("abandon {name}")
        }
    }

    /// Deletes a saved holon's whole lineage, at once and without a commit.
    #[track_caller]
    pub fn add_delete_holon_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        let outcome = Outcome::Becomes(TestHolonState::Deleted);
        act_on! {
            self, fixture_holons, step_token, outcome, expected_error, description,
            DeleteHolon {},
            |name| format!("delete {name}")
        }
        .map(drop)
    }

    /// Finds the one live head with `key`, which must also be the key of `stub_reference`.
    #[track_caller]
    pub fn add_lookup_saved_holon_by_key_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        stub_reference: TransientReference,
        key: MapString,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        if key_of(&plain_source(&stub_reference)?) != Some(&key) {
            return refuse(&format!(
                "the stub of a lookup must have the key {:?}",
                key.as_str()
            ));
        }
        self.add_lookup(fixture_holons, key, expected_error, description)
    }

    #[track_caller]
    pub(crate) fn add_lookup(
        &mut self,
        ledger: &mut FixtureHolons,
        key: MapString,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        self.prepare(ledger)?;
        let token = ledger.mint_new(TestHolonState::SavedLookup, expected_error.is_some());
        let step = step!(
            LookupSavedHolonByKey {
                step_token: token.clone(),
                key
            },
            expected_error,
            description,
            "look up {key}"
        );
        self.record(ledger, step);
        Ok(token)
    }
}

/// The properties of a holon that the fixture built, which must be all that it has.
fn plain_source(source: &TransientReference) -> Result<PropertyMap, HolonError> {
    let source = source.snapshot()?;
    super::transactions::refuse_staged_members(&source)?;
    match source
        .relationships
        .iter()
        .find(|(_, members)| !members.is_empty())
    {
        None => Ok(source.property_map),
        Some((name, _)) => refuse(&format!(
            "the holon given to this step has members in {name}, and they are not holons of the \
             case; relate holons with `add_add_related_holons_step`"
        )),
    }
}
