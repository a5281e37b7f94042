//! Does what the notes coordinator never would, so that tests can see how that is reported.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

use std::collections::BTreeMap;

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

/// Signals that it has started, and never returns. Time in host calls does not spend its meter.
#[hdk_extern]
fn spin(asks_the_time: bool) -> ExternResult<()> {
    emit_signal(())?;
    loop {
        if std::hint::black_box(asks_the_time) {
            sys_time()?;
        }
    }
}

/// Writes a claim, which `post_commit` answers by spinning.
#[hdk_extern]
fn spin_later(_: ()) -> ExternResult<ActionHash> {
    let grantor = agent_info()?.agent_initial_pubkey;
    create_cap_claim(CapClaim::new("spin".into(), grantor, [0; 64].into()))?;
    link_with_tag(0)
}

/// Clones its own cell. With a password, which it then does not present, genesis fails.
#[hdk_extern]
fn clone_cell(password: Option<String>) -> ExternResult<ClonedCell> {
    // The hdk's own input has modifiers only with a feature that would build Holochain again.
    #[derive(Debug, Serialize)]
    struct Input {
        cell_id: CellId,
        modifiers: DnaModifiersOpt<BTreeMap<String, String>>,
    }
    let modifiers = DnaModifiersOpt {
        network_seed: Some("clone".into()),
        properties: password.map(|it| [("password".into(), it)].into()),
    };
    let cell_id = CellId::new(dna_info()?.hash, agent_info()?.agent_initial_pubkey);
    host_call(__hc__create_clone_cell_1, Input { cell_id, modifiers })
}

/// Writes a claim, which `post_commit` answers with a note.
#[hdk_extern]
fn write_again_later(_: ()) -> ExternResult<ActionHash> {
    let grantor = agent_info()?.agent_initial_pubkey;
    create_cap_claim(CapClaim::new("later".into(), grantor, [0; 64].into()))
}

/// As `write_again_later`, but `post_commit` takes three seconds.
#[hdk_extern]
fn write_again_much_later(_: ()) -> ExternResult<ActionHash> {
    spin_later(())?;
    link_with_tag(0)
}

#[hdk_extern(infallible)]
fn post_commit(actions: Vec<SignedActionHashed>) {
    if actions[0].action().entry_type() == Some(&EntryType::CapClaim) {
        let _ = match actions.len() {
            1 => add_note_after(200).map(drop),
            2 => spin(true),
            _ => add_note_after(3000).map(drop),
        };
    }
}

#[hdk_extern]
fn write_on_a_schedule(_: ()) -> ExternResult<()> {
    schedule("tick")
}

#[hdk_extern(infallible)]
fn tick(_: Option<Schedule>) -> Option<Schedule> {
    let _ = add_note_after(200);
    Some(Schedule::Ephemeral(std::time::Duration::from_millis(1)))
}

fn add_note_after(millis: i64) -> ExternResult<ZomeCallResponse> {
    let until = sys_time()?.as_micros() + millis * 1000;
    while sys_time()?.as_micros() < until {}
    call(
        CallTargetCell::Local,
        "notes",
        "add_note".into(),
        None,
        "late",
    )
}
