//! Writes notes, and reads them in every way.

use hdk::prelude::*;

use crate::rules::{EntryTypes, LinkTypes, Note};

#[hdk_extern]
pub fn add(text: String) -> ExternResult<ActionHash> {
    add_about((None, text))
}

#[hdk_extern]
pub fn add_about((about, text): (Option<ActionHash>, String)) -> ExternResult<ActionHash> {
    let hash = create_entry(EntryTypes::Note(Note {
        text: text.clone(),
        about,
    }))?;
    create_link(base()?, hash.clone(), LinkTypes::Listed, text.into_bytes())?;
    Ok(hash)
}

/// Survives a write that overlaps it.
#[hdk_extern]
pub fn add_relaxed(text: String) -> ExternResult<ActionHash> {
    let ScopedLinkType {
        zome_index,
        zome_type,
    } = LinkTypes::Listed.try_into()?;
    let (base, tag) = (AnyLinkableHash::from(base()?), text.into_bytes().into());
    let link = CreateLinkInput::new(
        base.clone(),
        base,
        zome_index,
        zome_type,
        tag,
        ChainTopOrdering::Relaxed,
    );
    HDK.with(|hdk| hdk.borrow().create_link(link))
}

#[hdk_extern]
fn add_secret(text: String) -> ExternResult<ActionHash> {
    create_entry(EntryTypes::Secret(Note { text, about: None }))
}

#[hdk_extern]
fn edit((original, text): (ActionHash, String)) -> ExternResult<ActionHash> {
    update_entry(original, EntryTypes::Note(Note { text, about: None }))
}

#[hdk_extern]
fn remove(hash: ActionHash) -> ExternResult<ActionHash> {
    for link in links(())?
        .into_iter()
        .filter(|it| it.target == hash.clone().into())
    {
        delete_link(link.create_link_hash, GetOptions::default())?;
    }
    delete_entry(hash)
}

/// In the order of the alphabet.
#[hdk_extern]
pub fn texts(_: ()) -> ExternResult<Vec<String>> {
    let mut texts = Vec::from_iter(links(())?.iter().map(text_of));
    texts.sort();
    Ok(texts)
}

#[hdk_extern]
fn texts_by_hash(_: ()) -> ExternResult<Vec<String>> {
    let mut links = links(())?;
    links.sort_by_key(|it| it.target.clone());
    Ok(links.iter().map(text_of).collect())
}

#[hdk_extern]
fn links(_: ()) -> ExternResult<Vec<Link>> {
    let mut links = get_links(listing()?, GetStrategy::Network)?;
    links.sort_by_key(|it| it.timestamp);
    Ok(links)
}

#[hdk_extern]
fn link_history(_: ()) -> ExternResult<Vec<(SignedActionHashed, Vec<SignedActionHashed>)>> {
    let mut history = get_links_details(listing()?, GetStrategy::Network)?.into_inner();
    history.sort_by_key(|it| it.0.action().timestamp());
    Ok(history)
}

#[hdk_extern]
fn count(_: ()) -> ExternResult<usize> {
    count_links(listing()?)
}

#[hdk_extern]
pub fn record(hash: AnyDhtHash) -> ExternResult<Option<Record>> {
    get(hash, GetOptions::default())
}

#[hdk_extern]
fn details(hash: AnyDhtHash) -> ExternResult<Option<Details>> {
    get_details(hash, GetOptions::default())
}

#[hdk_extern]
fn demand(hash: ActionHash) -> ExternResult<(SignedActionHashed, Option<EntryHashed>)> {
    let action = must_get_action(hash)?;
    let entry = action
        .action()
        .entry_hash()
        .cloned()
        .map(must_get_entry)
        .transpose()?;
    Ok((action, entry))
}

#[hdk_extern]
fn demand_valid(hash: ActionHash) -> ExternResult<Record> {
    must_get_valid_record(hash)
}

#[hdk_extern]
fn demand_chain((agent, top): (AgentPubKey, ActionHash)) -> ExternResult<Vec<u32>> {
    let activity = must_get_agent_activity(agent, ChainFilter::new(top))?;
    Ok(activity
        .iter()
        .map(|it| it.action.action().action_seq())
        .collect())
}

/// How many of its actions are valid and refused, and whether it is warranted.
#[hdk_extern]
fn standing(agent: AgentPubKey) -> ExternResult<(usize, usize, bool)> {
    let (all, options) = (ChainQueryFilter::new(), GetOptions::default());
    let it = get_agent_activity(agent, all, ActivityRequest::Full, options)?;
    Ok((
        it.valid_activity.len(),
        it.rejected_activity.len(),
        !it.warrants.is_empty(),
    ))
}

#[hdk_extern]
fn own_chain(_: ()) -> ExternResult<Vec<Record>> {
    query(ChainQueryFilter::new().include_entries(true))
}

#[hdk_extern]
fn receipts(hash: ActionHash) -> ExternResult<usize> {
    Ok(get_validation_receipts(GetValidationReceiptsInput::new(hash))?.len())
}

fn text_of(link: &Link) -> String {
    String::from_utf8_lossy(&link.tag.0).into_owned()
}

fn listing() -> ExternResult<LinkQuery> {
    LinkQuery::try_new(base()?, LinkTypes::Listed)
}

fn base() -> ExternResult<EntryHash> {
    Path::from("notes").path_entry_hash()
}
