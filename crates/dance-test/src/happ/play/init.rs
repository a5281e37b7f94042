//! Runs a cell's `init` just before its first call, so that its writes and signals are not that call's.

use sweet_stage::{Agent, Outcome};

use super::player::{Player, staged};
use crate::engine::player::Checked;
use crate::happ::value::{Value, pack};

impl Player {
    /// Gives the outcome of an `init` that failed, which is also that of the call.
    pub(super) fn initialise(
        &mut self,
        agent: &Agent,
        role: &str,
        zome: &str,
    ) -> Checked<Option<Outcome>> {
        let cell = (agent.name().to_owned(), role.to_owned());
        if self.story.inits.contains_key(&cell) {
            return Ok(None);
        }
        let began = staged(self.cast.now())?;
        let outcome = agent
            .zome_in(role, zome)
            .attempt_raw("init", pack(&Value::Nil));
        self.collect_signals_of("init", 0, 1)?;
        if outcome.result().is_err() {
            return Ok(Some(outcome));
        }
        self.story
            .inits
            .insert(cell, (began, staged(self.cast.now())?));
        self.read_the_clock().map(|()| None)
    }

    /// For these agents, in every role. Gives the error of the first that fails.
    pub(crate) fn initialise_all(&mut self, agents: &[Agent]) -> Checked<Option<String>> {
        let zomes = self.app.catalog.zomes.clone();
        for (agent, zome) in agents
            .iter()
            .flat_map(|agent| zomes.iter().map(move |it| (agent, it)))
        {
            if let Some(outcome) = self.initialise(agent, &zome.role, &zome.code.name)?
                && let Err(error) = outcome.result()
            {
                return Ok(Some(format!(
                    "{}'s `init` fails in {}: {error}",
                    agent.name(),
                    zome.role
                )));
            }
        }
        Ok(None)
    }
}
