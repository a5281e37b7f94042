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
use crate::language::{Doubt, Slip};
use crate::model::Node;
use crate::steps::{DanceTestStep, any_step};

impl Player<'_> {
    /// What is legal in the case, but almost surely a slip. Ask after the last step has passed.
    pub(crate) fn warnings(&self) -> Vec<Failure> {
        let remarks = &self.case.remarks;
        let mut doubts = [&remarks.doubts[..], &self.watch.doubts].concat();
        doubts.extend(self.unfinished_work());
        doubts.extend(self.lack_of_checks());
        doubts.retain(|it| !remarks.allowed.contains(&it.1.slip));
        if !self.has_schema() {
            doubts.retain(|it| it.1.slip != Slip::Untyped);
        }
        doubts.sort_by_key(|it| it.0);
        // A line in a loop is told of once.
        let mut told = HashSet::new();
        let warning = |(position, Doubt { slip, warning }): (usize, Doubt)| {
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
        doubts.into_iter().filter_map(warning).collect()
    }

    /// The first few removals so far that removed nothing, which may be why a later step fails.
    pub(crate) fn idle_removals(&self) -> impl Iterator<Item = String> {
        let earlier = self.watch.doubts.iter().filter(|it| it.0 < self.watch.step);
        let told = earlier.filter_map(|(position, doubt)| {
            let (step, why) = (
                self.case.steps.get(*position)?,
                doubt.warning.message.as_ref()?,
            );
            let removes = matches!(step, any_step!(RemoveProperties | RemoveRelatedHolons));
            removes.then(|| format!("at {}, {why}", step.origin()))
        });
        told.take(3)
    }

    /// Looks at a step while the model is still as the step finds it.
    pub(super) fn watch_before(&mut self, step: &DanceTestStep) {
        self.doubt(self.doubtful_edit(step));
        self.doubt(self.doubtful_refusal(step));
        self.watch_work_before(step);
        let is_early =
            matches!(step, any_step!(MatchSavedContent)) && !self.watch.has_tried_to_write;
        self.doubt(is_early.then(|| {
            Slip::CannotFail.told(
                "nothing has been written yet, so there is nothing to compare",
                "commit or load first",
            )
        }));
    }

    pub(super) fn watch_after(&mut self, step: &DanceTestStep) {
        self.watch_work_after(step);
        self.doubt_keys();
        self.watch.has_cloned |= matches!(step, DanceTestStep::StageNewFromClone { .. });
        self.watch.has_tried_to_write |=
            matches!(step, any_step!(loading | calling | Commit | DeleteHolon));
        self.watch.step += 1;
    }

    /// Notes a slip of the step that is playing.
    pub(super) fn doubt(&mut self, doubt: Option<Doubt>) {
        let step = self.watch.step;
        self.watch.doubts.extend(doubt.map(|it| (step, it)));
    }

    /// With only Core in the space, a holon of no type is the usual thing.
    fn has_schema(&self) -> bool {
        let model = &self.holons.model;
        let mut beyond_core = self.runtime.prepared.core_size() + 1..model.versions.len();
        beyond_core.any(|it| model.type_name(Node::Version(it)).is_some())
    }

    fn lack_of_checks(&self) -> Option<(usize, Doubt)> {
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
                    | directing
                    | BeginTransaction
                    | NewHolon
                    | StageHolon
                    | StageNewFromClone
                    | StageNewVersion
            ) => false,
        };
        let mut own = self.case.remarks.setup_end..steps.len();
        let doubt = Slip::CannotFail.told(
            "no step of this case checks anything",
            "add a `commit`, which validates, or an `expect`",
        );
        (!own.any(is_a_check)).then_some((steps.len().saturating_sub(1), doubt))
    }
}
