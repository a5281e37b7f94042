//! `join`, and how it and `create_clone` expect a refusal of their genesis.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use dance_source::yaml::{quote, shown};
use sweet_stage::StageError;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::call::Ending;
use crate::play::Player;
use crate::term::{Term, flow};
use crate::value::bytes_of;

/// Installs the hApp for an agent that is late.
#[derive(Clone, Debug, Default)]
pub struct Join {
    pub(crate) agent: String,
    pub(crate) genesis: Genesis,
}

/// What a new cell's genesis is given, and how it is to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Genesis {
    pub(crate) membrane_proof: Option<Box<Term>>,
    /// It must be refused, perhaps with a part of the reason.
    pub(crate) rejected: Option<Option<String>>,
}

impl Join {
    /// With the proofs that the settings have for the agent.
    pub fn new(agent: String) -> Self {
        Self {
            agent,
            ..Self::default()
        }
    }
}

impl Genesis {
    pub(super) fn read(case: &StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let faults = case.reader.faults();
        let membrane_proof = step
            .fields
            .get("membrane_proof")
            .and_then(|it| case.value(it));
        let rejected = case.ending(step).and_then(|it| match it {
            Ending::Rejected(text) => Some(text),
            Ending::Fails(_) | Ending::Unauthorized => None,
        });
        (case.reader.faults() == faults).then(|| Self {
            membrane_proof: membrane_proof.map(Box::new),
            rejected,
        })
    }

    pub(super) fn fields(&self) -> StepFields {
        let rejected = |text: &Option<String>| text.as_deref().map_or("true".to_owned(), quote);
        present([
            ("membrane_proof", self.membrane_proof.as_deref().map(flow)),
            ("rejected", self.rejected.as_ref().map(rejected)),
        ])
    }

    pub(super) fn proof(&self, player: &Player) -> Checked<Option<Vec<u8>>> {
        let bytes = |proof: &Term| {
            let bytes = bytes_of(&player.value(proof)?);
            player.sound(bytes.ok_or_else(|| proof.mistake("a membrane proof is text or bytes")))
        };
        self.membrane_proof.as_deref().map(bytes).transpose()
    }

    /// Holds the outcome to what is expected. Gives None for a refusal that was.
    pub(super) fn judge<T>(
        &self,
        player: &mut Player,
        agent: &str,
        outcome: Result<T, StageError>,
    ) -> Checked<Option<T>> {
        let Some(text) = &self.rejected else {
            return outcome.map(Some).map_err(|it| failure_of(&it).into());
        };
        let found = match outcome {
            Err(StageError::GenesisRefused { reason, .. }) => {
                let found = format!("rejected by genesis_self_check: {reason}");
                if text.as_ref().is_none_or(|it| player.says(&reason, it)) {
                    player.note(MomentKind::Refusal, [Some(agent), None], found, None);
                    return Ok(None);
                }
                found
            }
            Err(error) => failure_of(&error).message.unwrap_or_default(),
            Ok(_) => "success".to_owned(),
        };
        let saying = text.as_ref().map(|it| format!(", saying {it:?}"));
        let expected = format!(
            "rejected by genesis_self_check{}",
            saying.unwrap_or_default()
        );
        Err(Failure::mismatch("outcome", expected, found).into())
    }
}

fn failure_of(error: &StageError) -> Failure {
    // Past the limit of clones, Holochain goes on to print all that it knows of the role.
    match error.to_string().split_once(" for app role assignment") {
        Some((why, _)) => {
            Failure::new(why).with_hint("the limit is the role's `clone_limit` in happ.yaml")
        }
        None => Failure::new(error.to_string()),
    }
}

impl StepDefinition for Join {
    fn words() -> Words {
        &[("join", &["membrane_proof", "rejected"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let (agent, genesis) = (case.agent(&step.subject)?, Genesis::read(case, step)?);
        match case.late.get_mut(&agent) {
            Some(has_joined @ false) => *has_joined = genesis.rejected.is_none(),
            Some(true) => {
                return case.reader.refuse(
                    &step.subject,
                    format!("{} has joined already", shown(&agent)),
                );
            }
            None => {
                let help = format!(
                    "write `joins_late: [{}]` beside the case's `steps`",
                    quote(&agent)
                );
                return case.reader.advise(
                    &step.subject,
                    format!("{} is there from the start", shown(&agent)),
                    help,
                );
            }
        }
        Some(Self { agent, genesis })
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        [vec![("join", quote(&self.agent))], self.genesis.fields()].concat()
    }

    fn describe(&self) -> String {
        format!("{} joins", self.agent)
    }

    fn play(&self, player: &mut Player) -> Checked {
        let (agent, proof, happ) = (
            player.agent(&self.agent)?,
            self.genesis.proof(player)?,
            player.app.happ.clone(),
        );
        let proofs = happ
            .roles()
            .into_iter()
            .filter_map(|role| Some((role, proof.clone()?)));
        if self
            .genesis
            .judge(player, &self.agent, agent.join_with(proofs))?
            .is_some()
        {
            player.note(
                MomentKind::Network,
                [Some(&self.agent), None],
                "joins",
                None,
            );
        }
        Ok(())
    }

    fn tests_the_happ(&self) -> bool {
        true
    }
}
