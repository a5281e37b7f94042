//! Several agents, each on a conductor of its own.

use dance_engine::case_file::AgentVerb;

use super::Dance;
use crate::script::Action;

impl Dance {
    /// Names the case's agents. Each gets a conductor, and the first acts first.
    ///
    /// A step whose outcome depends on a write that may still be on its way is refused before
    /// anything boots:
    ///
    /// ```
    /// # use holon_cases as dance_test;
    /// use dance_test::prelude::*;
    ///
    /// let case = Dance::plan("a race", |d| {
    ///     d.agents(["alice", "bob"]);
    ///     let notes = d.stage("Notes");
    ///     d.commit();
    ///     d.act_as("bob");
    ///     d.expect(&notes).listed();
    /// });
    /// let report = play_dance_test_case(case, &Bootstrap::in_memory());
    /// assert!(report.to_string().contains("await_agreement"));
    /// ```
    #[track_caller]
    pub fn agents(&self, names: impl IntoIterator<Item = impl Into<String>>) {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        if let Some(fault) = dance_source::agent_list_faults(&names).next() {
            self.note_mistake(fault);
        }
        if !std::mem::replace(&mut self.0.script.borrow_mut().agents, names).is_empty() {
            self.note_mistake("a case names its agents once");
        }
    }

    /// For the whole case, this agent can write what its own conductor would refuse.
    pub fn without_self_validation(&self, agent: impl Into<String>) {
        self.0.script.borrow_mut().unvalidated.push(agent.into());
    }

    /// The statements that follow are this agent's, in its own active transaction.
    #[track_caller]
    pub fn act_as(&self, agent: impl Into<String>) {
        self.add(Action::Agent(AgentVerb::ActAs.on(agent)));
    }

    /// Waits until every online agent has judged every write that any of them holds.
    #[track_caller]
    pub fn await_agreement(&self) {
        self.add(Action::AwaitAgreement);
    }

    /// Cuts an agent off from the others. It can still read what it holds, and write.
    #[track_caller]
    pub fn go_offline(&self, agent: impl Into<String>) {
        self.add(Action::Agent(AgentVerb::GoOffline.on(agent)));
    }

    /// Joins an offline agent to the others again.
    #[track_caller]
    pub fn go_online(&self, agent: impl Into<String>) {
        self.add(Action::Agent(AgentVerb::GoOnline.on(agent)));
    }

    /// Restarts an agent from its own disk. What it had not saved is lost, and it has a new
    /// transaction open.
    #[track_caller]
    pub fn restart(&self, agent: impl Into<String>) {
        self.add(Action::Agent(AgentVerb::Restart.on(agent)));
    }

    /// The acting agent has validated and refused this many actions of other agents.
    #[track_caller]
    pub fn expect_refusals(&self, count: usize) {
        self.add(Action::ExpectRefusals(count));
    }
}
