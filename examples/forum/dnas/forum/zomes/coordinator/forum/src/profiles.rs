//! One profile for each agent, under a nickname of its own.

use forum_integrity::{EntryTypes, LinkTypes, Profile, nickname_anchor};
use hdk::prelude::*;

use crate::{just_written, links_from, me, target_of};

#[hdk_extern]
fn create_profile(profile: Profile) -> ExternResult<Record> {
    if get_profile(me()?)?.is_some() {
        return Err(wasm_error!("you have a profile already"));
    }
    if find_agent(profile.nickname.clone())?.is_some() {
        return Err(wasm_error!("the nickname {} is taken", profile.nickname));
    }
    let anchor = nickname_anchor(&profile.nickname)?;
    let hash = create_entry(EntryTypes::Profile(profile))?;
    create_link(me()?, hash.clone(), LinkTypes::AgentToProfile, ())?;
    create_link(anchor, me()?, LinkTypes::NicknameToAgent, ())?;
    just_written(hash)
}

#[hdk_extern]
fn get_profile(agent: AgentPubKey) -> ExternResult<Option<Record>> {
    let first = links_from(agent, LinkTypes::AgentToProfile)?
        .into_iter()
        .next();
    first.map_or(Ok(None), target_of)
}

/// Two agents who cannot see each other may both claim a nickname. The earlier claim holds.
#[hdk_extern]
fn find_agent(nickname: String) -> ExternResult<Option<AgentPubKey>> {
    let claims = links_from(nickname_anchor(&nickname)?, LinkTypes::NicknameToAgent)?;
    Ok(claims.into_iter().next().map(|it| it.author))
}
