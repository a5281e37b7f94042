//! Adders that edit a holon.

use holons_model::{HolonError, HolonErrorKind, PropertyMap, RelationshipName};

use super::{joined, refuse};
use crate::planning::ledger::Outcome;
use crate::planning::{DancesTestCase, FixtureHolons};
use crate::steps::TestReference;

impl DancesTestCase {
    /// Sets each of `properties`, in name order.
    #[track_caller]
    pub fn add_with_properties_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        properties: PropertyMap,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        act_on! {
            self, fixture_holons, step_token, Outcome::Edits, expected_error, description,
            WithProperties { properties },
            |name| format!("set {name}'s {}", joined(properties.keys()))
        }
    }

    /// Removes each of `properties`, whatever its value.
    #[track_caller]
    pub fn add_remove_properties_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        properties: PropertyMap,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        act_on! {
            self, fixture_holons, step_token, Outcome::Edits, expected_error, description,
            RemoveProperties { properties },
            |name| format!("remove {name}'s {}", joined(properties.keys()))
        }
    }

    /// Adds `holons_to_add` to a relationship, in one command.
    #[track_caller]
    pub fn add_add_related_holons_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        relationship_name: RelationshipName,
        holons_to_add: Vec<TestReference>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        let (holons_to_add, targets) = self.targets(fixture_holons, &holons_to_add)?;
        act_on! {
            self, fixture_holons, step_token, Outcome::Edits, expected_error, description,
            AddRelatedHolons { relationship_name, holons_to_add },
            |name| format!("add {targets} to {name}'s {relationship_name}")
        }
    }

    /// Removes `holons_to_remove` from a relationship, in one command.
    #[track_caller]
    pub fn add_remove_related_holons_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        relationship_name: RelationshipName,
        holons_to_remove: Vec<TestReference>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        let (holons_to_remove, targets) = self.targets(fixture_holons, &holons_to_remove)?;
        act_on! {
            self, fixture_holons, step_token, Outcome::Edits, expected_error, description,
            RemoveRelatedHolons { relationship_name, holons_to_remove },
            |name| format!("remove {targets} from {name}'s {relationship_name}")
        }
    }

    /// Replaces the holon's descriptor. The runner works out from the schema which defaults that
    /// fills; `expected_defaults` states any of them besides.
    #[track_caller]
    pub fn add_with_descriptor_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        step_token: TestReference,
        descriptor: TestReference,
        expected_defaults: PropertyMap,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<TestReference, HolonError> {
        if expected_error.is_some() && !expected_defaults.is_empty() {
            return refuse("a step that is expected to fail fills no defaults");
        }
        self.prepare(fixture_holons)?;
        let descriptor = fixture_holons.head_token(&descriptor)?;
        act_on! {
            self, fixture_holons, step_token, Outcome::Edits, expected_error, description,
            WithDescriptor { descriptor, expected_defaults },
            |name| format!("describe {name} by {}", fixture_holons.name_of(&descriptor))
        }
    }

    /// Moves each target to its head, and lists their names.
    fn targets(
        &mut self,
        ledger: &mut FixtureHolons,
        tokens: &[TestReference],
    ) -> Result<(Vec<TestReference>, String), HolonError> {
        const NAMED: usize = 3;
        self.prepare(ledger)?;
        let heads = tokens
            .iter()
            .map(|token| ledger.head_token(token))
            .collect::<Result<Vec<_>, _>>()?;
        let names = match heads.len() {
            1..=NAMED => joined(heads.iter().map(|token| ledger.name_of(token))),
            count => format!("{count} holons"),
        };
        Ok((heads, names))
    }
}
