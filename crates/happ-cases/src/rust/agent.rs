//! The steps that one agent takes.

use std::path::PathBuf;
use std::rc::Rc;

use dance_engine::case_file::AgentVerb;
use dance_source::Origin;
use serde::Serialize;
use sweet_stage::holochain::prelude::{AgentPubKey, CapSecret};

use super::called::Called;
use super::forgery::Forgery;
use super::new_cell::NewCell;
use super::shared::SharedCase;
use crate::call::Call;
use crate::forgery::ForgedWrite;
use crate::steps::{Deliver, ExpectRefusals, ExpectSignals, SetClone, Upgrade};
use crate::term::{Term, TermKind};
use crate::write_kind::WriteKind;

/// An agent of a case. [`zome`](Self::zome), [`role`](Self::role) and [`on`](Self::on) give the same
/// agent with its calls aimed elsewhere.
#[derive(Clone)]
pub struct Agent {
    case: Rc<SharedCase>,
    key: AgentPubKey,
    /// All but the function and the input.
    call: Call,
}

/// A call that has not been made.
#[derive(Clone, Debug)]
#[must_use = "a request is not made until it is given to `at_once`"]
pub struct Request(pub(super) Call, pub(super) Origin);

impl Agent {
    pub(super) fn new(case: Rc<SharedCase>, agent: &sweet_stage::Agent) -> Self {
        let (key, by) = (agent.key().clone(), agent.name().to_owned());
        let call = Call {
            by,
            ..Call::default()
        };
        Self { case, key, call }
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
            call.input = Some(self.case.term(input, false))
        })
    }

    /// A call for [`Scene::at_once`](crate::Scene::at_once) to make.
    #[track_caller]
    pub fn request(&self, function: &str, input: impl Serialize) -> Request {
        let (function, input) = (function.to_owned(), Some(self.case.term(input, false)));
        Request(
            Call {
                function,
                input,
                has_begun: true,
                ..self.call.clone()
            },
            Origin::caller(),
        )
    }

    /// Runs a function that is on the agent's schedule, without waiting for its time.
    #[track_caller]
    pub fn run_scheduled(&self, function: &str) -> Called {
        self.make(function, |call| call.is_scheduled = true)
    }

    /// Signs an action with no coordinator, as a changed client can. [`role`](Self::role) and
    /// [`zome`](Self::zome) say where its type is, if its name does not.
    pub fn forge(&self) -> Forgery {
        let mut write = ForgedWrite::new(self.name(), WriteKind::Create);
        (write.role, write.zome) = (self.call.role.clone(), self.call.zome.clone());
        Forgery::new(self.case.clone(), write)
    }

    /// Checks all the signals that it has had since its last check, remote ones included.
    #[track_caller]
    pub fn expect_signals(&self, received: impl Serialize) {
        let (agent, received) = (self.name().to_owned(), self.case.term(received, true));
        self.case.play(ExpectSignals { agent, received });
    }

    /// Checks how many actions of other agents it has validated and refused.
    #[track_caller]
    pub fn expect_refusals(&self, count: usize) {
        let (agent, reason) = (self.name().to_owned(), None);
        self.case.play(ExpectRefusals {
            agent,
            count,
            reason,
        });
    }

    /// Checks how many it has refused with a reason that contains `text`.
    #[track_caller]
    pub fn expect_refusals_saying(&self, count: usize, text: &str) {
        let (agent, reason) = (self.name().to_owned(), Some(self.case.telling(text)));
        self.case.play(ExpectRefusals {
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
        self.case.play(AgentVerb::GoOffline.on(self.name()));
    }

    /// Returns it to its group.
    #[track_caller]
    pub fn go_online(&self) {
        self.case.play(AgentVerb::GoOnline.on(self.name()));
    }

    /// Stops its conductor, and starts another on its files.
    #[track_caller]
    pub fn restart(&self) {
        self.case.play(AgentVerb::Restart.on(self.name()));
    }

    /// Gives it the coordinators of the build under test. Its data stays.
    #[track_caller]
    pub fn upgrade(&self) {
        self.case.play(Upgrade {
            to: None,
            agents: vec![self.name().to_owned()],
        });
    }

    /// As [`upgrade`](Self::upgrade), to the build at `path`.
    #[track_caller]
    pub fn upgrade_to(&self, path: impl Into<PathBuf>) {
        self.case.play(Upgrade {
            to: Some(path.into()),
            agents: vec![self.name().to_owned()],
        });
    }

    /// Makes a clone of a role, and gives its id. Agents that give the same seed share a DHT.
    #[track_caller]
    pub fn create_clone(&self, role: &str, seed: &str) -> String {
        self.new_clone(role, seed).create()
    }

    /// As [`create_clone`](Self::create_clone), for a clone that needs more, or is to be rejected.
    pub fn new_clone(&self, role: &str, seed: &str) -> NewCell {
        NewCell::new(self.case.clone(), self.name(), Some((role, seed)))
    }

    /// Installs the hApp for an agent that [joins late](crate::Case::joins_late).
    #[track_caller]
    pub fn join(&self) {
        self.joining().create();
    }

    /// As [`join`](Self::join), for an agent that brings a proof, or is to be rejected.
    pub fn joining(&self) -> NewCell {
        NewCell::new(self.case.clone(), self.name(), None)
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
        let called = Called::of(&self.case, call);
        self.case.unclaimed.replace(vec![called.made.clone()]);
        called
    }

    #[track_caller]
    fn deliver_steps(&self, to: &Self, only: Option<Vec<usize>>) {
        let (from, to) = (self.name().to_owned(), to.name().to_owned());
        self.case.play(Deliver { from, to, only });
    }

    #[track_caller]
    fn set_clone(&self, id: &str, is_enabled: bool) {
        let (agent, clone) = (self.name().to_owned(), text(id));
        self.case.play(SetClone {
            agent,
            clone,
            is_enabled,
        });
    }
}

fn text(text: &str) -> Term {
    Term::new(TermKind::Value(text.into()))
}
