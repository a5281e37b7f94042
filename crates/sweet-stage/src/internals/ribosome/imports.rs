//! The host functions that a zome imports, and how their inputs and results cross into its memory.

use std::fmt::Debug;
use std::sync::Arc;

use holochain::holochain_wasmer_host::prelude::{
    Env, GuestPtr, Len, WasmError, WasmErrorInner, WasmHostError, merge_u32, split_u64,
};
use holochain::prelude::{HostFnApiError, HostFnApiT};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasmer::{
    Function, FunctionEnv, FunctionEnvMut, Imports, Module, RuntimeError, Store, StoreMut,
};
use wasmparser::{Parser, Payload};

use super::recorder::words_of;
use super::repeatable::{Answer, Host, with_sorted_grants};
use crate::data::Cost;

/// The most bytes in which MessagePack gives the length of a list.
const LIST_HEADER: Len = 5;
/// The bytes before a result's value: a map of one, and its key `Ok`.
const OK_HEADER: Len = 4;

type Binder = fn(&mut Store, &FunctionEnv<Env>, &Arc<Host>) -> Function;

macro_rules! host_functions {
    (unchanged: $($plain:ident),*; writing: $($write:ident),*; drawing: $($draw:ident),*; pinned: $($own:ident),*;) => {
        fn binder(import: &str) -> Option<Binder> {
            macro_rules! bound {
                ($name:expr, $function:expr) => {
                    if import == $name {
                        return Some(|store, env, host| bind(store, env, host, $name, $function));
                    }
                };
            }
            macro_rules! named {
                ($function:ident) => { concat!("__hc__", stringify!($function), "_1") };
            }
            $(bound!(named!($plain), |host, input| host.api.$plain(input));)*
            $(bound!(named!($write), |host, input| host.wrote(host.api.$write(input)));)*
            $(bound!(named!($draw), |host, input| host.seeded(|| host.api.$draw(input)));)*
            $(bound!(named!($own), Host::$own);)*
            bound!("__hc__dna_info_1", |host, input| host.api.dna_info_1(input));
            bound!("__hc__dna_info_2", |host, input| host.api.dna_info_2(input));
            None
        }
    };
}

host_functions! {
    unchanged:
        agent_info, verify_signature, sign,
        x_salsa20_poly1305_decrypt, x_25519_x_salsa20_poly1305_decrypt,
        ed_25519_x_salsa20_poly1305_decrypt, zome_info, call_info, capability_claims,
        capability_grants, capability_info, get, get_details, get_init_properties, get_links,
        get_links_details, count_links, get_agent_activity, must_get_entry, must_get_action,
        must_get_valid_record, must_get_agent_activity, query, send_remote_signal, emit_signal,
        schedule, create_clone_cell, disable_clone_cell, enable_clone_cell, delete_clone_cell;
    writing:
        update, delete, create_link, delete_link, open_chain, close_chain;
    drawing:
        sign_ephemeral, create_x25519_keypair, x_salsa20_poly1305_shared_secret_export,
        x_salsa20_poly1305_encrypt, x_25519_x_salsa20_poly1305_encrypt,
        ed_25519_x_salsa20_poly1305_encrypt;
    pinned:
        create, call, trace, sys_time, random_bytes, get_validation_receipts,
        x_salsa20_poly1305_shared_secret_create_random, x_salsa20_poly1305_shared_secret_ingest;
}

pub(super) fn are_known(module: &Module) -> bool {
    let mut imports = module.info().imports.keys();
    imports.all(|it| is_known(&it.module, &it.field))
}

/// Whether our own ribosome can run a zome. It lacks Holochain's unstable host functions.
pub(crate) fn has_known_imports(wasm: &[u8]) -> bool {
    let section = Parser::new(0).parse_all(wasm).find_map(|part| match part {
        Ok(Payload::ImportSection(section)) => Some(section),
        _ => None,
    });
    let mut imports = section.into_iter().flat_map(|it| it.into_imports());
    imports.all(|it| it.is_ok_and(|it| is_known(it.module, it.name)))
}

fn is_known(module: &str, import: &str) -> bool {
    module == "env" && binder(import).is_some()
}

pub(super) fn of(
    module: &Module,
    store: &mut Store,
    env: &FunctionEnv<Env>,
    host: &Arc<Host>,
) -> Imports {
    let mut imports = Imports::new();
    for import in module.info().imports.keys() {
        if let Some(bind) = binder(&import.field) {
            imports.define("env", &import.field, bind(store, env, host));
        }
    }
    imports
}

fn bind<I, O>(
    store: &mut Store,
    env: &FunctionEnv<Env>,
    host: &Arc<Host>,
    import: &'static str,
    function: fn(&Host, I) -> Answer<O>,
) -> Function
where
    I: DeserializeOwned + Debug + 'static,
    O: Serialize + Debug + 'static,
{
    let (host, name) = (host.clone(), short_name(import));
    let answer = move |mut env: FunctionEnvMut<'_, Env>, place: GuestPtr, length: Len| {
        let (recorder, (env, mut store)) = (
            host.stack.recorder(&*host.network),
            env.data_and_store_mut(),
        );
        host.network.note_host_call(import);
        *recorder.cost.lock() +=
            cost_of(name, || read(env, &store, place, length.min(LIST_HEADER)));
        let (site, size) = ((host.depth, &host.site, &host.dna), length as usize);
        let ticket = recorder.begin(site, Some(name), size, || read(env, &store, place, length));
        let input = env.consume_bytes_from_guest(&mut store, place, length);
        // The hdk asks for it at each use of a type, and its answer never changes.
        let zome = host
            .place
            .as_ref()
            .filter(|_| name == "zome_info" && input.is_ok());
        if let Some(known) = zome.and_then(|it| host.loaded.zome_infos.lock().get(it).cloned()) {
            let value = &known[OK_HEADER as usize..];
            ticket
                .into_iter()
                .for_each(|it| recorder.end(it, Ok((value.len(), || value.to_vec()))));
            return host.reason_to_end().map_or_else(
                || give(env, &mut store, &known),
                |it| Err(RuntimeError::new(it)),
            );
        }
        let result = input.and_then(|input| function(&host, input).map_err(unboxed));
        if let Some(reason) = host.reason_to_end() {
            return Err(RuntimeError::new(reason));
        }
        let result = match result {
            Ok(output) => Ok(output),
            Err(error) => Err(error.downcast::<WasmError>()?),
        };
        let failure = result.as_ref().err().map(words_of);
        let moved = match (with_sorted_grants(import, &result), result) {
            (_, Err(error)) if matches!(error.error, WasmErrorInner::HostShortCircuit(_)) => {
                Err(WasmHostError(error).into())
            }
            (Some(sorted), _) => env.move_data_to_guest(&mut store, sorted),
            (None, result) => env.move_data_to_guest(&mut store, result),
        };
        let (place, length) = moved
            .as_ref()
            .ok()
            .and_then(|it| split_u64(*it).ok())
            .unwrap_or_default();
        if let Some(zome) = zome.filter(|_| failure.is_none() && length > OK_HEADER) {
            let answer = read(env, &store, place, length).into();
            host.loaded.zome_infos.lock().insert(zome.clone(), answer);
        }
        if let Some(ticket) = ticket {
            let (place, length) = (place + OK_HEADER, length.saturating_sub(OK_HEADER));
            let output = (length as usize, || read(env, &store, place, length));
            recorder.end(ticket, failure.map_or(Ok(output), Err));
        }
        moved
    };
    Function::new_typed_with_env(store, env, answer)
}

/// `get_links`, of `__hc__get_links_1`.
fn short_name(import: &'static str) -> &'static str {
    let name = import.trim_start_matches("__hc__");
    name.rsplit_once('_').map_or(name, |it| it.0)
}

/// `opening` gives the first bytes of the input.
fn cost_of(function: &str, opening: impl FnOnce() -> Vec<u8>) -> Cost {
    let reads = match function {
        "trace" => return Cost::default(),
        "get" | "get_details" | "get_links" | "get_links_details" => match opening()[..] {
            [short @ 0x90..=0x9f, ..] => u32::from(short & 0xf),
            [0xdc, high, low, ..] => u16::from_be_bytes([high, low]).into(),
            [0xdd, a, b, c, d] => u32::from_be_bytes([a, b, c, d]),
            _ => 0,
        },
        "count_links" | "query" | "get_agent_activity" => 1,
        _ => function.starts_with("must_get").into(),
    };
    Cost {
        host_calls: 1,
        reads: reads.into(),
        ..Cost::default()
    }
}

/// As `Env::move_data_to_guest`, for an answer that is encoded already.
fn give(env: &Env, store: &mut StoreMut<'_>, bytes: &[u8]) -> Result<u64, RuntimeError> {
    let parts = env.allocate.as_ref().zip(env.memory.as_ref());
    let (allocate, memory) = parts.ok_or_else(|| RuntimeError::new("the zome has no memory"))?;
    let place = allocate.call(store, bytes.len() as i32)? as GuestPtr;
    memory.view(store).write(place.into(), bytes)?;
    Ok(merge_u32(place, bytes.len() as Len).map_err(WasmHostError)?)
}

/// Empty if the zome has no such bytes.
fn read(env: &Env, store: &StoreMut<'_>, place: GuestPtr, length: Len) -> Vec<u8> {
    let (memory, mut bytes) = (env.memory.as_ref(), vec![0; length as usize]);
    let is_read = memory.is_some_and(|it| it.view(store).read(place.into(), &mut bytes).is_ok());
    if is_read { bytes } else { Vec::new() }
}

fn unboxed(HostFnApiError::RibosomeError(error): HostFnApiError) -> RuntimeError {
    error.downcast().map_or_else(RuntimeError::user, |it| *it)
}
