//! A planned case.

use std::sync::Arc;
use std::time::Duration;

use dance_source::Origin;
use holons_core::{TransactionContext, TransientReference};
use holons_model::{HolonError, SerializableHolonPool};
use serde::{Deserialize, Serialize};

use super::{FixtureHolons, Remarks, Slip};
use crate::steps::{DanceTestStep, FixtureHeadIndex};

/// A case: steps to play in order against a space of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DancesTestCase {
    /// What reports call the case.
    pub name: String,
    /// What it shows.
    pub description: String,
    /// What it does.
    pub steps: Vec<DanceTestStep>,
    /// What [`finalize`](Self::finalize) froze.
    pub test_session_state: TestSessionState,
    pub(crate) finalized: bool,
    pub(crate) origin: Option<Origin>,
    pub(crate) skip_reason: Option<String>,
    pub(crate) deadline: Option<Duration>,
    pub(crate) needs_conductor: bool,
    #[serde(default)]
    pub(crate) agents: Vec<String>,
    #[serde(default)]
    pub(crate) unvalidated: Vec<String>,
    #[serde(default, skip_serializing_if = "Remarks::is_empty")]
    pub(crate) remarks: Remarks,
    /// The ledger that minted the case's tokens, once an adder has used one.
    #[serde(skip)]
    pub(crate) ledger: u64,
    /// The hand-built load sets that steps name, until `finalize` has seen where they were built.
    #[serde(skip)]
    pub(crate) load_sets: Vec<TransientReference>,
    format: Format,
}

/// The version of a case's serialised form.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
struct Format;

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        1
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let known = u32::from(Self);
        if found != known {
            return Err(format!(
                "the case has format {found}, and this version reads {known}"
            ));
        }
        Ok(Self)
    }
}

/// What the fixture phase hands to the execution phase.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestSessionState {
    /// The transient holons that the fixture built.
    pub transient_holons: SerializableHolonPool,
    /// Where each snapshot's holon ended.
    pub fixture_head_index: FixtureHeadIndex,
}

impl DancesTestCase {
    /// A case with no steps yet.
    #[track_caller]
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            origin: Some(Origin::caller()),
            ..Self::default()
        }
    }

    /// Whether the case is frozen, and so can be played.
    pub(crate) fn is_finalized(&self) -> bool {
        self.finalized
    }

    /// Freezes the case. A second call gives `InvalidState`.
    pub fn finalize(
        &mut self,
        fixture_context: &Arc<TransactionContext>,
        fixture_holons: &FixtureHolons,
    ) -> Result<(), HolonError> {
        if self.finalized {
            let name = &self.name;
            return Err(HolonError::InvalidState(format!(
                "the case {name:?} is already finalized"
            )));
        }
        self.adopt(fixture_holons)?;
        if !self
            .load_sets
            .iter()
            .all(|set| Arc::ptr_eq(set.context(), fixture_context))
        {
            return Err(HolonError::InvalidParameter(format!(
                "a load set of the case {:?} was not built in its fixture context",
                self.name
            )));
        }
        self.load_sets.clear();
        self.test_session_state = TestSessionState {
            transient_holons: fixture_context.export_transients(),
            fixture_head_index: fixture_holons.head_index(),
        };
        self.finalized = true;
        Ok(())
    }

    /// Makes the runner report the case as skipped, for this reason, without playing it.
    pub fn skip(&mut self, reason: impl Into<String>) {
        self.skip_reason = Some(reason.into());
    }

    /// Gives the steps this long in all, in place of the `Bootstrap`'s deadline.
    pub fn set_deadline(&mut self, deadline: Duration) {
        self.deadline = Some(deadline);
    }

    /// Makes the case `NeedsConductor` on the memory lane, whatever its steps.
    pub fn require_conductor(&mut self) {
        self.needs_conductor = true;
    }

    /// The case does this on purpose, so it gets no warning of that kind.
    pub fn allow(&mut self, slip: Slip) {
        self.remarks.allowed.insert(slip);
    }

    /// Ties the case to the first ledger that it meets.
    pub(crate) fn adopt(&mut self, fixture_holons: &FixtureHolons) -> Result<(), HolonError> {
        if self.ledger != 0 && self.ledger != fixture_holons.id {
            return Err(HolonError::InvalidParameter(format!(
                "these FixtureHolons belong to another case than {:?}",
                self.name
            )));
        }
        self.ledger = fixture_holons.id;
        Ok(())
    }

    pub(crate) fn ensure_open(&self) -> Result<(), HolonError> {
        if self.finalized {
            let name = &self.name;
            return Err(HolonError::Misc(format!(
                "the case {name:?} is finalized, so it takes no more steps"
            )));
        }
        Ok(())
    }
}
