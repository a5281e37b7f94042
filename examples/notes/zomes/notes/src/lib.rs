//! The functions of the notes hApp.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

use hdk::prelude::*;
use notes_integrity::{EntryTypes, LinkTypes, Note};

#[hdk_extern]
fn add_note(text: String) -> ExternResult<ActionHash> {
    publish(text, None)
}

#[hdk_extern]
fn add_notes(texts: Vec<String>) -> ExternResult<Vec<ActionHash>> {
    texts.into_iter().map(add_note).collect()
}

#[hdk_extern]
fn reply((original, text): (ActionHash, String)) -> ExternResult<ActionHash> {
    publish(text, Some(original))
}

#[hdk_extern]
fn save_draft(text: String) -> ExternResult<ActionHash> {
    let reply_to = None;
    create_entry(EntryTypes::Draft(Note { text, reply_to }))
}

#[hdk_extern]
fn read_note(hash: ActionHash) -> ExternResult<Option<String>> {
    let Some(record) = get(hash, GetOptions::default())? else {
        return Ok(None);
    };
    let note = record.entry().to_app_option::<Note>();
    Ok(note.map_err(|e| wasm_error!(e))?.map(|note| note.text))
}

/// Oldest first.
#[hdk_extern]
fn list_notes(_: ()) -> ExternResult<Vec<String>> {
    let mut texts = Vec::new();
    for link in listed()? {
        if let Some(hash) = link.target.into_action_hash() {
            texts.extend(read_note(hash)?);
        }
    }
    Ok(texts)
}

#[hdk_extern]
fn remove_note(hash: ActionHash) -> ExternResult<()> {
    let target = AnyLinkableHash::from(hash.clone());
    let link = listed()?.into_iter().find(|link| link.target == target);
    let link = link.ok_or(wasm_error!("no such note"))?;
    delete_link(link.create_link_hash, GetOptions::default())?;
    delete_entry(hash).map(drop)
}

fn publish(text: String, reply_to: Option<ActionHash>) -> ExternResult<ActionHash> {
    let hash = create_entry(EntryTypes::Note(Note { text, reply_to }))?;
    create_link(all_notes()?, hash.clone(), LinkTypes::AllNotes, ())?;
    Ok(hash)
}

fn listed() -> ExternResult<Vec<Link>> {
    let query = LinkQuery::try_new(all_notes()?, LinkTypes::AllNotes)?;
    let mut links = get_links(query, GetStrategy::default())?;
    links.sort_by_key(|link| link.timestamp);
    Ok(links)
}

fn all_notes() -> ExternResult<EntryHash> {
    Path::from("all_notes").path_entry_hash()
}
