//! `expect_signals` and `expect_refusals`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::yaml::quote;
use sweet_stage::PeerValidation;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::play::{Player, or_fail};
use crate::term::{Term, flow};

/// Checks all the signals that an agent has had since its last check.
#[derive(Clone, Debug)]
pub struct ExpectSignals {
    pub(crate) agent: String,
    pub(crate) received: Term,
}

/// Counts the actions of other agents that an agent has refused.
#[derive(Clone, Debug)]
pub struct ExpectRefusals {
    pub(crate) agent: String,
    pub(crate) count: usize,
    /// Only refusals whose reason has this text count.
    pub(crate) reason: Option<String>,
}

impl StepDefinition for ExpectSignals {
    fn words() -> Words {
        &[("expect_signals", &["received"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let agent = case.agent(&step.subject);
        let received = case.list_pattern(step.fields.need("received")?)?;
        Some(Self {
            agent: agent?,
            received,
        })
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        vec![
            ("expect_signals", quote(&self.agent)),
            ("received", flow(&self.received)),
        ]
    }

    fn describe(&self) -> String {
        format!("check {}'s signals", self.agent)
    }

    fn play(&self, player: &mut Player) -> Checked {
        player.expect_signals(&self.agent, None, &self.received)
    }

    fn needs_scripted_network(&self, has_own_now: bool) -> Option<&'static str> {
        super::clock::read_by([&self.received], has_own_now)
    }

    fn tests_the_happ(&self) -> bool {
        true
    }

    fn may_write(&self) -> bool {
        false
    }

    fn fits_in_a_template(&self) -> bool {
        true
    }

    fn sees_deliveries(&self) -> bool {
        true
    }
}

impl StepDefinition for ExpectRefusals {
    fn words() -> Words {
        &[("expect_refusals", &["by", "reason"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        if case.agents.len() == 1 {
            let why = "an agent refuses only what others wrote, and the case has one agent";
            return case.reader.refuse(step.key, why);
        }
        Some(Self {
            count: case.reader.count(&step.subject)?,
            agent: case.by(step)?,
            reason: match step.fields.entry("reason") {
                Some((_, text)) => Some(case.reader.name(text)?.to_owned()),
                None => None,
            },
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        present([
            ("expect_refusals", Some(self.count.to_string())),
            ("by", case.by(&self.agent)),
            ("reason", self.reason.as_deref().map(quote)),
        ])
    }

    fn describe(&self) -> String {
        format!("count what {} has refused", self.agent)
    }

    fn play(&self, player: &mut Player) -> Checked {
        let (agent, count, text) = (&self.agent, self.count, self.reason.as_deref());
        let mut refusals = or_fail(player.joined_agent(agent)?.refusals())?;
        refusals.retain(|it| match (&it.verdict, text) {
            (PeerValidation::Refused { reason, .. }, Some(text)) => player.says(reason, text),
            _ => true,
        });
        if refusals.len() == count {
            (player.effects.counted).extend(refusals.into_iter().map(|it| it.action_hash));
            return Ok(());
        }
        let saying = text
            .map(|it| format!(", saying {it:?}"))
            .unwrap_or_default();
        let what = format!("actions that {agent} refused{saying}");
        let mut failure = Failure::mismatch(what, count, refusals.len());
        failure.hints = player.history.unseen_by(agent, player.app.has_arc(agent));
        Err(player.with_troubles(failure))
    }

    fn sees_deliveries(&self) -> bool {
        true
    }
}
