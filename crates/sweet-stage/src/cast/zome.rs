//! A handle for calling one zome as one agent.

use holochain::conductor::api::error::ConductorApiResult;
use holochain::prelude::{AgentPubKey, CapSecret};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Cast;
use super::agent::Agent;
use crate::call::{Answer, Outcome, Request, Target, Written, decode, encode};
use crate::data::{CallError, RaisedAt};
use crate::error::{Result, StageError};
use crate::internals::process::runtime::block_on;
use crate::internals::routing::Uncommitted;

/// One agent's view of one zome. Calls by one agent take turns, so none moves another's chain head.
#[derive(Clone, Debug)]
pub struct Zome {
    agent: Agent,
    target: Target,
}

/// A call whose function has run, and whose writes are not on the chain yet.
#[must_use = "the call writes nothing until `commit`"]
pub struct BegunCall {
    cast: Cast,
    call: String,
    begun: Result<(ConductorApiResult<Uncommitted>, Request)>,
}

impl BegunCall {
    /// Ends the call.
    pub fn commit(self) -> Outcome {
        let ended = self.begun.and_then(|(begun, mut request)| {
            self.cast.block_on(move |_| async move {
                let answer = request.finish(begun).await?;
                Ok((answer, Some(request.written().await?), request.raised_at))
            })
        });
        outcome(self.call, ended)
    }
}

impl std::fmt::Debug for BegunCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BegunCall").field(&self.call).finish()
    }
}

/// What to do with a request.
enum Mode {
    Call(Result<Vec<u8>, CallError>),
    Attempt(Result<Vec<u8>, CallError>),
    RunScheduled,
}

impl Cast {
    /// A zome of the first agent; see [`Agent::zome`].
    pub fn zome(&self, name: &str) -> Zome {
        Agent::new(self.clone(), 0).zome(name)
    }
}

impl Agent {
    /// A zome in the one role that has it. A wrong or ambiguous name fails when it is called.
    pub fn zome(&self, name: &str) -> Zome {
        Zome::new(self.clone(), None, name)
    }

    /// A zome in the given role.
    pub fn zome_in(&self, role: &str, name: &str) -> Zome {
        Zome::new(self.clone(), Some(role), name)
    }
}

impl Zome {
    fn new(agent: Agent, role: Option<&str>, name: &str) -> Self {
        let target = Target {
            agent: agent.index,
            role: role.map(str::to_owned),
            zome: name.to_owned(),
            caller: None,
        };
        Self { agent, target }
    }

    /// The same zome of the same cell, called by another agent with a capability secret or none.
    ///
    /// A call that no grant of the cell's agent covers fails with [`CallError::Unauthorized`].
    pub fn called_by(&self, caller: &AgentPubKey, secret: Option<CapSecret>) -> Self {
        let mut zome = self.clone();
        zome.target.caller = Some((caller.clone(), secret));
        zome
    }

    /// Calls a function and decodes its result.
    ///
    /// Any result decodes as a `serde_json::Value`. There a hash is its text, and a record has
    /// `hash`, `author`, `entry_hash` and its decoded `entry`.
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
        block_on(self.start(function, Mode::Call(Ok(payload)))).result
    }

    /// As [`call_raw`](Self::call_raw), without blocking.
    pub async fn call_raw_async(
        &self,
        function: &str,
        payload: Vec<u8>,
    ) -> Result<Vec<u8>, CallError> {
        self.start(function, Mode::Call(Ok(payload))).await.result
    }

    /// Calls a function that may well fail, and also reads back what it wrote.
    pub fn attempt<I: Serialize>(&self, function: &str, input: I) -> Outcome {
        block_on(self.start(function, Mode::Attempt(encode(input))))
    }

    /// As [`attempt`](Self::attempt), without blocking.
    pub async fn attempt_async<I: Serialize>(&self, function: &str, input: I) -> Outcome {
        self.start(function, Mode::Attempt(encode(input))).await
    }

    /// As [`attempt`](Self::attempt), with bytes that are passed untouched.
    pub fn attempt_raw(&self, function: &str, payload: Vec<u8>) -> Outcome {
        block_on(self.start(function, Mode::Attempt(Ok(payload))))
    }

    /// As [`attempt`](Self::attempt), but `meanwhile` runs after the function and before its commit.
    ///
    /// If `meanwhile` writes to the same chain, the call fails with [`CallError::HeadMoved`], unless
    /// all its writes have relaxed ordering. So two calls overlap in the same way every time.
    pub fn attempt_overlapping<I: Serialize>(
        &self,
        function: &str,
        input: I,
        meanwhile: impl FnOnce(),
    ) -> Outcome {
        let begun = self.begin(function, encode(input));
        meanwhile();
        begun.commit()
    }

    /// Runs a function with bytes that are passed untouched, and leaves its commit for later. So any
    /// number of calls can overlap, as in [`attempt_overlapping`](Self::attempt_overlapping).
    pub fn begin_raw(&self, function: &str, payload: Vec<u8>) -> BegunCall {
        self.begin(function, Ok(payload))
    }

    fn begin(&self, function: &str, payload: Result<Vec<u8>, CallError>) -> BegunCall {
        let (cast, call) = (self.agent.cast.clone(), self.describe(function));
        let (target, name) = (self.target.clone(), function.to_owned());
        cast.count_call();
        let begun = cast.block_on(move |group| async move {
            let mut request = Request::new(group, target, name).await?;
            Ok((request.begin(payload?).await?, request))
        });
        BegunCall { cast, call, begun }
    }

    /// Runs a function that is on the agent's schedule, without waiting for its time.
    ///
    /// It is given its schedule, and is scheduled again by what it returns. The outcome is an error
    /// if it is not on the schedule, or returns a schedule that is not valid. Unless the network is
    /// scripted, the clock has made the first run by then.
    pub fn run_scheduled(&self, function: &str) -> Outcome {
        block_on(self.start(function, Mode::RunScheduled))
    }

    /// As [`Agent::signals`], but takes only those that this zome emitted.
    pub fn signals<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let target = self.target.clone();
        let locating = move |group: std::sync::Arc<_>| async move { target.locate(&group).await };
        let cell = self.agent.cast.block_on(locating)?;
        self.agent.take_signals(Some((&cell, &self.target.zome)))
    }

    fn start(&self, function: &str, mode: Mode) -> impl Future<Output = Outcome> + Send + use<> {
        let call = self.describe(function);
        let (target, function) = (self.target.clone(), function.to_owned());
        self.agent.cast.count_call();
        let work = self.agent.cast.perform(move |group| async move {
            let mut request = Request::new(group, target, function).await?;
            let answer = match mode {
                Mode::Call(payload) => {
                    return Ok((request.call(payload?).await?, None, request.raised_at));
                }
                Mode::Attempt(payload) => request.call(payload?).await?,
                Mode::RunScheduled => request.run_scheduled().await?,
            };
            Ok((answer, Some(request.written().await?), request.raised_at))
        });
        async move { outcome(call, work.await) }
    }

    fn describe(&self, function: &str) -> String {
        let (agent, zome) = (self.agent.name(), &self.target.zome);
        match &self.target.caller {
            None => format!("{agent} called {zome}::{function}"),
            Some((key, _)) => {
                let caller = self.agent.cast.name_of(key);
                format!("{caller} called {agent}'s {zome}::{function}")
            }
        }
    }
}

fn outcome(call: String, ended: Result<(Answer, Option<Written>, Option<RaisedAt>)>) -> Outcome {
    let (mut result, written, raised_at) = match ended {
        Ok(ended) => ended,
        Err(StageError::Call(unknown @ CallError::UnknownZome { .. })) => {
            (Err(unknown), Some(Written::default()), None)
        }
        Err(error) => (Err(CallError::from_stage(error)), None, None),
    };
    if let Err(CallError::BadInput { call: name, .. }) = &mut result {
        name.clone_from(&call);
    }
    Outcome {
        call,
        result,
        written,
        raised_at,
    }
}
