//! The steps on one agent of a network, which every subject spells alike.

use dance_source::yaml::quote;

use super::step::Words;
use super::write::StepFields;

/// A step that names one agent, such as `restart: bob`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentStep {
    /// What happens.
    pub verb: AgentVerb,
    /// To whom.
    pub agent: String,
}

/// What an [`AgentStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentVerb {
    /// Later steps are this agent's, unless they name another.
    ActAs,
    /// The agent reaches no peer.
    GoOffline,
    /// The agent reaches its peers again.
    GoOnline,
    /// The agent's conductor stops, and another starts on its files.
    Restart,
}

impl AgentVerb {
    const ALL: [Self; 4] = [Self::ActAs, Self::GoOffline, Self::GoOnline, Self::Restart];

    /// Their words, none of which has a field beside it.
    pub const WORDS: Words = &[
        ("act_as", &[]),
        ("go_offline", &[]),
        ("go_online", &[]),
        ("restart", &[]),
    ];

    /// The verb that has this word in a case file.
    pub fn of(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.word() == word)
    }

    /// Its word in a case file, which is also its method in Rust.
    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    /// The step that does this to `agent`.
    pub fn on(self, agent: impl Into<String>) -> AgentStep {
        AgentStep {
            verb: self,
            agent: agent.into(),
        }
    }
}

impl AgentStep {
    /// As a case file has it.
    pub fn fields(&self) -> StepFields {
        vec![(self.verb.word(), quote(&self.agent))]
    }
}
