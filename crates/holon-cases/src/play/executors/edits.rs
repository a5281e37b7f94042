//! Steps that edit a transient or staged holon.

use dance_report::Failure;
use holons_client::HolonAction;
use holons_core::ReadableHolon;
use holons_model::{HolonErrorKind, PropertyMap, ToBaseValue, ToPropertyName};

use crate::model::Node;
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::{Checked, agree};
use crate::steps::{DanceTestStep, TestReference};

impl Player<'_> {
    /// Applies `actions` in order, up to the first error, then compares the holon.
    pub(super) fn edit(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        actions: impl IntoIterator<Item = HolonAction>,
    ) -> Checked {
        let (node, holon) = self.subject(token)?;
        let result = actions
            .into_iter()
            .try_for_each(|action| self.act_on(&holon, action).map(drop));
        if self.settle(step, result)?.is_none() {
            return Ok(());
        }
        self.holons.model.apply(step);
        match node {
            Node::Draft(draft) => agree(self.holons.draft_differences(draft)?),
            Node::Version(_) => {
                Err(Failure::new("the runtime accepted an edit of a saved holon").into())
            }
        }
    }

    pub(super) fn with_descriptor(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        descriptor: &TestReference,
        expected_defaults: &PropertyMap,
    ) -> Checked {
        let (node, holon) = self.subject(token)?;
        let had = self.holons.model.properties(node);
        let unset: Vec<_> = expected_defaults
            .iter()
            .filter(|(name, _)| !had.contains_key(*name))
            .collect();
        let descriptor = self.holons.resolve(descriptor, self.runtime.context())?;
        self.edit(step, token, [HolonAction::WithDescriptor { descriptor }])?;
        let mut differences = Vec::new();
        for (name, value) in unset {
            let difference = self.holons.value_difference(
                node,
                name.as_str(),
                Some(value),
                holon.property_value(name)?.as_ref(),
            );
            differences.extend(difference.map(|it| it.of(self.holons.model.name(node))));
        }
        agree(differences)
    }

    pub(super) fn abandon(&mut self, step: &DanceTestStep, token: &TestReference) -> Checked {
        let (_, holon) = self.subject(token)?;
        self.edit(step, token, [HolonAction::Abandon])?;
        if step.expected_error().is_some() {
            return Ok(());
        }
        let mut differences = self.transaction_differences()?;
        let trial = HolonAction::WithPropertyValue {
            name: "Trial".to_property_name(),
            value: true.to_base_value(),
        };
        let outcome = self
            .act_on(&holon, trial)
            .map_or_else(|error| error.kind().as_str(), |_| "success");
        differences.extend(figure(
            "a later write",
            HolonErrorKind::NotAccessible.as_str(),
            outcome,
        ));
        agree(differences)
    }
}
