//! Edits that change nothing.

use std::collections::HashSet;

use holons_model::PropertyMap;

use crate::model::{NameKind, Node, Phase};
use crate::planning::{Slip, SlipWarning};
use crate::play::advice::nearest_other;
use crate::play::allowed_members::{can_have_property, is_one_value};
use crate::play::player::Player;
use crate::steps::{DanceTestStep, any_step};

const LEAVE_OUT: &str = "correct it, or leave it out";

impl Player<'_> {
    pub(super) fn doubtful_edit(&self, step: &DanceTestStep) -> Option<SlipWarning> {
        let given = || self.holons.model.given(step);
        match step {
            _ if step.expected_error().is_some() => None,
            DanceTestStep::WithProperties { properties, .. } => {
                self.idle_setting(*given().first()?, properties)
            }
            DanceTestStep::RemoveProperties { properties, .. } => {
                self.idle_removal(*given().first()?, properties)
            }
            DanceTestStep::AddRelatedHolons {
                relationship_name, ..
            } => self.idle_linking(relationship_name.as_str(), &given()),
            DanceTestStep::RemoveRelatedHolons {
                relationship_name, ..
            } => self.idle_unlinking(relationship_name.as_str(), &given()),
            DanceTestStep::WithDescriptor {
                expected_defaults, ..
            } => {
                let had = self.holons.model.properties(*given().first()?);
                let name = expected_defaults.keys().find(|it| had.contains_key(*it))?;
                let message = format!("{name} is already set, so its default is not checked");
                Some(Slip::CannotFail.warning(message, LEAVE_OUT))
            }
            any_step!(
                making
                    | loading
                    | checking
                    | calling
                    | networking
                    | AbandonStagedChanges
                    | transacting
            ) => None,
        }
    }

    fn may_be_idle(&self) -> bool {
        self.case
            .remarks
            .may_be_idle
            .contains(&self.slip_state.step)
    }

    fn empty_edit(&self, what: &str) -> Option<SlipWarning> {
        let message = format!("this edit lists no {what}, so it changes nothing");
        let help = "list one, or leave the edit out; only `without` and `unrelate` take away";
        (!self.may_be_idle()).then(|| Slip::NoEffect.warning(message, help))
    }

    /// A new holon may spell out a default, and so may an update a value that it has, if it has
    /// other edits: a table of every value includes the present one.
    fn idle_setting(&self, holon: Node, properties: &PropertyMap) -> Option<SlipWarning> {
        let model = &self.holons.model;
        let Some(name) = properties.keys().next() else {
            return self.empty_edit("property");
        };
        let Node::Draft(draft) = holon else {
            return None;
        };
        let saved = Node::Version(model.drafts[draft].source?);
        let has = |holder, properties: &PropertyMap| {
            properties.iter().all(|(name, value)| {
                let had = model.properties(holder).get(name);
                had.is_some_and(|had| is_one_value(model, holder, name.as_str(), [had, value]))
            })
        };
        let is_a_change = |step: &DanceTestStep| {
            let subject = step.step_token().and_then(|it| model.draft_of(it.holon()));
            if subject != Some(draft) || step.expected_error().is_some() {
                return false;
            }
            if let DanceTestStep::WithProperties { properties, .. } = step {
                return !has(saved, properties);
            }
            matches!(
                step,
                any_step!(RemoveProperties | AddRelatedHolons | RemoveRelatedHolons)
            )
        };
        let is_there = has(saved, properties) && has(holon, properties);
        (is_there && !self.case.steps.iter().any(is_a_change)).then(|| {
            let message = format!("{:?} already has this {name}", model.name(holon));
            Slip::NoEffect.warning(message, LEAVE_OUT)
        })
    }

    fn idle_removal(&self, holon: Node, properties: &PropertyMap) -> Option<SlipWarning> {
        if properties.is_empty() {
            return self.empty_edit("property");
        }
        let model = &self.holons.model;
        let had = model.properties(holon);
        let is_rightly_absent = |name: &str| {
            self.may_be_idle()
                && can_have_property(model, holon, name)
                && self.is_known(NameKind::Property, name)
        };
        let mut names = properties.keys().map(|it| it.as_str());
        let name = names.find(|it| !had.contains_key(*it) && !is_rightly_absent(it))?;
        let message = format!("{:?} has no {name} to remove", model.name(holon));
        let nearest = nearest_other(name, had.keys().map(|it| it.as_str()));
        Some(
            Slip::NoEffect
                .warning(message, LEAVE_OUT)
                .suggesting(nearest),
        )
    }

    fn idle_linking(&self, name: &str, given: &[Node]) -> Option<SlipWarning> {
        let (model, (&holon, targets)) = (&self.holons.model, given.split_first()?);
        if targets.is_empty() {
            return self.empty_edit("holon");
        }
        let is_staged = matches!(holon, Node::Draft(it) if model.drafts[it].phase == Phase::Live);
        let drops_repeats = is_staged && !model.declaration(holon, name)?.allows_duplicates;
        let has_repeats = || model.newcomers(holon, name, targets).len() < targets.len();
        (drops_repeats && has_repeats()).then(|| {
            let message = format!(
                "{:?} gets a member of {name} twice, and keeps it once",
                model.name(holon)
            );
            let help = "name each member once; to move one, `unrelate` it in an earlier step";
            Slip::NoEffect.warning(message, help)
        })
    }

    fn idle_unlinking(&self, name: &str, given: &[Node]) -> Option<SlipWarning> {
        let (model, (&holon, targets)) = (&self.holons.model, given.split_first()?);
        if targets.is_empty() {
            return self.empty_edit("holon");
        }
        let members = model.members(holon, name).into_iter();
        let roots: HashSet<_> = members.filter_map(|it| model.root_of(it)).collect();
        let takes_none = |it: &Node| model.root_of(*it).is_none_or(|root| !roots.contains(&root));
        let strangers = model.strangers(holon, name, targets);
        let stranger = model.name(strangers.into_iter().find(takes_none)?);
        let holon = model.name(holon);
        let message = format!("{holon:?} has no {stranger:?} in {name} to remove");
        Some(Slip::NoEffect.warning(message, LEAVE_OUT))
    }
}
