//! The steps that one agent takes.

use std::rc::Rc;

use serde::Serialize;
use sweet_stage::holochain::prelude::{AgentPubKey, CapSecret};

use super::called::Called;
use super::stage::Stage;
use crate::step::{Call, NewClone, Word};
use crate::term::{Term, TermKind};

/// An agent of a case. [`zome`](Self::zome), [`role`](Self::role) and [`on`](Self::on) give the same
/// agent with its calls aimed elsewhere.
#[derive(Clone)]
pub struct Agent {
    stage: Rc<Stage>,
    key: AgentPubKey,
    /// All but the function and the input.
    call: Call,
}

impl Agent {
    pub(super) fn new(stage: Rc<Stage>, agent: &sweet_stage::Agent) -> Self {
        let (key, by) = (agent.key().clone(), agent.name().to_owned());
        let call = Call {
            by,
            ..Call::default()
        };
        Self { stage, key, call }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.call.by
    }

    /// Its key, which depends on the name alone.
    pub fn key(&self) -> AgentPubKey {
        self.key.clone()
    }

    /// For a function whose name is in several zomes.
    #[must_use]
    pub fn zome(&self, name: &str) -> Self {
        let mut agent = self.clone();
        agent.call.zome = Some(name.to_owned());
        agent
    }

    /// For a function whose name is in several roles. A clone's id serves too.
    #[must_use]
    pub fn role(&self, name: &str) -> Self {
        let mut agent = self.clone();
        agent.call.role = Some(text(name));
        agent
    }

    /// Calls another agent's cell, with a capability secret or none.
    #[must_use]
    pub fn on(&self, other: &Self, secret: Option<CapSecret>) -> Self {
        let mut agent = self.clone();
        agent.call.on = Some(other.name().to_owned());
        agent.call.secret = secret.map(|it| Term::new(TermKind::Value(it.as_ref().into())));
        agent
    }

    /// Calls a function now. If it fails, so does the case, unless a check on the result expects that.
    #[track_caller]
    pub fn call(&self, function: &str, input: impl Serialize) -> Called {
        self.make(function, |call| {
            call.input = Some(self.stage.term(input, false))
        })
    }

    /// Runs a function that is on the agent's schedule, without waiting for its time.
    #[track_caller]
    pub fn run_scheduled(&self, function: &str) -> Called {
        self.make(function, |call| call.is_scheduled = true)
    }

    /// Checks all the signals that it has had since its last check, remote ones included.
    #[track_caller]
    pub fn expect_signals(&self, received: impl Serialize) {
        let (agent, received) = (self.name().to_owned(), self.stage.term(received, true));
        self.stage.play(Word::ExpectSignals { agent, received });
    }

    /// Checks how many actions of other agents it has validated and refused.
    #[track_caller]
    pub fn expect_refusals(&self, count: usize) {
        let (agent, reason) = (self.name().to_owned(), None);
        self.stage.play(Word::ExpectRefusals {
            agent,
            count,
            reason,
        });
    }

    /// Checks how many it has refused with a reason that contains `text`.
    #[track_caller]
    pub fn expect_refusals_saying(&self, count: usize, text: &str) {
        let (agent, reason) = (self.name().to_owned(), Some(self.stage.telling(text)));
        self.stage.play(Word::ExpectRefusals {
            agent,
            count,
            reason,
        });
    }

    /// Gives `to` all that this agent has written.
    #[track_caller]
    pub fn deliver(&self, to: &Self) {
        self.deliver_steps(to, None);
    }

    /// Gives `to` just what this agent wrote in these calls.
    #[track_caller]
    pub fn deliver_only(&self, to: &Self, calls: &[&Called]) {
        self.deliver_steps(to, Some(calls.iter().map(|it| it.made.step).collect()));
    }

    /// Cuts it off. It can still read what it holds, and write.
    #[track_caller]
    pub fn go_offline(&self) {
        self.stage.play(Word::GoOffline(self.name().to_owned()));
    }

    /// Returns it to its group.
    #[track_caller]
    pub fn go_online(&self) {
        self.stage.play(Word::GoOnline(self.name().to_owned()));
    }

    /// Stops its conductor, and starts another on its files.
    #[track_caller]
    pub fn restart(&self) {
        self.stage.play(Word::Restart(self.name().to_owned()));
    }

    /// Makes a clone of a role, and gives its id. Agents that give the same seed share a DHT.
    #[track_caller]
    pub fn create_clone(&self, role: &str, seed: &str) -> String {
        let clone = NewClone {
            agent: self.name().to_owned(),
            role: role.to_owned(),
            seed: seed.to_owned(),
            properties: None,
            membrane_proof: None,
            name: None,
        };
        let step = self.stage.begin(Word::CreateClone(clone.clone().into()));
        let made = self.stage.with(|player| {
            player.turn_to(&step)?;
            player.create_clone(&clone)
        });
        made["clone_id"].as_str().unwrap_or_default().to_owned()
    }

    /// Stops a clone. It keeps its data, but takes no call and no delivery.
    #[track_caller]
    pub fn disable_clone(&self, id: &str) {
        self.set_clone(id, false);
    }

    /// Starts a disabled clone again.
    #[track_caller]
    pub fn enable_clone(&self, id: &str) {
        self.set_clone(id, true);
    }

    #[track_caller]
    fn make(&self, function: &str, complete: impl FnOnce(&mut Call)) -> Called {
        let mut call = self.call.clone();
        call.function = function.to_owned();
        complete(&mut call);
        let step = self
            .stage
            .begin(Word::Call(call.clone().into(), Vec::new(), None));
        let made = Rc::new(self.stage.with(|player| {
            player.turn_to(&step)?;
            player.call(&call)
        }));
        self.stage.unclaimed.replace(Some(made.clone()));
        Called {
            stage: self.stage.clone(),
            made,
        }
    }

    #[track_caller]
    fn deliver_steps(&self, to: &Self, only: Option<Vec<usize>>) {
        let (from, to) = (self.name().to_owned(), to.name().to_owned());
        self.stage.play(Word::Deliver { from, to, only });
    }

    #[track_caller]
    fn set_clone(&self, id: &str, is_enabled: bool) {
        let (agent, clone) = (self.name().to_owned(), text(id));
        self.stage.play(Word::SetClone {
            agent,
            clone,
            is_enabled,
        });
    }
}

fn text(text: &str) -> Term {
    Term::new(TermKind::Value(text.into()))
}
