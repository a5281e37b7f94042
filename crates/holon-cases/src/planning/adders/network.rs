//! Adders for a case with several agents.

use dance_source::suggest;
use holons_model::HolonError;

use super::{joined, refuse};
use crate::planning::{DancesTestCase, FixtureHolons};

impl DancesTestCase {
    /// Names the case's agents, before its first step. Each gets a conductor, and the first acts
    /// first.
    pub fn set_agents(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        agents: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<(), HolonError> {
        self.prepare(fixture_holons)?;
        if !self.steps.is_empty() || !self.agents.is_empty() {
            return refuse("a case names its agents once, before its first step");
        }
        let agents: Vec<String> = agents.into_iter().map(Into::into).collect();
        if let Some(fault) = dance_source::agent_list_faults(&agents).next() {
            return refuse(&fault.to_string());
        }
        fixture_holons.model.form_network(&agents);
        self.agents = agents;
        Ok(())
    }

    /// Lets an agent write what its own conductor would refuse, so that its peers must judge it.
    pub fn without_self_validation(&mut self, agent: &str) -> Result<(), HolonError> {
        self.ensure_open()?;
        let agent = self.agent(agent)?;
        self.unvalidated.push(agent);
        Ok(())
    }

    /// Makes the steps that follow this agent's, in its own active transaction.
    #[track_caller]
    pub fn add_act_as_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        agent: &str,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.prepare(fixture_holons)?;
        let agent = self.agent(agent)?;
        let step = step!(ActAs { agent }, None, description, "act as {agent}");
        self.record(fixture_holons, step);
        Ok(())
    }

    /// Waits until every online agent has judged every write that any of them holds.
    #[track_caller]
    pub fn add_await_agreement_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.prepare(fixture_holons)?;
        self.require_agents()?;
        let step = step!(AwaitAgreement {}, None, description, "await agreement");
        self.record(fixture_holons, step);
        Ok(())
    }

    /// Cuts an agent off from the others. It can still read what it holds, and write.
    #[track_caller]
    pub fn add_go_offline_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        agent: &str,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        let agent = self.agent_to_move(fixture_holons, agent, false)?;
        let step = step!(
            GoOffline { agent },
            None,
            description,
            "{agent} goes offline"
        );
        self.record(fixture_holons, step);
        Ok(())
    }

    /// Joins an offline agent to the others again.
    #[track_caller]
    pub fn add_go_online_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        agent: &str,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        let agent = self.agent_to_move(fixture_holons, agent, true)?;
        let step = step!(GoOnline { agent }, None, description, "{agent} goes online");
        self.record(fixture_holons, step);
        Ok(())
    }

    /// Restarts an agent from its own disk. What it had not saved is lost, and it has a new
    /// transaction open.
    #[track_caller]
    pub fn add_restart_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        agent: &str,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.prepare(fixture_holons)?;
        let agent = self.agent(agent)?;
        let step = step!(Restart { agent }, None, description, "restart {agent}");
        self.record(fixture_holons, step);
        Ok(())
    }

    /// Counts the actions of other agents that the acting agent has validated and refused.
    #[track_caller]
    pub fn add_ensure_refusal_count_step(
        &mut self,
        expected_count: usize,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.require_agents()?;
        self.append(step!(
            EnsureRefusalCount { expected_count },
            None,
            description,
            "count the refused actions"
        ))
    }

    fn agent_to_move(
        &mut self,
        ledger: &mut FixtureHolons,
        agent: &str,
        to_online: bool,
    ) -> Result<String, HolonError> {
        self.prepare(ledger)?;
        let agent = self.agent(agent)?;
        let network = ledger.model.network.as_ref();
        if network.is_some_and(|it| it.is_online(&agent) == to_online) {
            let state = if to_online { "online" } else { "offline" };
            return refuse(&format!("{agent} is already {state}"));
        }
        Ok(agent)
    }

    fn agent(&self, name: &str) -> Result<String, HolonError> {
        self.require_agents()?;
        if self.agents.iter().any(|known| known == name) {
            return Ok(name.to_owned());
        }
        let advice = match suggest(name, self.agents.iter().map(String::as_str)) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => format!("it has {}", joined(&self.agents)),
        };
        refuse(&format!("the case has no agent {name:?}; {advice}"))
    }

    fn require_agents(&self) -> Result<(), HolonError> {
        if self.agents.is_empty() {
            return refuse("this needs a network, and the case names no `agents`");
        }
        Ok(())
    }
}
