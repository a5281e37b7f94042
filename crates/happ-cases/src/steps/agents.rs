//! `act_as`, `go_offline`, `go_online` and `restart`.

use dance_engine::case_file::{AgentStep, AgentVerb, Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;

use super::definition::{StepDefinition, Writing};
use super::reader::StepReader;
use crate::play::{Player, or_fail};

impl StepDefinition for AgentStep {
    fn words() -> Words {
        AgentVerb::WORDS
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let step = AgentVerb::of(step.word)?.on(case.agent(&step.subject)?);
        if step.verb == AgentVerb::ActAs {
            case.acting.clone_from(&step.agent);
        }
        Some(step)
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        self.fields()
    }

    fn describe(&self) -> String {
        let agent = &self.agent;
        match self.verb {
            AgentVerb::ActAs => format!("act as {agent}"),
            AgentVerb::GoOffline => format!("{agent} goes offline"),
            AgentVerb::GoOnline => format!("{agent} goes online"),
            AgentVerb::Restart => format!("{agent} restarts"),
        }
    }

    fn play(&self, player: &mut Player) -> Checked {
        let (name, agent) = (&self.agent, player.agent(&self.agent)?);
        let offline = &mut player.history.offline;
        let (done, words) = match self.verb {
            AgentVerb::ActAs => return Ok(()),
            AgentVerb::GoOffline => (
                agent
                    .go_offline()
                    .map(|()| _ = offline.insert(name.clone())),
                "goes offline",
            ),
            AgentVerb::GoOnline => (
                agent.go_online().map(|()| _ = offline.remove(name)),
                "goes online",
            ),
            AgentVerb::Restart => (agent.restart(), "restarts"),
        };
        player.note(MomentKind::Network, [Some(name), None], words, None);
        or_fail(done)
    }

    fn may_write(&self) -> bool {
        false
    }

    fn fits_in_a_template(&self) -> bool {
        self.verb == AgentVerb::ActAs
    }

    fn waits_for_the_last_call(&self) -> bool {
        self.verb != AgentVerb::ActAs
    }
}
