//! The host functions that a zome imports, and how their inputs and results cross into its memory.

use std::fmt::Debug;
use std::sync::Arc;

use holochain::holochain_wasmer_host::prelude::{
    Env, GuestPtr, Len, WasmError, WasmErrorInner, WasmHostError,
};
use holochain::prelude::{HostFnApiError, HostFnApiT};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasmer::{Function, FunctionEnv, FunctionEnvMut, Imports, Module, RuntimeError, Store};

use super::repeatable::{Answer, Host, with_sorted_grants};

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
    imports.all(|it| it.module == "env" && binder(&it.field).is_some())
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
    let host = host.clone();
    let answer = move |mut env: FunctionEnvMut<'_, Env>, place: GuestPtr, length: Len| {
        host.network.note_host_call(import);
        let (env, mut store) = env.data_and_store_mut();
        let input = env.consume_bytes_from_guest(&mut store, place, length);
        let result = input.and_then(|input| function(&host, input).map_err(unboxed));
        if let Some(reason) = host.reason_to_end() {
            return Err(RuntimeError::new(reason));
        }
        let result = match result {
            Ok(output) => Ok(output),
            Err(error) => match error.downcast::<WasmError>()? {
                error if matches!(error.error, WasmErrorInner::HostShortCircuit(_)) => {
                    return Err(WasmHostError(error).into());
                }
                error => Err(error),
            },
        };
        match with_sorted_grants(import, &result) {
            Some(sorted) => env.move_data_to_guest(&mut store, sorted),
            None => env.move_data_to_guest(&mut store, result),
        }
    };
    Function::new_typed_with_env(store, env, answer)
}

fn unboxed(HostFnApiError::RibosomeError(error): HostFnApiError) -> RuntimeError {
    error.downcast().map_or_else(RuntimeError::user, |it| *it)
}
