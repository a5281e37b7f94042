//! A holon that the old version accepts and the new one rejects, proved by playing it on both.

mod holons;
mod steps;
mod trigger;
mod values;

use dance_report::Verdict;
use holon_cases::bootstrap::init_test_runtime;
use holon_cases::case_file::plan;
use holon_cases::runner::play_dance_test_case;
use holon_cases::space::TestRuntime;
use holons::{Planned, Target};
use holons_core::{HolonReference, WritableHolon};
use holons_model::{Finding, HolonError, PropertyName, RelationshipName};
use serde::Serialize;
pub(super) use trigger::Trigger;
pub(super) use values::{measuring, sample};

use crate::inspect::inspected::Inspected;

#[derive(Serialize)]
pub(super) struct Example {
    /// The YAML of a case's `steps`, which pass on the old version and fail on the new.
    pub(super) steps: String,
    /// What the new version says, of the change that this is an example for.
    pub(super) rejection: String,
}

impl Example {
    /// Tries the trigger on a holon of the type `key`.
    pub(super) fn prove(
        key: &str,
        trigger: &Trigger,
        old: &Inspected,
        new: &Inspected,
    ) -> Option<Self> {
        let holons = holons::plan(&old.schema, key, trigger)?;
        // A failed case does not say whether it failed for this change or for another.
        let rejection = match findings(&holons, &init_test_runtime(&new.bootstrap).ok()?) {
            Ok(all) => {
                all.into_iter()
                    .find(|it| trigger.explains_finding(it))?
                    .message
            }
            Err(error) => trigger.explains_error(&error).then(|| error.to_string())?,
        };
        let script = steps::script(&holons);
        let ends = |side: &Inspected, verdict| {
            plan(&script)
                .is_ok_and(|it| play_dance_test_case(it, &side.bootstrap).verdict() == verdict)
        };
        let steps = steps::written(&script)?;
        (ends(old, Verdict::Passed) && ends(new, Verdict::Failed))
            .then_some(Self { steps, rejection })
    }
}

/// Stages and commits the holons. An error is the refusal of a step.
fn findings(holons: &[Planned<'_>], runtime: &TestRuntime) -> Result<Vec<Finding>, HolonError> {
    let context = runtime.context();
    let saved = |key: &str| context.lookup().get_saved_holon_by_key(&key.into());
    let mut staged = Vec::new();
    for holon in holons {
        let transient = context
            .mutation()
            .new_holon(Some(holon.key.as_str().into()))?;
        let mut it = context.mutation().stage_new_holon(transient)?;
        it.with_descriptor(saved(&holon.holon_type.key)?)?;
        for (name, value) in &holon.values {
            it.with_property_value(PropertyName((*name).into()), value.clone())?;
        }
        if let Some(name) = holon.removed_default {
            it.remove_property_value(PropertyName(name.into()))?;
        }
        staged.push(it);
    }
    for (index, holon) in holons.iter().enumerate() {
        for (name, target) in &holon.links {
            let target: HolonReference = match *target {
                Target::Planned(other) => staged[other].clone().into(),
                Target::Provisioned(key) => saved(key)?.into(),
            };
            staged[index].add_related_holons(RelationshipName((*name).into()), vec![target])?;
        }
    }
    context.commit()?;
    let all = staged.iter().map(|it| it.findings());
    Ok(all.collect::<Result<Vec<_>, _>>()?.concat())
}
