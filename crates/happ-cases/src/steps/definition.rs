//! What defines a step.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_source::Origin;

use super::reader::StepReader;
use crate::app::App;
use crate::play::Player;
use crate::value::Names;

/// All that there is to one kind of step. The last methods have the answers that suit most steps.
pub(crate) trait StepDefinition {
    /// Each of its words in a case file, with the fields that may stand beside it.
    fn words() -> Words
    where
        Self: Sized;

    /// Reads it from a case file. It gives `None` once it has reported why it cannot.
    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self>
    where
        Self: Sized;

    /// As a case file has it, beginning with its word.
    fn write(&self, case: &Writing<'_>) -> StepFields;

    /// Its word. A step whose fields may be large says it without writing them.
    fn word(&self) -> &'static str {
        self.write(&Writing::default())
            .first()
            .map_or("", |it| it.0)
    }

    /// What it does, as a report says it.
    fn describe(&self) -> String;

    /// Plays it, and fails if it does not go as the case expects.
    fn play(&self, player: &mut Player) -> Checked;

    /// Fails for what is wrong with it on this hApp, before any conductor starts.
    fn preflight(&self, _app: &App, _agents: &Names, _origin: &Origin) -> Checked {
        Ok(())
    }

    /// The name that it gives its result.
    fn result_name(&self) -> Option<&str> {
        None
    }

    /// What it does that a live network cannot, as in "moves the clock". `has_own_now` if the case
    /// has given something else the name `now`.
    fn needs_scripted_network(&self, _has_own_now: bool) -> Option<&'static str> {
        None
    }

    /// Whether the hApp runs in it or is asked something. A case needs one such step.
    fn tests_the_happ(&self) -> bool {
        false
    }

    /// Whether it leaves nothing but writes, results and signals, so that a template can hold it.
    fn fits_in_a_template(&self) -> bool {
        false
    }

    /// Whether zomes may write in it. After such a step, a template keeps their writes undelivered.
    fn may_write(&self) -> bool {
        true
    }

    /// Whether it goes otherwise if all that was written has been delivered first.
    fn sees_deliveries(&self) -> bool {
        false
    }

    /// Whether what the last call set off has ended by the time that this step begins.
    fn waits_for_the_last_call(&self) -> bool {
        true
    }
}

/// What a step needs to know of its case to write itself.
#[derive(Default)]
pub(crate) struct Writing<'a> {
    pub(super) has_one_agent: bool,
    /// For each step, the name of its result.
    pub(super) result_names: &'a [Option<&'a str>],
}

impl Writing<'_> {
    /// The value of a step's `by`, which a case with one agent leaves out.
    pub(super) fn by(&self, agent: &str) -> Option<String> {
        (!self.has_one_agent).then(|| dance_source::yaml::quote(agent))
    }
}

/// Those of a step's fields that have a value.
pub(super) fn present(
    fields: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> StepFields {
    fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}
