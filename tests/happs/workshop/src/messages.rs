//! Calls and signals, near and far.

use hdk::prelude::*;

use crate::notes::add;

pub fn call_own(
    function: &str,
    input: impl Serialize + std::fmt::Debug,
) -> ExternResult<ZomeCallResponse> {
    call(
        CallTargetCell::Local,
        "workshop",
        function.into(),
        None,
        input,
    )
}

#[hdk_extern]
fn relay((function, text): (String, Option<String>)) -> ExternResult<ExternIO> {
    answer_in(call_own(&function, text)?)
}

#[hdk_extern]
fn relay_to((role, text): (String, String)) -> ExternResult<ExternIO> {
    answer_in(call(
        CallTargetCell::OtherRole(role),
        "workshop",
        "add".into(),
        None,
        text,
    )?)
}

#[hdk_extern]
fn ask((agent, function, text): (AgentPubKey, String, Option<String>)) -> ExternResult<ExternIO> {
    answer_in(call_remote(agent, "workshop", function.into(), None, text)?)
}

#[hdk_extern]
fn caller(_: ()) -> ExternResult<AgentPubKey> {
    Ok(call_info()?.provenance)
}

/// Asks its caller who is calling.
#[hdk_extern]
fn call_back(_: ()) -> ExternResult<ExternIO> {
    ask((call_info()?.provenance, "caller".into(), None))
}

#[hdk_extern]
pub fn tell((agents, texts): (Vec<AgentPubKey>, Vec<String>)) -> ExternResult<()> {
    (texts.into_iter()).try_for_each(|text| send_remote_signal(text, agents.clone()))
}

/// Its `post_commit` tells that agent of the note, who replies to it.
#[hdk_extern]
fn add_for(agent: AgentPubKey) -> ExternResult<ActionHash> {
    add(agent.to_string())
}

#[hdk_extern]
fn count_aloud(to: u8) -> ExternResult<()> {
    (0..to).try_for_each(emit_signal)
}

pub fn answer_in(response: ZomeCallResponse) -> ExternResult<ExternIO> {
    match response {
        ZomeCallResponse::Ok(answer) => Ok(answer),
        ZomeCallResponse::NetworkError(_) => Err(wasm_error!("no answer")),
        _ => Err(wasm_error!("not allowed")),
    }
}
