//! A handle for calling one zome as one agent.

use futures::TryFutureExt;
use holochain::prelude::CellId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dispatch::dispatch;
use super::{CallError, Outcome};
use crate::Agent;
use crate::error::{Result, StageError};
use crate::runtime::block_on;
use crate::suggest::nearest;
use crate::troupe::Troupe;

/// One agent's view of one zome. Calls by one agent take turns, so none moves another's chain head.
#[derive(Clone, Debug)]
pub struct Zome {
    agent: Agent,
    role: Option<String>,
    name: String,
}

impl Zome {
    pub(crate) fn new(agent: Agent, role: Option<&str>, name: &str) -> Self {
        Self {
            agent,
            role: role.map(str::to_owned),
            name: name.to_owned(),
        }
    }

    /// Calls a function and decodes its result.
    pub fn call<I: Serialize, O: DeserializeOwned>(
        &self,
        function: &str,
        input: I,
    ) -> Result<O, CallError> {
        decode(&self.call_raw(function, encode(input)?)?)
    }

    /// As [`call`](Self::call), without blocking.
    pub async fn call_async<I: Serialize, O: DeserializeOwned>(
        &self,
        function: &str,
        input: I,
    ) -> Result<O, CallError> {
        let payload = encode(input)?;
        decode(&self.call_raw_async(function, payload).await?)
    }

    /// Calls a function with bytes that are passed untouched, and gives the result's MessagePack.
    pub fn call_raw(&self, function: &str, payload: Vec<u8>) -> Result<Vec<u8>, CallError> {
        block_on(self.start(function, Ok(payload), false)).result
    }

    /// As [`call_raw`](Self::call_raw), without blocking.
    pub async fn call_raw_async(
        &self,
        function: &str,
        payload: Vec<u8>,
    ) -> Result<Vec<u8>, CallError> {
        self.start(function, Ok(payload), false).await.result
    }

    /// Calls a function that may well fail, and also reads back what it wrote.
    pub fn attempt<I: Serialize>(&self, function: &str, input: I) -> Outcome {
        block_on(self.start(function, encode(input), true))
    }

    /// As [`attempt`](Self::attempt), without blocking.
    pub async fn attempt_async<I: Serialize>(&self, function: &str, input: I) -> Outcome {
        self.start(function, encode(input), true).await
    }

    /// As [`attempt`](Self::attempt), with bytes that are passed untouched.
    pub fn attempt_raw(&self, function: &str, payload: Vec<u8>) -> Outcome {
        block_on(self.start(function, Ok(payload), true))
    }

    fn start(
        &self,
        function: &str,
        payload: Result<Vec<u8>, CallError>,
        read_back: bool,
    ) -> impl Future<Output = Outcome> + Send + use<> {
        let call = format!("{} called {}::{function}", self.agent.name(), self.name);
        let (zome, function) = (self.clone(), function.to_owned());
        let work = self.agent.cast.perform(move |troupe| async move {
            let payload = payload?;
            let _turn = troupe.turns[zome.agent.index].lock().await;
            let node = troupe.node(zome.agent.index);
            zome.agent.cast.count_call();
            let cell = match zome.locate(&troupe) {
                Err(StageError::Call(unknown)) => return Ok((Err(unknown), Some(Vec::new()))),
                located => located?,
            };
            let calling = dispatch(&node, cell, &zome.name, &function, payload);
            let calling = calling.map_err(|error| error.explained(&troupe.plan.happ));
            if !read_back {
                return Ok((calling.await, None));
            }
            let (_, length) = node.head(cell).await?;
            let result = calling.await;
            Ok((result, Some(node.records_from(cell, length).await?)))
        });
        async move {
            let failed = |error| (Err(CallError::from_stage(error)), None);
            let (result, written) = work.await.unwrap_or_else(failed);
            Outcome {
                call,
                result,
                written,
            }
        }
    }

    /// The cell that has this zome now, extra coordinators included.
    fn locate<'a>(&self, troupe: &'a Troupe) -> Result<&'a CellId> {
        let agent = self.agent.index;
        if let Some(role) = &self.role {
            troupe.cell(agent, role)?;
        }
        let (mut names, mut found) = (Vec::new(), Vec::new());
        for (role, cell) in &troupe.roster.cells[agent] {
            let wanted = self.role.as_ref().is_none_or(|wanted| wanted == role);
            let dna = troupe.node(agent).conductor.get_dna_def(cell);
            for (name, _) in dna.iter().filter(|_| wanted).flat_map(|it| it.all_zomes()) {
                if *name.0 == self.name {
                    found.push((role, cell));
                }
                names.push(name.to_string());
            }
        }
        match found[..] {
            [(_, cell)] => Ok(cell),
            [] => Err(StageError::Call(CallError::UnknownZome {
                zome: self.name.clone(),
                nearest: nearest(&self.name, names),
            })),
            _ => Err(StageError::Invalid(format!(
                "the roles {:?} each have a zome {:?}; choose one with Agent::zome_in",
                found.iter().map(|(role, _)| role).collect::<Vec<_>>(),
                self.name
            ))),
        }
    }
}

/// As Holochain encodes: MessagePack with named fields.
fn encode(input: impl Serialize) -> Result<Vec<u8>, CallError> {
    rmp_serde::to_vec_named(&input).map_err(|error| CallError::Codec {
        message: format!("the input cannot be encoded: {error}"),
    })
}

pub(super) fn decode<O: DeserializeOwned>(bytes: &[u8]) -> Result<O, CallError> {
    rmp_serde::from_slice(bytes).map_err(|error| CallError::Codec {
        message: format!(
            "the result is not a {}: {error}",
            std::any::type_name::<O>()
        ),
    })
}
