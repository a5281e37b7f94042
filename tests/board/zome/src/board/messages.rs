//! Signals, remote calls and `post_commit`.

use hdk::prelude::*;

use super::posts::{post, text_of};

#[hdk_extern]
fn count_aloud(to: u32) -> ExternResult<()> {
    (0..to).try_for_each(emit_signal)
}

/// Fault: the signal goes out even if the post is refused.
#[hdk_extern]
fn post_aloud(text: String) -> ExternResult<ActionHash> {
    let hash = post(text)?;
    emit_signal(&hash)?;
    Ok(hash)
}

/// Has the other agent call `function` with the text.
#[hdk_extern]
fn ask((to, function, text): (AgentPubKey, String, String)) -> ExternResult<()> {
    match call_remote(to, "board", function.into(), None, text)? {
        ZomeCallResponse::Ok(_) => Ok(()),
        ZomeCallResponse::NetworkError(why) => Err(wasm_error!("not answered: {}", why)),
        _ => Err(wasm_error!("not allowed")),
    }
}

/// Fault: does not look at the answer.
#[hdk_extern]
fn ask_blindly((to, text): (AgentPubKey, String)) -> ExternResult<()> {
    call_remote(to, "board", "post".into(), None, text).map(drop)
}

#[hdk_extern]
fn notify((agents, texts): (Vec<AgentPubKey>, Vec<String>)) -> ExternResult<()> {
    (texts.into_iter()).try_for_each(|text| send_remote_signal(text, agents.clone()))
}

/// Fault: sends a number where its receiver wants a text.
#[hdk_extern]
fn notify_by_number(agent: AgentPubKey) -> ExternResult<()> {
    send_remote_signal(7, vec![agent])
}

/// Sends its signal from a second call, as a zome that builds on another does.
#[hdk_extern]
fn notify_indirectly(input: (Vec<AgentPubKey>, Vec<String>)) -> ExternResult<()> {
    call(CallTargetCell::Local, "board", "notify".into(), None, input).map(drop)
}

#[hdk_extern]
fn recv_remote_signal(text: String) -> ExternResult<()> {
    if text == "ping" {
        send_remote_signal("pong", vec![call_info()?.provenance])?;
    }
    emit_signal(text)
}

/// Answers the post "knock" with one of its own. Fault: the post "crash" makes it panic.
#[hdk_extern(infallible)]
fn post_commit(actions: Vec<SignedActionHashed>) {
    let text = text_of(actions[0].as_hash().clone()).ok().flatten();
    assert_ne!(text.as_deref(), Some("crash"));
    if text.as_deref() == Some("knock") {
        let _ = call(CallTargetCell::Local, "board", "post".into(), None, "enter");
    }
}
