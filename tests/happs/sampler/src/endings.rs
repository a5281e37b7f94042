//! Functions that log, fail, trap and hang.

use hdk::prelude::*;

#[hdk_extern]
fn say(text: String) -> ExternResult<u8> {
    debug!("{text}");
    Ok(1)
}

#[hdk_extern]
fn refuse(text: String) -> ExternResult<()> {
    warn!("about to refuse {text}");
    Err(wasm_error!(WasmErrorInner::Guest(text)))
}

#[hdk_extern]
fn trap() -> ExternResult<()> {
    panic!("on purpose")
}

#[hdk_extern]
fn spin() -> ExternResult<()> {
    loop {
        sys_time()?;
    }
}

#[hdk_extern]
fn dice() -> ExternResult<Bytes> {
    random_bytes(16)
}

#[hdk_extern]
fn whoami() -> ExternResult<AgentPubKey> {
    Ok(agent_info()?.agent_initial_pubkey)
}

#[hdk_extern]
fn properties() -> ExternResult<SerializedBytes> {
    Ok(dna_info()?.modifiers.properties)
}
