//! What a case of several agents can state with certainty.

use dance_engine::case_file::{AgentStep, AgentVerb};
use holon_cases::model::{Hazard, Model, Visibility};
use holon_cases::script::{Action, Var, any_action};

use super::{Planner, Unplanned};

impl Planner<'_> {
    /// Plans `action` on a copy, which is kept only if the runner would not refuse its steps.
    pub(super) fn add_on_network(&mut self, id: Var, action: Action) -> Result<(), Unplanned> {
        let mut trial = self.clone();
        trial.append(id, action).ok_or(Unplanned::Senseless)?;
        let mut model = self.model.clone();
        for step in &trial.compiler.case.steps[self.compiler.case.steps.len()..] {
            match model.hazard(step) {
                Some(Hazard::Race(_)) => return Err(Unplanned::Race),
                Some(Hazard::ForeignDraft(_) | Hazard::EndlessWait(_)) => {
                    return Err(Unplanned::Senseless);
                }
                None => model.apply(step),
            }
        }
        *self = trial;
        Ok(())
    }

    /// Whether an action about agents applies: an agent that is offline cannot go offline.
    pub(super) fn can_direct(&self, action: &Action) -> bool {
        let Some(network) = &self.model.network else {
            return false;
        };
        match action {
            Action::Agent(AgentStep { verb, agent }) => match verb {
                AgentVerb::ActAs => network.agents[network.acting_agent].name != *agent,
                AgentVerb::GoOffline => network.is_online(agent),
                AgentVerb::GoOnline => !network.is_online(agent),
                AgentVerb::Restart => true,
            },
            Action::AwaitAgreement => network.online().len() > 1,
            // No generated case writes what a peer should refuse.
            Action::ExpectRefusals(count) => *count == 0,
            any_action!(
                making | editing | loading | checking | calling | Begin | Commit | Delete
            ) => false,
        }
    }
}

/// Whether the acting agent is cut off from a write of another.
pub(super) fn is_apart(model: &Model) -> bool {
    let mut networks = model.network.iter();
    networks.any(|network| network.writes_with(Visibility::Cannot).next().is_some())
}
