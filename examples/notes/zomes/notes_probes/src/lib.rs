//! Does what the notes coordinator never would, so that tests can see how that is reported.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

use hdk::prelude::*;
use notes_integrity::LinkTypes;

#[hdk_extern]
fn trap(_: ()) -> ExternResult<()> {
    panic!("on purpose")
}

#[hdk_extern]
fn link_with_tag(length: usize) -> ExternResult<ActionHash> {
    let me = agent_info()?.agent_initial_pubkey;
    create_link(me.clone(), me, LinkTypes::AllNotes, vec![0; length])
}

/// Signals that it has started, waits for a note to be listed, and then writes.
#[hdk_extern]
fn write_after_a_note(_: ()) -> ExternResult<ActionHash> {
    emit_signal(())?;
    let all_notes = Path::from("all_notes").path_entry_hash()?;
    let query = LinkQuery::try_new(all_notes, LinkTypes::AllNotes)?;
    while get_links(query.clone(), GetStrategy::Local)?.is_empty() {}
    link_with_tag(0)
}

/// Writes a claim, which `post_commit` answers with a note.
#[hdk_extern]
fn write_again_later(_: ()) -> ExternResult<ActionHash> {
    let grantor = agent_info()?.agent_initial_pubkey;
    create_cap_claim(CapClaim::new("later".into(), grantor, [0; 64].into()))
}

#[hdk_extern(infallible)]
fn post_commit(actions: Vec<SignedActionHashed>) {
    if actions[0].action().entry_type() == Some(&EntryType::CapClaim) {
        let _ = add_late_note();
    }
}

#[hdk_extern]
fn write_on_a_schedule(_: ()) -> ExternResult<()> {
    schedule("tick")
}

#[hdk_extern(infallible)]
fn tick(_: Option<Schedule>) -> Option<Schedule> {
    let _ = add_late_note();
    Some(Schedule::Ephemeral(std::time::Duration::from_millis(1)))
}

fn add_late_note() -> ExternResult<ZomeCallResponse> {
    let until = sys_time()?.as_micros() + 200_000;
    while sys_time()?.as_micros() < until {}
    call(
        CallTargetCell::Local,
        "notes",
        "add_note".into(),
        None,
        "late",
    )
}
