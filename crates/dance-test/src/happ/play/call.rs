//! Makes a call, and keeps what it wrote and signalled.

use std::sync::Arc;

use sweet_stage::holochain::prelude::{Action, ActionType, CapSecret, EntryType, Record};
use sweet_stage::{Agent, CallError, Outcome};
use zome_probe::Shape;

use super::player::Player;
use super::story::Write;
use crate::engine::player::Checked;
use crate::engine::report::Failure;
use crate::engine::report::timeline::MomentKind;
use crate::happ::app::Zome;
use crate::happ::encode::encode;
use crate::happ::step::Call;
use crate::happ::value::{Value, bytes_of, cut, pack, unpack};

/// Of a zome's own text.
const ERROR_LETTERS: usize = 2000;

/// A call that has been made.
pub(crate) struct Made {
    pub(crate) step: usize,
    pub(crate) result: Result<Value, CallError>,
    pub(super) function: String,
    /// Whose cell it ran in.
    pub(super) agent: String,
    pub(super) zome: Arc<Zome>,
    pub(super) outcome: Outcome,
}

impl Player {
    pub(crate) fn call(&mut self, call: &Call) -> Checked<Made> {
        let agent = self.agent(call.on.as_ref().unwrap_or(&call.by))?;
        let role = call
            .role
            .as_ref()
            .map(|it| self.cell(&agent, it))
            .transpose()?;
        let found = self
            .app
            .catalog
            .find(&call.function, call.zome.as_deref(), role.as_deref());
        let zome = found.map_err(|it| Failure::new(it.into_message()))?.clone();
        let mut handle = agent.zome_in(role.as_ref().unwrap_or(&zome.role), &zome.code.name);
        if let Some(on) = &call.on {
            if *on != call.by && !self.story.reaches(&call.by, on) {
                let why = format!(
                    "{} cannot call {on}: a partition lies between them, or one is offline",
                    call.by
                );
                return Err(Failure::new(why).into());
            }
            handle = handle.called_by(self.agent(&call.by)?.key(), self.secret(call)?);
        }
        let shape = if call.is_scheduled {
            Arc::new(Shape::Unit)
        } else {
            zome.input(&call.function)
        };
        let input = self.sound(encode(
            &call.function,
            call.input.as_ref(),
            &shape,
            &self.story.names,
        ))?;
        let (payload, place) = (
            pack(&input),
            [Some(agent.name()), call.on.as_ref().map(|_| &*call.by)],
        );
        self.note(
            MomentKind::Call,
            place,
            &call.function,
            Some(input).filter(|it| !it.is_nil()),
        );
        self.zome_calls += 1;
        let outcome = match call.is_scheduled {
            true => handle.run_scheduled(&call.function),
            false => handle.attempt_raw(&call.function, payload),
        };
        let result = match outcome.result().as_deref().map(unpack) {
            Ok(value) => Ok(value.ok_or_else(|| {
                Failure::new("the result is nested past the limit of 128 levels")
            })?),
            Err(error) => Err(error.clone()),
        };
        let made = Made {
            step: self.story.step,
            result,
            function: call.function.clone(),
            agent: agent.name().to_owned(),
            zome,
            outcome,
        };
        self.keep(&made);
        self.collect_signals()?;
        Ok(made)
    }

    pub(crate) fn name(&mut self, made: &Made, name: &str) {
        if let Ok(result) = &made.result {
            self.story.names.bind(name, result.clone());
        }
    }

    fn secret(&self, call: &Call) -> Checked<Option<CapSecret>> {
        let Some(term) = &call.secret else {
            return Ok(None);
        };
        let value = self.value(term)?;
        let secret = bytes_of(&value).and_then(|it| CapSecret::try_from(it).ok());
        match secret.is_some() || value.is_nil() {
            true => Ok(secret),
            false => self.sound(Err(term.slip(format!(
                "a capability secret is 64 bytes, and {term} is not"
            )))),
        }
    }

    fn keep(&mut self, made: &Made) {
        let agents = self.agents();
        for record in made.outcome.written() {
            let author = agents
                .iter()
                .find(|it| it.key() == record.action().author());
            self.keep_write(made, author.map_or("", Agent::name), record);
        }
        let place = [Some(&*made.agent), None];
        match &made.result {
            Ok(Value::Nil) => {}
            Ok(result) => self.note(MomentKind::Result, place, "", Some(result.clone())),
            Err(error) => self.note(MomentKind::Refusal, place, made.describe(error), None),
        }
    }

    fn keep_write(&mut self, made: &Made, author: &str, record: &Record) {
        let (action, step) = (record.action(), made.step);
        let (kind, hash) = (kind_of(action), record.action_address());
        self.story
            .names
            .label(hash.get_raw_39(), format!("<the {kind} of step {step}>"));
        if let Some(entry) = action.entry_hash() {
            self.story
                .names
                .label(entry.get_raw_39(), format!("<the entry of step {step}>"));
        }
        let entry_type = match action.entry_type() {
            // Another role has other types under the same numbers.
            Some(EntryType::App(it))
                if self.app.happ.roles().len() == 1 || self.is_in_role(author, made) =>
            {
                self.app
                    .catalog
                    .entry_type(&made.zome.role, it.zome_index.0, it.entry_index.0)
            }
            Some(EntryType::CapGrant) => Some("CapGrant".to_owned()),
            Some(EntryType::CapClaim) => Some("CapClaim".to_owned()),
            _ => None,
        };
        let text = format!("{kind} {}", entry_type.unwrap_or_default());
        self.note(MomentKind::Write, [Some(author), None], text, None);
        self.story.writes.push(Write {
            step,
            call: format!("{}'s {}", made.agent, made.function),
            author: author.to_owned(),
            hash: hash.clone(),
            kind: kind.to_owned(),
            receivers: Default::default(),
        });
    }

    fn is_in_role(&self, author: &str, made: &Made) -> bool {
        author == made.agent && made.outcome.other_cells().is_empty()
    }
}

impl Made {
    pub(crate) fn decoded<T: serde::de::DeserializeOwned>(&self) -> Result<T, CallError> {
        self.outcome.decoded()
    }

    /// The error, in the words of a case.
    pub(super) fn describe(&self, error: &CallError) -> String {
        let text = match (error, self.outcome.bad_input()) {
            (_, Some(reason)) => format!("the zome could not decode the input: {reason}"),
            (CallError::Rejected { reason, .. }, _) => format!("rejected by validation: {reason}"),
            (CallError::Trap { message, .. }, _) => {
                format!("the zome trapped, as it does on a panic: {message}")
            }
            _ => error.to_string(),
        };
        cut(&text, ERROR_LETTERS)
    }

    /// Where in the zome's source the error came from, as far as that is known.
    pub(super) fn source_line(&self) -> Option<String> {
        match (self.outcome.raised_at(), &self.result) {
            (Some(raised), Err(CallError::Guest { .. } | CallError::Other { .. })) => {
                Some(format!("raised at {}", self.zome.place_of(raised)))
            }
            _ => (self.zome.source(&self.function))
                .map(|it| format!("{} is at {}:{}", self.function, it.file, it.line)),
        }
    }
}

fn kind_of(action: &Action) -> &'static str {
    match action.action_type() {
        ActionType::Create => "create",
        ActionType::Update => "update",
        ActionType::Delete => "delete",
        ActionType::CreateLink => "create_link",
        ActionType::DeleteLink => "delete_link",
        ActionType::OpenChain => "open_chain",
        ActionType::CloseChain => "close_chain",
        ActionType::Dna | ActionType::AgentValidationPkg | ActionType::InitZomesComplete => {
            "genesis"
        }
    }
}
