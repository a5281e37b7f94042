//! `await_agreement` and `deliver`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::Origin;
use dance_source::yaml::{Node, list, quote};
use sweet_stage::Delivery;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::app::App;
use crate::play::Player;
use crate::value::Names;

const UNJUDGED_SHOWN: usize = 10;

/// Delivers everything among the agents that reach each other.
#[derive(Clone, Debug)]
pub struct AwaitAgreement;

/// Gives one agent what another has written.
#[derive(Clone, Debug)]
pub struct Deliver {
    /// The author.
    pub from: String,
    /// The receiver.
    pub to: String,
    /// The numbers of the steps whose writes are delivered, from 1, if not all are.
    pub only: Option<Vec<usize>>,
}

impl Deliver {
    /// For a case whose calls may fail: the steps that wrote nothing are left out of `only`.
    pub(crate) fn what_there_is(&self, player: &mut Player) -> Checked<Delivery> {
        let has_written = |it: &usize| {
            player
                .history
                .writes_of(*it)
                .iter()
                .any(|it| it.author == self.from)
        };
        let mut only = self.only.clone();
        only.iter_mut().for_each(|it| it.retain(has_written));
        match only.as_deref() {
            Some([]) => Ok(Delivery::default()),
            only => player.deliver(&self.from, &self.to, only),
        }
    }
}

impl StepDefinition for AwaitAgreement {
    fn words() -> Words {
        &[("await_agreement", &[])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        step.without_value(case.reader, Self)
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        vec![("await_agreement", String::new())]
    }

    fn describe(&self) -> String {
        "deliver everything".to_owned()
    }

    fn play(&self, player: &mut Player) -> Checked {
        let delivery = player.deliver_all()?;
        let unjudged = delivery.unjudged();
        if unjudged.is_empty() {
            player.effects.has_agreed = player.history.is_whole();
            return Ok(());
        }
        let failure = Failure::new("all was delivered, but not all could be validated");
        let lines = unjudged
            .iter()
            .take(UNJUDGED_SHOWN)
            .map(|it| player.describe(it));
        Err(player.with_troubles(failure.explained_by(lines)))
    }

    fn may_write(&self) -> bool {
        false
    }

    fn fits_in_a_template(&self) -> bool {
        true
    }

    fn waits_for_the_last_call(&self) -> bool {
        false
    }
}

impl StepDefinition for Deliver {
    fn words() -> Words {
        &[("deliver", &["to", "only"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let (from, receiver) = (case.agent(&step.subject), step.fields.need("to")?);
        let (to, from) = (case.agent(receiver)?, from?);
        if from == to {
            return case
                .reader
                .refuse(receiver, format!("{to} holds its own writes already"));
        }
        let only = match step.fields.entry("only").map(|it| &it.1) {
            Some(listed) if listed.items().is_empty() => {
                return case.reader.refuse(listed, "this would deliver nothing");
            }
            Some(listed) => Some(
                listed
                    .items()
                    .iter()
                    .map(|it| named_step(case, it))
                    .collect::<Option<_>>()?,
            ),
            None => None,
        };
        Some(Self { from, to, only })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        let name = |step: &usize| case.result_names.get(step.checked_sub(1)?)?.map(quote);
        present([
            ("deliver", Some(quote(&self.from))),
            ("to", Some(quote(&self.to))),
            (
                "only",
                self.only
                    .as_ref()
                    .map(|it| list(it.iter().filter_map(name))),
            ),
        ])
    }

    fn describe(&self) -> String {
        let part = if self.only.is_some() { "some of " } else { "" };
        format!("deliver {part}{}'s writes to {}", self.from, self.to)
    }

    fn play(&self, player: &mut Player) -> Checked {
        player
            .deliver(&self.from, &self.to, self.only.as_deref())
            .map(drop)
    }

    fn preflight(&self, app: &App, _: &Names, _: &Origin) -> Checked {
        let to = &self.to;
        match app.has_arc(to) {
            true => Ok(()),
            false => Err(format!(
                "{to} has no arc, so it stores nothing, and asks for what it needs"
            )
            .into()),
        }
    }

    fn needs_scripted_network(&self, _: bool) -> Option<&'static str> {
        self.only.as_ref().map(|_| "delivers only some writes")
    }

    fn waits_for_the_last_call(&self) -> bool {
        false
    }
}

fn named_step(case: &StepReader<'_>, node: &Node) -> Option<usize> {
    let name = case.reader.name(node)?.trim_start_matches('$');
    let number = case.results.get(name).copied();
    if number.is_none() && !case.is_excused(name) {
        let known = Vec::from_iter(case.results.keys().map(String::as_str));
        case.reader.unknown(node, "name of a call", &known);
    }
    number
}
