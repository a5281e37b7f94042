//! Finds a cell. A clone's name stands for its DNA, so any agent that has the same clone can use it.

use dance_engine::player::Checked;
use sweet_stage::Agent;

use super::player::{Player, or_fail};
use crate::term::Term;
use crate::value::hash_in;

impl Player {
    /// The role or clone id by which the agent knows a cell.
    pub(crate) fn cell(&self, agent: &Agent, role: &Term) -> Checked<String> {
        let value = self.value(role)?;
        if let Some(name) = value.as_str() {
            if self.history.names.whole(name).is_some() && agent.cell_id(name).is_err() {
                let mistake = role.mistake(format!("there is no role or clone `{name}`"));
                return self.sound(Err(
                    mistake.with_help(format!("did you mean `${name}`? A name has a `$`"))
                ));
            }
            return Ok(name.to_owned());
        }
        let dna = hash_in(&value["cell_id"][0])
            .ok_or_else(|| role.mistake(format!("{role} is no role, clone id or clone")));
        let (_, dna) = self.sound(dna)?;
        let is_it = |id: &String| {
            agent
                .cell_id(id)
                .is_ok_and(|it| it.dna_hash().get_raw_39() == dna)
        };
        let own = or_fail(agent.clones())?.into_iter().find(is_it);
        self.sound(own.ok_or_else(|| {
            let mistake = role.mistake(format!("{} has no such clone as {role}", agent.name()));
            mistake.with_help("each agent makes its own, with the same seed and properties")
        }))
    }
}
