//! Clone cells. A clone's name stands for its DNA, so any agent that has the same clone can use it.

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use sweet_stage::Agent;

use super::player::{Player, staged};
use crate::step::NewClone;
use crate::term::Term;
use crate::value::{Value, bytes_of, hash_in, to_json};

impl Player {
    /// Gives the clone with the fields of Holochain's `ClonedCell` that tell it from others.
    pub(crate) fn create_clone(&mut self, clone: &NewClone) -> Checked<Value> {
        let (agent, mut wanted) = (
            self.agent(&clone.agent)?,
            sweet_stage::NewClone::of(&clone.role, &clone.seed),
        );
        if let Some(properties) = &clone.properties {
            wanted = wanted.properties(to_json(&self.value(properties)?));
        }
        if let Some(proof) = &clone.membrane_proof {
            let bytes = bytes_of(&self.value(proof)?)
                .ok_or_else(|| proof.slip("a membrane proof is text or bytes"));
            wanted = wanted.membrane_proof(self.sound(bytes)?);
        }
        let id = agent.create_clone(wanted).map_err(|error| {
            // Holochain goes on to print all that it knows of the role.
            match error.to_string().split_once(" for app role assignment") {
                Some((why, _)) => Failure::new(why)
                    .with_hint("the limit is the role's `clone_limit` in happ.yaml"),
                None => Failure::new(error.to_string()),
            }
        })?;
        let cell = staged(agent.cell_id(&id))?;
        let cell = Value::from_iter([
            cell.dna_hash().get_raw_39(),
            cell.agent_pubkey().get_raw_39(),
        ]);
        self.note(
            MomentKind::Network,
            [Some(agent.name()), None],
            format!("makes the clone {id}"),
            None,
        );
        let made = Value::Map(vec![
            ("cell_id".into(), cell),
            ("clone_id".into(), id.into()),
        ]);
        if let Some(name) = &clone.name {
            self.story.names.bind(name, made.clone());
        }
        Ok(made)
    }

    pub(super) fn set_clone(&mut self, agent: &str, clone: &Term, is_enabled: bool) -> Checked {
        let agent = self.agent(agent)?;
        let id = self.cell(&agent, clone)?;
        let (changed, verb) = match is_enabled {
            true => (agent.enable_clone(&id), "enables"),
            false => (agent.disable_clone(&id), "disables"),
        };
        self.note(
            MomentKind::Network,
            [Some(agent.name()), None],
            format!("{verb} the clone {id}"),
            None,
        );
        staged(changed)
    }

    /// The role or clone id by which the agent knows a cell.
    pub(super) fn cell(&self, agent: &Agent, role: &Term) -> Checked<String> {
        let value = self.value(role)?;
        if let Some(name) = value.as_str() {
            return Ok(name.to_owned());
        }
        let dna = hash_in(&value["cell_id"][0])
            .ok_or_else(|| role.slip(format!("{role} is no role, clone id or clone")));
        let (_, dna) = self.sound(dna)?;
        let is_it = |id: &String| {
            agent
                .cell_id(id)
                .is_ok_and(|it| it.dna_hash().get_raw_39() == dna)
        };
        let own = staged(agent.clones())?.into_iter().find(is_it);
        self.sound(own.ok_or_else(|| {
            let slip = role.slip(format!("{} has no such clone as {role}", agent.name()));
            slip.with_help("each agent makes its own, with the same seed and properties")
        }))
    }
}
