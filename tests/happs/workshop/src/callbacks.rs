//! What Holochain calls. Each does what a text tells it to.

use hdk::prelude::*;

use crate::messages::{call_own, tell};
use crate::notes::{add, add_about, add_relaxed, record, texts};
use crate::rules::{Note, properties};

#[hdk_extern]
fn init(_: ()) -> ExternResult<InitCallbackResult> {
    // The integrity zome is the same module.
    if zome_info()?.name != "workshop".into() {
        return Ok(InitCallbackResult::Pass);
    }
    let task = properties()?.init;
    match &*task {
        "found" if texts(())?.is_empty() => _ = add("founder".into())?,
        "spam" => _ = add("spam".into())?,
        "greet" => emit_signal("hello")?,
        "fail" => return Ok(InitCallbackResult::Fail("not today".into())),
        "grant nothing" => return Ok(InitCallbackResult::Pass),
        _ => {}
    }
    let open = [
        "recv_remote_signal",
        "add",
        "caller",
        "crash",
        "call_back",
        "box_key",
        "unlock",
        "no_such",
    ];
    let open = GrantedFunctions::Listed(open.map(|it| ("workshop".into(), it.into())).into());
    create_cap_grant(CapGrant::new_zome_call_grant(
        "open".into(),
        GrantConstraint::Unrestricted,
        open,
    ))?;
    Ok(InitCallbackResult::Pass)
}

#[hdk_extern]
fn post_commit(actions: Vec<SignedActionHashed>) -> ExternResult<()> {
    let hash = actions[0].as_hash().clone();
    let Some(note) = record(hash.clone().into())?.and_then(|it| Note::try_from(it).ok()) else {
        return Ok(());
    };
    match &*note.text {
        "panic after" => panic!("on purpose"),
        "fail after" => Err(wasm_error!("no room")),
        "write after" => call_own("add", "written after").map(drop),
        "write relaxed after" => call_own("add_relaxed", "written after").map(drop),
        "signal after" => emit_signal(hash),
        text => match AgentPubKey::try_from(text) {
            Ok(agent) => tell((vec![agent], vec![hash.to_string()])),
            Err(_) => Ok(()),
        },
    }
}

#[hdk_extern]
fn recv_remote_signal(text: String) -> ExternResult<()> {
    match (&*text, ActionHash::try_from(&text)) {
        (_, Ok(hash)) => add_about((Some(hash), "a reply".into())).map(drop),
        ("panic", _) => panic!("on purpose"),
        ("fail", _) => Err(wasm_error!("no room")),
        ("write", _) => add(text).map(drop),
        ("write relaxed", _) => add_relaxed(text).map(drop),
        _ => emit_signal((text, call_info()?.provenance)),
    }
}
