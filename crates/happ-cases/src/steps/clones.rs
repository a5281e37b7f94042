//! `create_clone`, `disable_clone` and `enable_clone`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use dance_source::Origin;
use dance_source::yaml::quote;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::app::App;
use crate::play::{Player, or_fail};
use crate::term::{Term, flow};
use crate::value::{Names, Value, bytes_of, to_json};

/// Makes a clone cell of a role.
#[derive(Clone, Debug, Default)]
pub struct CreateClone {
    pub(crate) agent: String,
    pub(crate) role: String,
    pub(crate) seed: String,
    pub(crate) properties: Option<Box<Term>>,
    pub(crate) membrane_proof: Option<Box<Term>>,
    pub(crate) name: Option<String>,
}

/// Starts or stops a clone cell.
#[derive(Clone, Debug)]
pub struct SetClone {
    pub(crate) agent: String,
    pub(crate) clone: Term,
    pub(crate) is_enabled: bool,
}

impl CreateClone {
    /// Gives the clone with the fields of Holochain's `ClonedCell` that tell it from others.
    pub(crate) fn make(&self, player: &mut Player) -> Checked<Value> {
        let (agent, mut wanted) = (
            player.agent(&self.agent)?,
            sweet_stage::NewClone::of(&self.role, &self.seed),
        );
        if let Some(properties) = &self.properties {
            wanted = wanted.properties(to_json(&player.value(properties)?));
        }
        if let Some(proof) = &self.membrane_proof {
            let bytes = bytes_of(&player.value(proof)?)
                .ok_or_else(|| proof.mistake("a membrane proof is text or bytes"));
            wanted = wanted.membrane_proof(player.sound(bytes)?);
        }
        let id = agent.create_clone(wanted).map_err(|error| {
            // Holochain goes on to print all that it knows of the role.
            match error.to_string().split_once(" for app role assignment") {
                Some((why, _)) => Failure::new(why)
                    .with_hint("the limit is the role's `clone_limit` in happ.yaml"),
                None => Failure::new(error.to_string()),
            }
        })?;
        let cell = or_fail(agent.cell_id(&id))?;
        let cell = Value::from_iter([
            cell.dna_hash().get_raw_39(),
            cell.agent_pubkey().get_raw_39(),
        ]);
        player.note(
            MomentKind::Network,
            [Some(agent.name()), None],
            format!("makes the clone {id}"),
            None,
        );
        let made = Value::Map(vec![
            ("cell_id".into(), cell),
            ("clone_id".into(), id.into()),
        ]);
        if let Some(name) = &self.name {
            player.history.names.bind(name, made.clone());
        }
        Ok(made)
    }
}

impl StepDefinition for CreateClone {
    fn words() -> Words {
        &[(
            "create_clone",
            &["by", "seed", "properties", "membrane_proof", "as"],
        )]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let optional = |name| {
            let term = |it| case.value(it).map(|it| Some(Box::new(it)));
            step.fields.get(name).map_or(Some(None), term)
        };
        let (properties, membrane_proof) = (optional("properties"), optional("membrane_proof"));
        Some(Self {
            role: case.reader.name(&step.subject)?.to_owned(),
            seed: case.reader.name(step.fields.need("seed")?)?.to_owned(),
            agent: case.by(step)?,
            properties: properties?,
            membrane_proof: membrane_proof?,
            name: case.name_result(step)?,
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        present([
            ("create_clone", Some(quote(&self.role))),
            ("by", case.by(&self.agent)),
            ("seed", Some(quote(&self.seed))),
            ("properties", self.properties.as_deref().map(flow)),
            ("membrane_proof", self.membrane_proof.as_deref().map(flow)),
            ("as", self.name.as_deref().map(quote)),
        ])
    }

    fn describe(&self) -> String {
        format!("{} clones {}", self.agent, self.role)
    }

    fn play(&self, player: &mut Player) -> Checked {
        self.make(player).map(drop)
    }

    fn preflight(&self, app: &App, _: &Names, _: &Origin) -> Checked {
        Ok(app
            .catalog
            .require_role(&self.role)
            .map_err(|it| it.into_message())?)
    }

    fn tests_the_happ(&self) -> bool {
        true
    }
}

impl SetClone {
    fn verb(&self) -> &'static str {
        if self.is_enabled {
            "enables"
        } else {
            "disables"
        }
    }
}

impl StepDefinition for SetClone {
    fn words() -> Words {
        &[("disable_clone", &["by"]), ("enable_clone", &["by"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        Some(Self {
            clone: case.value(&step.subject)?,
            agent: case.by(step)?,
            is_enabled: step.word == "enable_clone",
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        let word = Self::words()[usize::from(self.is_enabled)].0;
        present([
            (word, Some(flow(&self.clone))),
            ("by", case.by(&self.agent)),
        ])
    }

    fn describe(&self) -> String {
        format!("{} {} a clone", self.agent, self.verb())
    }

    fn play(&self, player: &mut Player) -> Checked {
        let agent = player.agent(&self.agent)?;
        let id = player.cell(&agent, &self.clone)?;
        let changed = match self.is_enabled {
            true => agent.enable_clone(&id),
            false => agent.disable_clone(&id),
        };
        let text = format!("{} the clone {id}", self.verb());
        player.note(MomentKind::Network, [Some(agent.name()), None], text, None);
        or_fail(changed)
    }
}
