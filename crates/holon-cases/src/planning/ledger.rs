//! The fixture's ledger: which holons a case has planned, and where each now stands.

use std::sync::atomic::{AtomicU64, Ordering};

use holons_model::{HolonError, MapInteger};

use crate::model::Model;
use crate::steps::{
    DanceTestStep, FixtureHeadIndex, Snapshot, SnapshotId, TestHolonState, TestReference,
};

/// The holons that a case has planned so far. It knows no schema and reaches no space.
#[derive(Clone, Debug)]
pub struct FixtureHolons {
    pub(crate) id: u64,
    pub(crate) model: Model,
    /// How many of the case's steps the model has seen; some adders are not given the ledger.
    applied: usize,
    /// The logical holon of each snapshot; the result of a step that must fail has none.
    owners: Vec<Option<usize>>,
    /// The newest snapshot of each logical holon.
    heads: Vec<SnapshotId>,
}

/// What a step does to the holon that it is given.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    /// Keeps its phase.
    Edits,
    /// Moves it to this phase.
    Becomes(TestHolonState),
    /// Leaves it alone, and makes another holon in this phase.
    Creates(TestHolonState),
}

impl Default for FixtureHolons {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            model: Model::default(),
            applied: 0,
            owners: Vec::new(),
            heads: Vec::new(),
        }
    }
}

impl FixtureHolons {
    /// 1 for the space, plus the live lineages that commits saved. What a load saves is the
    /// author's to add, and what a delete cascades to is the author's to subtract.
    pub fn count_saved(&self) -> MapInteger {
        MapInteger(1 + self.model.lineages_saved_by_case().count() as i64)
    }

    /// How many holons are staged and live.
    pub fn count_staged(&self) -> MapInteger {
        self.count(TestHolonState::Staged)
    }

    /// How many holons are transient.
    pub fn count_transient(&self) -> MapInteger {
        self.count(TestHolonState::Transient)
    }

    fn count(&self, state: TestHolonState) -> MapInteger {
        let holons = (0..self.heads.len()).filter(|it| self.model.state_of(*it) == Some(state));
        MapInteger(holons.count() as i64)
    }

    pub(crate) fn catch_up(&mut self, steps: &[DanceTestStep]) {
        for step in steps.get(self.applied..).unwrap_or_default() {
            self.model.apply(step);
        }
        self.applied = steps.len();
    }

    /// The logical holon that `token` names.
    pub(crate) fn holon_of(&self, token: &TestReference) -> Result<usize, HolonError> {
        if token.ledger != self.id {
            return Err(HolonError::InvalidParameter(format!(
                "{token} belongs to another case"
            )));
        }
        self.owners
            .get(token.expected.id.0)
            .copied()
            .flatten()
            .ok_or_else(|| {
                HolonError::InvalidParameter(format!(
                    "{token} comes from a step that is expected to fail, so it names no holon"
                ))
            })
    }

    /// What reports call the holon that `token` names.
    pub(crate) fn name_of(&self, token: &TestReference) -> String {
        let head = self.model.head(token.holon());
        head.map_or_else(
            || token.to_string(),
            |node| self.model.name(node).to_owned(),
        )
    }

    /// A token for the newest snapshot of the holon that `token` names.
    pub(crate) fn head_token(&self, token: &TestReference) -> Result<TestReference, HolonError> {
        let source = self.source(self.holon_of(token)?)?;
        Ok(TestReference {
            ledger: self.id,
            source,
            expected: source,
        })
    }

    /// Mints the token of a step that acts on `holon`.
    pub(crate) fn mint(
        &mut self,
        holon: usize,
        outcome: Outcome,
        fails: bool,
    ) -> Result<TestReference, HolonError> {
        let source = self.source(holon)?;
        let expected = match outcome {
            Outcome::Edits => self.snapshot(holon, source.state, fails),
            Outcome::Becomes(state) => self.snapshot(holon, state, fails),
            Outcome::Creates(state) => self.snapshot(self.heads.len(), state, fails),
        };
        Ok(TestReference {
            ledger: self.id,
            source,
            expected,
        })
    }

    /// Mints the token of a step that makes a holon from nothing.
    pub(crate) fn mint_new(&mut self, state: TestHolonState, fails: bool) -> TestReference {
        let expected = self.snapshot(self.heads.len(), state, fails);
        TestReference {
            ledger: self.id,
            source: expected,
            expected,
        }
    }

    pub(crate) fn head_index(&self) -> FixtureHeadIndex {
        FixtureHeadIndex(
            self.owners
                .iter()
                .map(|owner| owner.map(|it| self.heads[it]))
                .collect(),
        )
    }

    fn source(&self, holon: usize) -> Result<Snapshot, HolonError> {
        match (self.heads.get(holon), self.model.state_of(holon)) {
            (Some(&id), Some(state)) => Ok(Snapshot { id, holon, state }),
            _ => Err(HolonError::InvalidParameter(
                "the step that made this holon is no longer in the case".to_owned(),
            )),
        }
    }

    fn snapshot(&mut self, holon: usize, state: TestHolonState, fails: bool) -> Snapshot {
        let id = SnapshotId(self.owners.len());
        self.owners.push((!fails).then_some(holon));
        if !fails {
            match self.heads.get_mut(holon) {
                Some(head) => *head = id,
                None => self.heads.push(id),
            }
        }
        Snapshot { id, holon, state }
    }
}
