//! Runs a cell's `init` just before its first call, so that its writes and signals are not that call's.

use dance_engine::player::Checked;
use sweet_stage::{Agent, Outcome};

use super::player::{Player, or_fail};
use crate::value::{Value, pack};

impl Player {
    /// Gives the outcome of an `init` that failed, which is also that of the call.
    pub(super) fn initialise(
        &mut self,
        agent: &Agent,
        role: &str,
        zome: &str,
    ) -> Checked<Option<Outcome>> {
        let cell = (agent.name().to_owned(), role.to_owned());
        if self.history.inits.contains_key(&cell) {
            return Ok(None);
        }
        let began = or_fail(self.cast.now())?;
        let outcome = agent
            .zome_in(role, zome)
            .attempt_raw("init", pack(&Value::Nil));
        self.collect_signals_of("init", 0, 1)?;
        self.collect_callback_writes()?;
        if outcome.result().is_err() {
            return Ok(Some(outcome));
        }
        self.history
            .inits
            .insert(cell, (began, or_fail(self.cast.now())?));
        self.read_the_clock().map(|()| None)
    }

    /// For these agents, in every role, and in those of `clones` that they run. Gives the error of
    /// the first that fails.
    pub(crate) fn initialise_all(
        &mut self,
        agents: &[Agent],
        clones: &[String],
    ) -> Checked<Option<String>> {
        let app = self.app.clone();
        for agent in agents {
            for zome in &app.catalog.zomes {
                let is_run =
                    |it: &&String| app.catalog.base_role(it) == zome.role && agent.runs(it);
                for role in std::iter::once(&zome.role).chain(clones.iter().filter(is_run)) {
                    if let Some(outcome) = self.initialise(agent, role, &zome.code.name)?
                        && let Err(error) = outcome.result()
                    {
                        let name = agent.name();
                        return Ok(Some(format!("{name}'s `init` fails in {role}: {error}")));
                    }
                }
            }
        }
        Ok(None)
    }
}
