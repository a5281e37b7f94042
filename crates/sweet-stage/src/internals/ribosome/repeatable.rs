//! The host functions whose answers Holochain leaves to chance, made the same in every run.

use std::collections::HashSet;
use std::hash::RandomState;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use holochain::core::ribosome::host_fn::HostFnApi;
use holochain::prelude::{
    ActionHash, Bytes, Call, CreateInput, DnaHash, Entry, GetValidationReceiptsInput,
    GrantedFunctions, HostFnApiError, HostFnApiT, Level, Timestamp, TraceMsg, ValidationReceiptSet,
    XSalsa20Poly1305KeyRef, XSalsa20Poly1305SharedSecretIngest, ZomeCallResponse,
};
use rand_chacha::rand_core::RngCore;
use rmpv::Value;
use serde::Serialize;

use super::hooks::NetworkHooks;
use super::stack::CallStack;
use crate::data::{IncidentKind, Site};
use crate::internals::conductor::{Loaded, Node, ZomePlace};
use crate::release::with_functions;

/// Holochain stamps an action one microsecond after the last at most, so this keeps the clock ahead.
pub(crate) const WRITE_MICROS: i64 = 2;
const LONGEST_READ_MICROS: i64 = 10_000;
/// The imports that can give a capability grant.
const GRANT_READERS: [&str; 6] = [
    "__hc__call_info_1",
    "__hc__query_1",
    "__hc__get_1",
    "__hc__get_details_1",
    "__hc__must_get_entry_1",
    "__hc__must_get_valid_record_1",
];

pub(super) type Answer<T> = Result<T, HostFnApiError>;

/// What one instance's imports share.
pub(super) struct Host {
    pub api: HostFnApi,
    pub network: Arc<dyn NetworkHooks>,
    pub node: Arc<Node>,
    pub stack: Arc<CallStack>,
    pub site: Site,
    pub dna: DnaHash,
    pub loaded: Arc<Loaded>,
    /// None where the zome may not ask for its `zome_info`.
    pub place: Option<ZomePlace>,
    /// Of its host calls in the trace.
    pub depth: usize,
    pub time_reads: AtomicI64,
}

impl Host {
    pub fn reason_to_end(&self) -> Option<String> {
        let stopping = || "the conductor is stopping".to_owned();
        (self.stack.abort_reason()).or_else(|| self.node.is_stopping().then(stopping))
    }

    pub fn wrote(&self, written: Answer<ActionHash>) -> Answer<ActionHash> {
        self.network.pass(WRITE_MICROS);
        self.network.recorder().cost.lock().writes += u64::from(written.is_ok());
        written
    }

    pub fn seeded<T>(&self, work: impl FnOnce() -> T) -> T {
        self.node.with_entropy(self.network.draw(), work)
    }

    /// A grant's functions are a set, which Holochain hashes in the order that it happens to have.
    pub fn create(&self, mut input: CreateInput) -> Answer<ActionHash> {
        if let Entry::CapGrant(grant) = &mut input.entry
            && let Some(pinned) = with_functions(grant, in_a_fixed_order)
        {
            *grant = pinned;
        }
        self.wrote(self.api.create(input))
    }

    /// Holochain makes the calls of one list side by side.
    pub fn call(&self, calls: Vec<Call>) -> Answer<Vec<ZomeCallResponse>> {
        let answers = Vec::from_iter(calls.into_iter().map(|it| self.api.call(vec![it])));
        Ok(answers.into_iter().collect::<Answer<Vec<_>>>()?.concat())
    }

    pub fn trace(&self, line: TraceMsg) -> Answer<()> {
        if line.level == Level::ERROR && !self.stack.is_a_rerun.load(Ordering::Relaxed) {
            let kind = IncidentKind::LoggedError(line.msg.clone());
            self.network.note(self.site.clone(), kind);
        }
        // Holochain would print it.
        match self.network.recorder().is_tracing() {
            true => Ok(()),
            false => self.api.trace(line),
        }
    }

    /// Each reading takes longer than the last, so a zome that waits for a time soon sees it.
    pub fn sys_time(&self, (): ()) -> Answer<Timestamp> {
        let now = self.api.sys_time(())?;
        let reads = self.time_reads.fetch_add(1, Ordering::Relaxed) + 1;
        self.network.pass(reads.min(LONGEST_READ_MICROS));
        Ok(now)
    }

    /// Holochain still says whether the zome may draw.
    pub fn random_bytes(&self, count: u32) -> Answer<Bytes> {
        self.api.random_bytes(0)?;
        let mut bytes = vec![0; count as usize];
        self.network.draw().fill_bytes(&mut bytes);
        Ok(bytes.into())
    }

    pub fn x_salsa20_poly1305_shared_secret_create_random(
        &self,
        name: Option<XSalsa20Poly1305KeyRef>,
    ) -> Answer<XSalsa20Poly1305KeyRef> {
        let name = name.unwrap_or_else(|| self.name_for_a_secret());
        self.seeded(|| (self.api).x_salsa20_poly1305_shared_secret_create_random(Some(name)))
    }

    pub fn x_salsa20_poly1305_shared_secret_ingest(
        &self,
        mut input: XSalsa20Poly1305SharedSecretIngest,
    ) -> Answer<XSalsa20Poly1305KeyRef> {
        input
            .key_ref
            .get_or_insert_with(|| self.name_for_a_secret());
        self.api.x_salsa20_poly1305_shared_secret_ingest(input)
    }

    /// As Holochain's: 32 bytes of UTF-8.
    fn name_for_a_secret(&self) -> XSalsa20Poly1305KeyRef {
        let mut stream = self.network.draw();
        let text = format!("{:016x}{:016x}", stream.next_u64(), stream.next_u64());
        text.into_bytes().into()
    }

    pub fn get_validation_receipts(
        &self,
        input: GetValidationReceiptsInput,
    ) -> Answer<Vec<ValidationReceiptSet>> {
        let mut sets = self.api.get_validation_receipts(input)?;
        sets.sort_by(|a, b| a.op_hash.cmp(&b.op_hash));
        for set in &mut sets {
            set.receipts.sort_by(|a, b| a.validators.cmp(&b.validators));
        }
        Ok(sets)
    }
}

fn in_a_fixed_order(functions: GrantedFunctions) -> GrantedFunctions {
    let GrantedFunctions::Listed(listed) = functions else {
        return functions;
    };
    let mut sorted = Vec::from_iter(listed);
    sorted.sort();
    const { assert!(size_of::<RandomState>() == 2 * size_of::<u64>()) };
    // SAFETY: a `RandomState` is two keys, for which any number will do.
    let mut fixed = HashSet::with_hasher(unsafe { std::mem::zeroed::<RandomState>() });
    fixed.extend(sorted);
    GrantedFunctions::Listed(fixed)
}

/// A host function's result with the functions of each grant in order. None if it has no grant.
pub(super) fn with_sorted_grants(import: &str, result: &impl Serialize) -> Option<Value> {
    GRANT_READERS.contains(&import).then_some(())?;
    let bytes = rmp_serde::to_vec_named(result).ok()?;
    memchr::memmem::find(&bytes, b"\xa4type\xa6listed")?;
    let mut value = rmpv::decode::read_value(&mut &*bytes).ok()?;
    sort_grants(&mut value);
    Some(value)
}

/// A zome's own data is bytes here, so it is never touched.
fn sort_grants(value: &mut Value) {
    match value {
        Value::Map(fields) => match &mut fields[..] {
            [(_, kind), (_, Value::Array(functions))] if kind.as_str() == Some("listed") => {
                functions.sort_by_key(ToString::to_string);
            }
            fields => fields.iter_mut().for_each(|it| sort_grants(&mut it.1)),
        },
        Value::Array(items) => items.iter_mut().for_each(sort_grants),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grants_functions_go_in_and_come_out_in_one_order() {
        let listed = || {
            let functions = (0..20).map(|it| ("zome".into(), format!("f{it}").into()));
            GrantedFunctions::Listed(functions.collect())
        };
        let packed = |it: GrantedFunctions| rmp_serde::to_vec_named(&it).unwrap();
        assert_ne!(packed(listed()), packed(listed()));
        assert_eq!(
            packed(in_a_fixed_order(listed())),
            packed(in_a_fixed_order(listed()))
        );

        let read = || with_sorted_grants("__hc__query_1", &[Some(listed())]).unwrap();
        assert_eq!(read(), read());
        assert_eq!(
            with_sorted_grants("__hc__query_1", &GrantedFunctions::All),
            None
        );
    }
}
