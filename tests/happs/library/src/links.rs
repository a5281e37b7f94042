//! What the functions share.

use hdk::prelude::*;

use crate::rules::LinkTypes;

pub fn me() -> ExternResult<AgentPubKey> {
    Ok(agent_info()?.agent_initial_pubkey)
}

pub fn anchor(name: &str) -> ExternResult<EntryHash> {
    Path::from(name).path_entry_hash()
}

/// Oldest first.
pub fn links(base: impl Into<AnyLinkableHash>, kind: LinkTypes) -> ExternResult<Vec<Link>> {
    let mut links = get_links(LinkQuery::try_new(base, kind)?, GetStrategy::Local)?;
    links.sort_by_key(|it| it.timestamp);
    Ok(links)
}

pub fn targets(base: impl Into<AnyLinkableHash>, kind: LinkTypes) -> ExternResult<Vec<ActionHash>> {
    let each = links(base, kind)?.into_iter();
    Ok(each.filter_map(|it| it.target.into_action_hash()).collect())
}

pub fn unlink(
    base: impl Into<AnyLinkableHash>,
    kind: LinkTypes,
    target: impl Into<AnyLinkableHash>,
) -> ExternResult<()> {
    let (target, me) = (target.into(), me()?);
    let mut own = links(base, kind)?
        .into_iter()
        .filter(|it| it.target == target && it.author == me);
    own.try_for_each(|it| delete_link(it.create_link_hash, GetOptions::local()).map(drop))
}
