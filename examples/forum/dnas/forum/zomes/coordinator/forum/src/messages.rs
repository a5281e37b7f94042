//! Private messages. They go by remote call, and never reach the DHT.

use forum_integrity::{EntryTypes, Message, UnitEntryTypes};
use hdk::prelude::*;

use crate::me;

#[derive(Debug, Serialize, Deserialize)]
struct Envelope {
    to: AgentPubKey,
    text: String,
}

#[hdk_extern]
fn send_message(Envelope { to, text }: Envelope) -> ExternResult<()> {
    if to == me()? {
        return Err(wasm_error!("a message is for another agent"));
    }
    match call_remote(to, zome_info()?.name, "receive_message".into(), None, text)? {
        ZomeCallResponse::Ok(_) => Ok(()),
        ZomeCallResponse::NetworkError(why) => {
            Err(wasm_error!("the message did not arrive: {}", why))
        }
        _ => Err(wasm_error!("the message was not let in")),
    }
}

/// The sender is whoever signed the call, so it cannot be forged.
#[hdk_extern]
fn receive_message(text: String) -> ExternResult<()> {
    if text.trim().is_empty() {
        return Err(wasm_error!("a message is never empty"));
    }
    let from = call_info()?.provenance;
    create_entry(EntryTypes::Message(Message { from, text })).map(drop)
}

#[hdk_extern]
fn list_my_messages() -> ExternResult<Vec<Message>> {
    let messages = ChainQueryFilter::new().entry_type(UnitEntryTypes::Message.try_into()?);
    let records = query(messages.include_entries(true))?;
    let opened = records.iter().map(|it| it.entry().to_app_option().ok()?);
    Ok(opened.flatten().collect())
}
