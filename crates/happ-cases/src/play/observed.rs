//! What the trace of one call shows, for checks and for the explorer.

use sweet_stage::{Payload, TraceEvent};

use crate::app::TypeId;
use crate::value::{Value, bytes_of, unpack};

/// What a function asked of the host.
#[derive(Clone, Default)]
pub struct Observed {
    /// Each base from which it read live links, with each type that it asked for there.
    pub link_reads: Vec<(Value, TypeId)>,
    /// The types of the case's links that are among those.
    pub links_found: Vec<TypeId>,
    /// It read what may differ from one peer or moment to the next, which `validate` cannot.
    pub reads_state: bool,
    /// It read the clock.
    pub reads_time: bool,
    /// What its last read was for, if that was a `get`.
    pub last_fetched: Vec<Value>,
    /// The signatures that it made, or found to be true.
    pub signatures: Vec<Vec<u8>>,
    /// The last signature that it found to be false.
    pub false_signature: Option<SignatureCheck>,
    /// It wrote with relaxed ordering.
    pub is_relaxed: bool,
    /// It wrote with strict ordering.
    pub is_strict: bool,
    /// Anything in the step put a function on a schedule.
    pub has_scheduled: bool,
    /// A `post_commit` or a `recv_remote_signal` ran in the step.
    pub has_run_a_callback: bool,
}

/// What was given to `verify_signature`.
#[derive(Clone)]
pub struct SignatureCheck {
    /// Who should have signed.
    pub key: Value,
    /// What was offered as the signature.
    pub signature: Value,
    /// What should have been signed.
    pub data: Vec<u8>,
}

pub(super) fn opened(payload: &Payload) -> Value {
    match payload {
        Payload::Kept(bytes) => unpack(bytes).unwrap_or(Value::Nil),
        Payload::TooLarge(_) => Value::Nil,
    }
}

impl Observed {
    pub(super) fn take_signature(&mut self, event: &TraceEvent) {
        let (input, output) = (
            opened(&event.input),
            event.result.iter().flatten().next().map(opened),
        );
        match output.as_ref().map(|it| (it.as_bool(), it)) {
            Some((None, signature)) => self.signatures.extend(bytes_of(signature)),
            Some((Some(true), _)) => self.signatures.extend(bytes_of(&input["signature"])),
            Some((Some(false), _)) => {
                self.false_signature = Some(SignatureCheck {
                    key: input["key"].clone(),
                    signature: input["signature"].clone(),
                    data: bytes_of(&input["data"]).unwrap_or_default(),
                });
            }
            None => {}
        }
    }

    pub(super) fn take_link_reads(&mut self, role: &str, input: &Value) {
        for query in input
            .as_array()
            .map_or(std::slice::from_ref(input), |it| it)
        {
            let base = [&query["base_address"], &query["base"]]
                .into_iter()
                .find(|it| !it.is_nil());
            for zome in query["link_type"]["Types"].as_array().into_iter().flatten() {
                let number = |it: &Value| u8::try_from(it.as_u64()?).ok();
                let each = zome[1]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|index| {
                        let id = TypeId {
                            role: role.to_owned(),
                            zome: number(&zome[0])?,
                            is_link: true,
                            index: number(index)?,
                        };
                        Some((base?.clone(), id))
                    });
                self.link_reads.extend(each);
            }
        }
    }
}
