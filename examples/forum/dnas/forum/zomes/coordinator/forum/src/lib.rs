//! The forum's functions.

mod comments;
mod likes;
mod messages;
mod posts;
mod profiles;
mod signals;

use forum_integrity::LinkTypes;
use hdk::prelude::*;

/// Lets any agent send a message or a signal.
#[hdk_extern]
fn init() -> ExternResult<InitCallbackResult> {
    let zome = zome_info()?.name;
    let open = ["receive_message", "recv_remote_signal"].map(|it| (zome.clone(), it.into()));
    create_cap_grant(CapGrant::new_zome_call_grant(
        "peers".into(),
        GrantConstraint::Unrestricted,
        GrantedFunctions::Listed(open.into()),
    ))?;
    Ok(InitCallbackResult::Pass)
}

fn me() -> ExternResult<AgentPubKey> {
    Ok(agent_info()?.agent_initial_pubkey)
}

/// Oldest first, in the same order for every agent.
fn links_from(base: impl Into<AnyLinkableHash>, kind: LinkTypes) -> ExternResult<Vec<Link>> {
    let mut links = get_links(LinkQuery::try_new(base, kind)?, GetStrategy::default())?;
    links.sort_by_key(|it| (it.timestamp, it.create_link_hash.clone()));
    Ok(links)
}

fn target_of(link: Link) -> ExternResult<Option<Record>> {
    match link.target.into_action_hash() {
        Some(hash) => get(hash, GetOptions::default()),
        None => Ok(None),
    }
}

fn unlink(
    base: impl Into<AnyLinkableHash>,
    kind: LinkTypes,
    target: impl Into<AnyLinkableHash>,
) -> ExternResult<()> {
    let target = target.into();
    for link in links_from(base, kind)? {
        if link.target == target {
            delete_link(link.create_link_hash, GetOptions::default())?;
        }
    }
    Ok(())
}

/// The record at `hash` with its entry, unless it is deleted or is no `T`.
fn live<T: TryFrom<SerializedBytes, Error = SerializedBytesError>>(
    hash: ActionHash,
) -> ExternResult<Option<(Record, T)>> {
    let Some(Details::Record(details)) = get_details(hash, GetOptions::default())? else {
        return Ok(None);
    };
    let entry = details.record.entry().to_app_option().ok().flatten();
    Ok(entry
        .filter(|_| details.deletes.is_empty())
        .map(|it| (details.record, it)))
}

fn just_written(hash: ActionHash) -> ExternResult<Record> {
    get(hash, GetOptions::local())?.ok_or(wasm_error!("the new record is missing"))
}
