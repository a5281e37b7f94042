//! Keeps what the zomes of one lease have done and used, until the test takes it.

use std::collections::HashMap;

use holochain::holochain_wasmer_host::prelude::{WasmError, WasmErrorInner};
use holochain::prelude::DnaHash;
use holochain::prelude::WasmHash;
use parking_lot::Mutex;
use wasmer::RuntimeError;

use super::coverage::ProbedZome;
use crate::data::{Cost, Payload, Site, Trace, TraceEvent};
use crate::internals::probes::ProbeSet;

const EVENTS_KEPT: usize = 50_000;
const LARGEST_PAYLOAD: usize = 1 << 20;
const BYTES_KEPT: usize = 64 << 20;
/// Of an error's text.
const LETTERS_KEPT: usize = 2000;

#[derive(Default)]
pub(crate) struct Recorder {
    pub cost: Mutex<Cost>,
    /// By the hash of a zome with its probes: those that have been set.
    pub(super) probes: Mutex<HashMap<WasmHash, ProbeSet>>,
    /// None while no trace is wanted.
    tape: Mutex<Option<Tape>>,
}

#[derive(Default)]
struct Tape {
    trace: Trace,
    /// How many events were taken before these.
    taken: usize,
    bytes: usize,
}

/// The number of an event that has begun.
pub(super) struct Ticket(usize);

impl Recorder {
    pub fn start_tracing(&self) {
        self.tape.lock().get_or_insert_default();
    }

    pub fn take_probes(&self, zome: &ProbedZome) -> ProbeSet {
        self.probes.lock().remove(&zome.0.hash).unwrap_or_default()
    }

    pub fn is_tracing(&self) -> bool {
        self.tape.lock().is_some()
    }

    pub fn take_trace(&self) -> Trace {
        let mut tape = self.tape.lock();
        tape.as_mut().map_or_else(Trace::default, |tape| {
            (tape.taken, tape.bytes) = (tape.taken + tape.trace.events.len(), 0);
            std::mem::take(&mut tape.trace)
        })
    }

    /// `read` is asked for the input only if that is kept, which it says by its `size`.
    pub(super) fn begin(
        &self,
        (depth, site, dna): (usize, &Site, &DnaHash),
        host_function: Option<&'static str>,
        size: usize,
        read: impl FnOnce() -> Vec<u8>,
    ) -> Option<Ticket> {
        let mut tape = self.tape.lock();
        let tape = tape.as_mut()?;
        if tape.trace.events.len() >= EVENTS_KEPT {
            tape.trace.omitted += 1;
            return None;
        }
        let (ticket, input) = (
            Ticket(tape.taken + tape.trace.events.len()),
            tape.keep(size, read),
        );
        tape.trace.events.push(TraceEvent {
            depth,
            site: site.clone(),
            dna: dna.clone(),
            host_function,
            input,
            result: None,
        });
        Some(ticket)
    }

    /// The result is its size and how to read it, or else an error's text.
    pub(super) fn end(
        &self,
        ticket: Ticket,
        result: Result<(usize, impl FnOnce() -> Vec<u8>), String>,
    ) {
        let mut tape = self.tape.lock();
        let Some(tape) = tape.as_mut() else { return };
        let result = match result {
            Ok((size, read)) => Ok(tape.keep(size, read)),
            Err(text) => Err(text.chars().take(LETTERS_KEPT).collect()),
        };
        let place = ticket.0.checked_sub(tape.taken);
        if let Some(event) = place.and_then(|it| tape.trace.events.get_mut(it)) {
            event.result = Some(result);
        }
    }
}

impl Tape {
    fn keep(&mut self, size: usize, read: impl FnOnce() -> Vec<u8>) -> Payload {
        if size > LARGEST_PAYLOAD || self.bytes + size > BYTES_KEPT {
            return Payload::TooLarge(size);
        }
        self.bytes += size;
        Payload::Kept(read())
    }
}

pub(super) fn wasm_error_of(error: &RuntimeError) -> Option<&WasmError> {
    error.downcast_ref()
}

/// An error without the module and the line at which it was made.
pub(super) fn words_of(error: &WasmError) -> String {
    match &error.error {
        WasmErrorInner::Guest(text)
        | WasmErrorInner::Host(text)
        | WasmErrorInner::CallError(text) => text.clone(),
        WasmErrorInner::Deserialize(_) => "it could not decode what it was given".to_owned(),
        WasmErrorInner::HostShortCircuit(_) => {
            "it is not there, so the callback ends here".to_owned()
        }
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn begin(recorder: &Recorder, size: usize) -> Option<Ticket> {
        let site = Site {
            agent: "alice".into(),
            zome: "notes".into(),
            function: "add".into(),
        };
        let place = (0, &site, &DnaHash::from_raw_32(vec![0; 32]));
        recorder.begin(place, None, size, || vec![0; size])
    }

    #[test]
    fn a_trace_is_bounded_and_says_what_it_left_out() {
        let recorder = Recorder::default();
        assert!(begin(&recorder, 1).is_none());
        recorder.start_tracing();
        let early = begin(&recorder, LARGEST_PAYLOAD + 1).unwrap();
        (0..EVENTS_KEPT + 1).for_each(|_| _ = begin(&recorder, 1));
        let trace = recorder.take_trace();
        assert_eq!((trace.events.len(), trace.omitted), (EVENTS_KEPT, 2));
        assert_eq!(
            trace.events[0].input,
            Payload::TooLarge(LARGEST_PAYLOAD + 1)
        );

        // The end of an event that has been taken is not given to another.
        begin(&recorder, 1);
        recorder.end(early, Ok((0, Vec::new)));
        assert_eq!(recorder.take_trace().events[0].result, None);
    }
}
