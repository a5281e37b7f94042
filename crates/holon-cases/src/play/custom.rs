//! Steps from other crates.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dance_engine::log;
use dance_report::Failure;
use holons_core::HolonReference;
use holons_model::HolonError;
use serde::de::DeserializeOwned;

use super::ExecutionHolons;
use crate::space::TestRuntime;
use crate::steps::TestReference;

/// Plays the custom steps of one name. A function or closure of the same shape is one.
pub trait StepExecutor: Send + Sync {
    /// Plays one step. A failure, or a panic, fails the case at that step.
    fn execute(&self, step: &StepContext<'_>) -> Result<(), Box<Failure>>;

    /// Whether a case with such a step is `NeedsConductor` on the memory lane.
    fn needs_conductor(&self) -> bool {
        false
    }
}

impl<F: Fn(&StepContext<'_>) -> Result<(), Box<Failure>> + Send + Sync> StepExecutor for F {
    fn execute(&self, step: &StepContext<'_>) -> Result<(), Box<Failure>> {
        self(step)
    }
}

/// By the name of the step.
pub(crate) type Executors = BTreeMap<String, Arc<dyn StepExecutor>>;

/// What an executor works with.
pub struct StepContext<'a> {
    pub(super) holons: &'a ExecutionHolons,
    pub(super) runtime: &'a TestRuntime,
    pub(super) cancelled: &'a AtomicBool,
    pub(super) payload: &'a serde_json::Value,
    pub(super) tokens: &'a [TestReference],
}

impl StepContext<'_> {
    /// The step's payload.
    pub fn payload<T: DeserializeOwned>(&self) -> Result<T, HolonError> {
        T::deserialize(self.payload)
            .map_err(|error| HolonError::InvalidParameter(format!("the step's payload: {error}")))
    }

    /// The tokens that the step was given.
    pub fn tokens(&self) -> &[TestReference] {
        self.tokens
    }

    /// The holon that the step was given at `index`.
    pub fn holon(&self, index: usize) -> Result<HolonReference, HolonError> {
        let given = self.tokens.len();
        let missing = || {
            HolonError::InvalidParameter(format!(
                "the step has {given} holons, so none at index {index}"
            ))
        };
        self.resolve(self.tokens.get(index).ok_or_else(missing)?)
    }

    /// The holon that a token names, as it is now.
    pub fn resolve(&self, token: &TestReference) -> Result<HolonReference, HolonError> {
        self.holons.resolve(token, self.runtime().context())
    }

    /// Every holon that the case has saved and not deleted, superseded versions included.
    pub fn saved_holons(&self) -> Result<Vec<HolonReference>, HolonError> {
        let (holons, context) = (self.holons, self.runtime().context());
        let versions = holons
            .model
            .lineages_saved_by_case()
            .flat_map(|root| holons.model.lineage(root))
            .filter(|version| !holons.model.is_deleted(*version));
        versions
            .map(|version| holons.reference(crate::model::Node::Version(version), context))
            .collect()
    }

    /// The runtime, the active transaction and, off the memory lane, the conductor.
    pub fn runtime(&self) -> &TestRuntime {
        self.runtime
    }

    /// Adds a line to the case's log.
    pub fn log(&self, line: impl Into<String>) {
        log::note(line.into());
    }

    /// Whether the case has run past its deadline. A step that waits should ask, and give up.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
