//! The rules of the notes hApp.
#![allow(missing_docs, reason = "the hdi macros add undocumented items")]

use hdi::prelude::*;

#[hdk_entry_helper]
#[derive(Clone)]
pub struct Note {
    pub text: String,
    pub reply_to: Option<ActionHash>,
}

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Note(Note),
    #[entry_type(visibility = "private")]
    Draft(Note),
}

#[hdk_link_types]
pub enum LinkTypes {
    AllNotes,
}

#[derive(Debug, Deserialize)]
struct Properties {
    password: String,
}

/// A DNA whose properties name a password admits only agents who present it.
#[hdk_extern]
fn genesis_self_check(data: GenesisSelfCheckData) -> ExternResult<ValidateCallbackResult> {
    let properties = dna_info()?.modifiers.properties;
    let properties: Option<Properties> = decode(properties.bytes()).map_err(|e| wasm_error!(e))?;
    let presented = data.membrane_proof.map(|proof| proof.bytes().clone());
    Ok(match properties {
        Some(Properties { password }) if presented != Some(password.clone().into_bytes()) => {
            ValidateCallbackResult::Invalid("wrong password".into())
        }
        _ => ValidateCallbackResult::Valid,
    })
}

#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    match op.flattened::<EntryTypes, LinkTypes>()? {
        FlatOp::CreateRecord(OpRecord::CreateEntry { app_entry, .. })
        | FlatOp::CreateEntry(OpEntry::CreateEntry { app_entry, .. }) => check(app_entry),
        FlatOp::CreateRecord(OpRecord::UpdateEntry { .. }) | FlatOp::Update(_) => Ok(
            ValidateCallbackResult::Invalid("a note is never edited".into()),
        ),
        FlatOp::CreateRecord(OpRecord::DeleteEntry { action })
        | FlatOp::Delete(OpDelete { action }) => {
            check_removal(action.author(), &action.deletes_address)
        }
        FlatOp::CreateRecord(OpRecord::DeleteLink { action })
        | FlatOp::Link(OpLink::DeleteLink { action, .. }) => {
            check_removal(action.author(), &action.link_add_address)
        }
        _ => Ok(ValidateCallbackResult::Valid),
    }
}

fn check_removal(
    remover: &AgentPubKey,
    removed: &ActionHash,
) -> ExternResult<ValidateCallbackResult> {
    Ok(
        match must_get_action(removed.clone())?.action().author() == remover {
            true => ValidateCallbackResult::Valid,
            false => ValidateCallbackResult::Invalid("only its author removes a note".into()),
        },
    )
}

fn check(entry: EntryTypes) -> ExternResult<ValidateCallbackResult> {
    let (EntryTypes::Note(note) | EntryTypes::Draft(note)) = entry;
    if note.text.is_empty() {
        let reason = "a note is never empty";
        return Ok(ValidateCallbackResult::Invalid(reason.into()));
    }
    if let Some(original) = note.reply_to {
        must_get_action(original)?;
    }
    Ok(ValidateCallbackResult::Valid)
}
