//! Plans what a script says of its agents.

use dance_engine::case_file::{AgentStep, AgentVerb};
use holons_model::HolonError;

use super::compile::Compiler;
use super::{Action, Script, any_action};

impl Compiler {
    /// Gives the case the script's agents.
    pub fn name_agents(&mut self, script: &Script) -> Result<(), HolonError> {
        if !script.agents.is_empty() {
            self.case.set_agents(&mut self.ledger, &script.agents)?;
        }
        let mut unvalidated = script.unvalidated.iter();
        unvalidated.try_for_each(|agent| self.case.without_self_validation(agent))
    }

    /// Plans the action, if it is one about agents.
    pub(super) fn agent_step(&mut self, action: &Action) -> Option<Result<(), HolonError>> {
        let (case, ledger) = (&mut self.case, &mut self.ledger);
        Some(match action {
            Action::Agent(AgentStep { verb, agent }) => match verb {
                AgentVerb::ActAs => case.add_act_as_step(ledger, agent, None),
                AgentVerb::GoOffline => case.add_go_offline_step(ledger, agent, None),
                AgentVerb::GoOnline => case.add_go_online_step(ledger, agent, None),
                AgentVerb::Restart => case.add_restart_step(ledger, agent, None),
            },
            Action::AwaitAgreement => case.add_await_agreement_step(ledger, None),
            Action::ExpectRefusals(count) => case.add_ensure_refusal_count_step(*count, None),
            any_action!(
                making | editing | loading | checking | calling | Begin | Commit | Delete
            ) => return None,
        })
    }
}
