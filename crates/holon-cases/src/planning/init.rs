//! What a fixture starts from.

use std::collections::BTreeMap;
use std::sync::Arc;

use holons_client::client_space_manager;
use holons_core::TransactionContext;
use holons_model::{MapString, RelationshipName};

use super::{DancesTestCase, FixtureHolons};
use crate::steps::TestReference;

/// A new case, with all that its adders need.
pub struct TestCaseInit {
    /// The case.
    pub test_case: DancesTestCase,
    /// Where the fixture builds transient holons. It cannot reach a space.
    pub fixture_context: Arc<TransactionContext>,
    /// The ledger.
    pub fixture_holons: FixtureHolons,
    /// The author's labels.
    pub fixture_bindings: FixtureBindings,
}

impl TestCaseInit {
    /// Starts a case.
    #[track_caller]
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        let mut test_case = DancesTestCase::new(name, description);
        let fixture_holons = FixtureHolons::default();
        test_case.ledger = fixture_holons.id;
        Self {
            test_case,
            fixture_context: init_fixture_context(),
            fixture_holons,
            fixture_bindings: FixtureBindings::default(),
        }
    }
}

/// An open client transaction with no initiator, so that it can build holons but never dance.
pub fn init_fixture_context() -> Arc<TransactionContext> {
    client_space_manager(None, None).open_transaction()
}

/// Labels by which set-up functions hand tokens and names to a fixture. The runner never reads it.
#[derive(Clone, Debug, Default)]
pub struct FixtureBindings {
    tokens: BTreeMap<MapString, TestReference>,
    relationships: BTreeMap<MapString, RelationshipName>,
}

impl FixtureBindings {
    /// Binds `label` to `token`, in place of any earlier one.
    pub fn insert_token(&mut self, label: MapString, token: TestReference) {
        self.tokens.insert(label, token);
    }

    /// The token bound to `label`.
    pub fn get_token(&self, label: &MapString) -> Option<&TestReference> {
        self.tokens.get(label)
    }

    /// Binds `label` to a relationship's name.
    pub fn set_relationship_name(&mut self, label: MapString, name: RelationshipName) {
        self.relationships.insert(label, name);
    }

    /// The relationship's name bound to `label`.
    pub fn relationship_by_name(&self, label: &MapString) -> Option<&RelationshipName> {
        self.relationships.get(label)
    }
}
