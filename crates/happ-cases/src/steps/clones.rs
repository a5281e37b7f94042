//! `create_clone`, `disable_clone` and `enable_clone`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use dance_source::Origin;
use dance_source::yaml::quote;

use super::definition::{StepDefinition, Writing, present};
use super::genesis::Genesis;
use super::reader::StepReader;
use crate::app::App;
use crate::play::{Player, or_fail};
use crate::term::{Term, flow};
use crate::value::{Names, Value, to_json};

/// Makes a clone cell of a role.
#[derive(Clone, Debug, Default)]
pub struct CreateClone {
    pub(crate) agent: String,
    pub(crate) role: String,
    pub(crate) seed: String,
    pub(crate) properties: Option<Box<Term>>,
    pub(crate) genesis: Genesis,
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
    /// With the role's own properties, and no proof.
    pub fn new(agent: String, role: String, seed: String) -> Self {
        Self {
            agent,
            role,
            seed,
            ..Self::default()
        }
    }

    /// Gives the clone with the fields of Holochain's `ClonedCell` that tell it from others, or
    /// null if it was rejected as expected.
    pub(crate) fn make(&self, player: &mut Player) -> Checked<Value> {
        let (agent, mut wanted) = (
            player.agent(&self.agent)?,
            sweet_stage::NewClone::of(&self.role, &self.seed),
        );
        if let Some(properties) = &self.properties {
            wanted = wanted.properties(to_json(&player.value(properties)?));
        }
        if let Some(proof) = self.genesis.proof(player)? {
            wanted = wanted.membrane_proof(proof);
        }
        let Some(id) = self
            .genesis
            .judge(player, &self.agent, agent.create_clone(wanted))?
        else {
            return Ok(Value::Nil);
        };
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
            &[
                "by",
                "seed",
                "properties",
                "membrane_proof",
                "rejected",
                "as",
            ],
        )]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let term = |it| case.value(it).map(|it| Some(Box::new(it)));
        let properties = step.fields.get("properties").map_or(Some(None), term);
        let genesis = Genesis::read(case, step);
        Some(Self {
            role: case.reader.name(&step.subject)?.to_owned(),
            seed: case.reader.name(step.fields.need("seed")?)?.to_owned(),
            agent: case.by(step)?,
            properties: properties?,
            genesis: genesis?,
            name: case.name_result(step)?,
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        let own = present([
            ("create_clone", Some(quote(&self.role))),
            ("by", case.by(&self.agent)),
            ("seed", Some(quote(&self.seed))),
            ("properties", self.properties.as_deref().map(flow)),
        ]);
        let name = present([("as", self.name.as_deref().map(quote))]);
        [own, self.genesis.fields(), name].concat()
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

    fn result_name(&self) -> Option<&str> {
        self.name.as_deref()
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
