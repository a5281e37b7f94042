//! What a client is told. Signals go out after the commit, so a refused write sends none.

use forum_integrity::EntryTypes;
use hdk::prelude::*;

use crate::me;
use crate::posts::require_post;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Signal {
    Posted { post: ActionHash },
    Commented { post: ActionHash, by: AgentPubKey },
    MessageReceived { from: AgentPubKey, text: String },
}

#[hdk_extern(infallible)]
fn post_commit(actions: Vec<SignedActionHashed>) {
    for action in actions {
        if let Err(error) = announce(action) {
            error!("a signal was not sent: {error}");
        }
    }
}

/// A commenter tells the post's author which post it was.
#[hdk_extern]
fn recv_remote_signal(post: ActionHash) -> ExternResult<()> {
    let by = call_info()?.provenance;
    emit_signal(Signal::Commented { post, by })
}

fn announce(action: SignedActionHashed) -> ExternResult<()> {
    let ActionData::Create(CreateData {
        entry_type: EntryType::App(kind),
        entry_hash,
    }) = &action.action().data
    else {
        return Ok(());
    };
    let record = get(entry_hash.clone(), GetOptions::local())?;
    let Some(entry) = record.as_ref().and_then(|it| it.entry().as_option()) else {
        return Ok(());
    };
    match EntryTypes::deserialize_from_type(kind.zome_index, kind.entry_index, entry)? {
        Some(EntryTypes::Post(_)) => emit_signal(Signal::Posted {
            post: action.hashed.hash,
        }),
        Some(EntryTypes::Comment(comment)) => match require_post(&comment.post)?.author {
            author if author == me()? => Ok(()),
            author => send_remote_signal(comment.post, vec![author]),
        },
        Some(EntryTypes::Message(it)) => emit_signal(Signal::MessageReceived {
            from: it.from,
            text: it.text,
        }),
        Some(EntryTypes::Profile(_)) | None => Ok(()),
    }
}
