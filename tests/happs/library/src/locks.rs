//! Functions that succeed only on an input that chance would never give.

use hdk::prelude::*;

#[derive(Debug, Serialize, Deserialize)]
struct Pass {
    issuer: AgentPubKey,
    name: String,
    signature: Signature,
}

#[hdk_extern]
fn open_by_number(code: u32) -> ExternResult<bool> {
    (code == 48_271)
        .then_some(true)
        .ok_or(wasm_error!("it stays shut"))
}

#[hdk_extern]
fn open_by_word(word: String) -> ExternResult<bool> {
    (word == "sesame")
        .then_some(true)
        .ok_or(wasm_error!("it stays shut"))
}

#[hdk_extern]
fn open_by_phrase(phrase: String) -> ExternResult<bool> {
    (phrase == "speak-friend-and-then-enter")
        .then_some(true)
        .ok_or(wasm_error!("it stays shut"))
}

#[hdk_extern]
fn open_by_pass(pass: Pass) -> ExternResult<bool> {
    verify_signature(pass.issuer, pass.signature, pass.name)?
        .then_some(true)
        .ok_or(wasm_error!("it stays shut"))
}

#[hdk_extern]
fn open_with_nothing(keys: (Vec<ActionHash>, Vec<EntryHash>, Vec<u32>)) -> ExternResult<bool> {
    (keys == Default::default())
        .then_some(true)
        .ok_or(wasm_error!("it stays shut"))
}
