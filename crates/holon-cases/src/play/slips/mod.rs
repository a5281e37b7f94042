//! Watches a case that passes for what is legal but almost surely a slip.

mod claims;
mod edits;
mod keys;
pub(super) mod loads;
mod refusals;
mod work;

use std::collections::HashSet;

use dance_report::Failure;

use super::player::Player;
use crate::model::Node;
use crate::planning::{Slip, SlipWarning};
use crate::steps::{DanceTestStep, any_step};

impl Player<'_> {
    /// What is legal in the case, but almost surely a slip. Ask after the last step has passed.
    pub(crate) fn warnings(&self) -> Vec<Failure> {
        let remarks = &self.case.remarks;
        let mut slips = [&remarks.slips[..], &self.slip_state.slips].concat();
        slips.extend(self.unfinished_work());
        slips.extend(self.lack_of_checks());
        slips.retain(|it| !remarks.allowed.contains(&it.1.slip));
        if !self.has_schema() {
            slips.retain(|it| it.1.slip != Slip::Untyped);
        }
        slips.sort_by_key(|it| it.0);
        // A line in a loop is told of once.
        let mut told = HashSet::new();
        let warning = |(position, SlipWarning { slip, warning }): (usize, SlipWarning)| {
            let own = self.case.steps.get(position)?.origin();
            let origin = warning.origin.clone().unwrap_or_else(|| own.clone());
            let allowance = match origin.file.ends_with(".rs") {
                true => format!("`allow(Slip::{slip:?})`"),
                false => format!("`allow: {}`", slip.word()),
            };
            let is_new = told.insert((slip, origin.file.clone(), origin.line, origin.column));
            let warning = warning.with_hint(format!("if it is meant, give the case {allowance}"));
            is_new.then(|| Failure {
                step: Some(position + 1),
                ..warning.at(origin)
            })
        };
        slips.into_iter().filter_map(warning).collect()
    }

    /// The first few removals so far that removed nothing, which may be why a later step fails.
    pub(crate) fn idle_removals(&self) -> impl Iterator<Item = String> {
        let earlier = self
            .slip_state
            .slips
            .iter()
            .filter(|it| it.0 < self.slip_state.step);
        let told = earlier.filter_map(|(position, warning)| {
            let (step, why) = (
                self.case.steps.get(*position)?,
                warning.warning.message.as_ref()?,
            );
            let removes = matches!(step, any_step!(RemoveProperties | RemoveRelatedHolons));
            removes.then(|| format!("at {}, {why}", step.origin()))
        });
        told.take(3)
    }

    /// Looks at a step while the model is still as the step finds it.
    pub(super) fn watch_before(&mut self, step: &DanceTestStep) {
        self.warn(self.doubtful_edit(step));
        self.warn(self.doubtful_refusal(step));
        self.watch_work_before(step);
        let is_early =
            matches!(step, any_step!(MatchSavedContent)) && !self.slip_state.has_tried_to_write;
        self.warn(is_early.then(|| {
            Slip::CannotFail.warning(
                "nothing has been written yet, so there is nothing to compare",
                "commit or load first",
            )
        }));
    }

    pub(super) fn watch_after(&mut self, step: &DanceTestStep) {
        self.watch_work_after(step);
        self.warn_of_keys();
        self.slip_state.has_cloned |= matches!(step, DanceTestStep::StageNewFromClone { .. });
        self.slip_state.has_tried_to_write |=
            matches!(step, any_step!(loading | calling | Commit | DeleteHolon));
        self.slip_state.step += 1;
    }

    /// Notes a slip of the step that is playing.
    pub(super) fn warn(&mut self, warning: Option<SlipWarning>) {
        let step = self.slip_state.step;
        self.slip_state.slips.extend(warning.map(|it| (step, it)));
    }

    /// With only Core in the space, a holon of no type is the usual thing.
    fn has_schema(&self) -> bool {
        let model = &self.holons.model;
        let mut beyond_core = self.runtime.prepared.core_size() + 1..model.versions.len();
        beyond_core.any(|it| model.type_name(Node::Version(it)).is_some())
    }

    fn lack_of_checks(&self) -> Option<(usize, SlipWarning)> {
        let steps = &self.case.steps;
        let is_a_check = |at: usize| match &steps[at] {
            step if step.expected_error().is_some() => true,
            DanceTestStep::PrintDatabase { .. } => false,
            DanceTestStep::LoadCoreSchema { .. } => self.runtime.prepared.core_size() == 0,
            // A lookup that the next step needs has that step's place.
            DanceTestStep::LookupSavedHolonByKey { origin, .. } => {
                steps.get(at + 1).is_none_or(|next| next.origin() != origin)
            }
            any_step!(
                calling
                    | Commit
                    | DeleteHolon
                    | QueryRelationships
                    | LoadFiles
                    | LoadHolonsInternal
                    | EnsureDatabaseCount
                    | EnsureRefusalCount
                    | MatchSavedContent
                    | VerifyCommitRejection
                    | VerifyPersistedGraph
                    | VerifyDescriptor
            ) => true,
            any_step!(
                editing
                    | networking
                    | BeginTransaction
                    | NewHolon
                    | StageHolon
                    | StageNewFromClone
                    | StageNewVersion
            ) => false,
        };
        let mut own = self.case.remarks.setup_end..steps.len();
        let warning = Slip::CannotFail.warning(
            "no step of this case checks anything",
            "add a `commit`, which validates, or an `expect`",
        );
        (!own.any(is_a_check)).then_some((steps.len().saturating_sub(1), warning))
    }
}
