//! Makes a call, and keeps what it wrote and signalled.

use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use sweet_stage::{CallError, Cost, Outcome};

use super::call_failure::CallFailure;
use super::history::CallNote;
use super::incidents::Ended;
use super::player::{Player, or_fail};
use super::unfinished::Aimed;
use super::write::Write;
use crate::app::Zome;
use crate::call::Call;
use crate::trap_trace::without_frames;
use crate::value::{Value, cut, pack, unpack};

/// Of a zome's own text.
const ERROR_LETTERS: usize = 2000;

/// A call that has been made.
pub struct FinishedCall {
    /// The number of its step, from 1.
    pub step: usize,
    /// What it returned, or why it failed.
    pub result: Result<Value, CallError>,
    /// As the case has it.
    pub call: Call,
    pub(crate) input: Value,
    /// Whose cell it ran in.
    pub agent: String,
    pub(crate) zome: Arc<Zome>,
    pub(super) outcome: Outcome,
    /// With all that it set off.
    pub(crate) cost: Cost,
    /// Under it a function trapped, was not there, or could not decode its input.
    has_nested_fault: bool,
    /// The cell's `init` failed, so the function never ran.
    pub(super) is_of_init: bool,
}

impl Player {
    /// Makes the call, or ends it if it has begun. It is an error only if it could not be made at all.
    pub fn call(&mut self, call: &Call) -> Checked<FinishedCall> {
        let (aimed, begun, mut cost) =
            match call.has_begun.then(|| self.begun.pop_front()).flatten() {
                Some(begun) => {
                    self.keep_trace(begun.trace);
                    self.held_incidents = begun.incidents;
                    (begun.aimed, begun.call, begun.cost)
                }
                None => (self.aim(call)?, None, Cost::default()),
            };
        let Aimed {
            agent,
            zome,
            handle,
            input,
            failed_init,
        } = aimed;
        let place = [Some(&*agent), call.on.as_ref().map(|_| &*call.by)];
        self.note(
            MomentKind::Call,
            place,
            &call.function,
            Some(input.clone()).filter(|it| !it.is_nil()),
        );
        self.zome_calls += 1;
        let is_of_init = failed_init.is_some();
        or_fail(self.cast.take_cost())?;
        let outcome = failed_init.unwrap_or_else(|| match begun {
            Some(begun) => begun.commit(),
            None if call.is_scheduled => handle.run_scheduled(&call.function),
            None => handle.attempt_raw(&call.function, pack(&input)),
        });
        cost += or_fail(self.cast.take_cost())?;
        let result = match outcome.result().as_deref().map(unpack) {
            Ok(value) => Ok(value.ok_or_else(|| {
                Failure::new("the result is nested past the limit of 128 levels")
            })?),
            Err(error) => Err(error.clone()),
        };
        let mut made = FinishedCall {
            step: self.history.step,
            result,
            call: call.clone(),
            input,
            agent,
            zome,
            outcome,
            cost,
            has_nested_fault: false,
            is_of_init,
        };
        self.keep(&made);
        self.collect_signals_of(&call.function, self.history.step, 1)?;
        made.has_nested_fault = self.collect_incidents(Some(Ended {
            agent: &made.agent,
            zome: &made.zome.code.name,
            function: &call.function,
            error: made.result.as_ref().err(),
        }))?;
        Ok(made)
    }

    pub(crate) fn name(&mut self, made: &FinishedCall, name: &str) {
        if let Ok(result) = &made.result {
            self.history.names.bind(name, result.clone());
        }
    }

    /// Gives the names that a step has for its call's result and writes.
    pub fn name_all(&mut self, made: &FinishedCall, name: Option<&str>) {
        name.into_iter().for_each(|name| self.name(made, name));
        if let Some(name) = made
            .call
            .writes_name
            .as_ref()
            .filter(|_| made.result.is_ok())
        {
            self.look_at_writes_of(made);
            let writes = self.history.writes_of(made.step).iter();
            let writes = writes.map(Write::as_value).collect();
            self.history.names.bind(name, writes);
        }
    }

    /// On a live network, nothing says what a remote call wrote.
    pub(super) fn look_at_writes_of(&mut self, made: &FinishedCall) {
        if (self.history.writes_of(made.step).iter()).any(|it| it.author != made.agent) {
            self.needs_scripted_network("looks at what a remote call wrote");
        }
    }

    /// Who wrote what, in one line.
    pub(crate) fn listed(&self, writes: &[Write]) -> String {
        let mut each = Vec::from_iter(writes.iter().map(|it| {
            let subject =
                (it.content.subject.iter()).map(|it| format!(" {}", self.app.type_name(it)));
            format!(
                "{}'s {}{}",
                it.author,
                it.content.kind.word(),
                String::from_iter(subject)
            )
        }));
        each.dedup();
        each.join(", ")
    }

    fn keep(&mut self, made: &FinishedCall) {
        for (record, role) in made.outcome.written().iter().zip(made.outcome.roles()) {
            let role = role.as_ref().unwrap_or(&made.zome.role);
            let write = self.keep_write(&made.agent, &made.call.function, role, record);
            self.note_write(&write);
            self.history.writes.push(write);
        }
        let place = [Some(&*made.agent), None];
        match &made.result {
            Ok(Value::Nil) => {}
            Ok(result) => self.note(MomentKind::Result, place, "", Some(result.clone())),
            Err(error) => self.note(MomentKind::Refusal, place, made.describe(error), None),
        }
        self.history.calls.push(CallNote {
            role: made.zome.role.clone(),
            zome: made.zome.code.name.clone(),
            function: made.call.function.clone(),
            refusal: made.refusal(),
            cost: made.cost,
            is_of_another_build: !self.builds.tested.catalog.has(&made.zome),
        });
    }
}

impl FinishedCall {
    pub(crate) fn decoded<T: serde::de::DeserializeOwned>(&self) -> Result<T, CallError> {
        self.outcome.decoded()
    }

    pub(crate) fn refusal(&self) -> Option<CallFailure> {
        Some(CallFailure::of(self.result.as_ref().err()?, &self.input))
    }

    /// Whether the function itself ran, and there was no fault under it.
    pub(super) fn has_failed_by_itself(&self) -> bool {
        !self.has_nested_fault && !self.is_of_init
    }

    pub(super) fn is_refused_by_init(&self) -> bool {
        self.is_of_init && !self.has_nested_fault
    }

    /// The error, in the words of a case.
    pub(crate) fn describe(&self, error: &CallError) -> String {
        let text = match error {
            _ if self.is_of_init => format!(
                "{}'s `init` failed, so the call never ran: {error}",
                self.agent
            ),
            CallError::BadInput {
                reason: Some(reason),
                ..
            } => format!("the zome could not decode the input: {reason}"),
            CallError::Rejected { reason, .. } => format!("rejected by validation: {reason}"),
            CallError::Trap { message, .. } => {
                format!("the zome trapped, as it does on a panic: {message}")
            }
            _ => without_frames(&error.to_string()),
        };
        cut(&text, ERROR_LETTERS)
    }

    /// Where in the zome's source the error came from, as far as that is known.
    pub(super) fn source_line(&self) -> Option<String> {
        match (self.outcome.raised_at(), &self.result) {
            (Some(raised), Err(CallError::Guest { .. } | CallError::Other { .. })) => {
                Some(format!("raised at {}", self.zome.place_of(raised)))
            }
            _ => {
                let function = if self.is_of_init {
                    "init"
                } else {
                    &self.call.function
                };
                (self.zome.line_of(function)).map(|it| format!("{function} is at {it}"))
            }
        }
    }
}
