//! Writes and reads posts.

use hdk::prelude::*;

use super::rules::{EntryTypes, LinkTypes, Post};

#[hdk_extern]
pub fn post(text: String) -> ExternResult<ActionHash> {
    reply((None, text))
}

#[hdk_extern]
fn reply((reply_to, text): (Option<ActionHash>, String)) -> ExternResult<ActionHash> {
    let hash = create_entry(EntryTypes::Post(Post { text, reply_to }))?;
    create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    Ok(hash)
}

/// Fault: takes what it cannot see for absent.
#[hdk_extern]
pub fn post_once(text: String) -> ExternResult<Option<ActionHash>> {
    let is_new = !posts(())?.contains(&text);
    is_new.then(|| post(text)).transpose()
}

/// Fault: forgets what the post replies to.
#[hdk_extern]
fn edit((original, text): (ActionHash, String)) -> ExternResult<ActionHash> {
    let reply_to = None;
    update_entry(original, EntryTypes::Post(Post { text, reply_to }))
}

#[hdk_extern]
fn remove(hash: ActionHash) -> ExternResult<ActionHash> {
    delete_entry(hash)
}

/// Survives a write that overlaps it.
#[hdk_extern]
fn pin((hash, tag_length): (ActionHash, usize)) -> ExternResult<ActionHash> {
    let ScopedLinkType {
        zome_index,
        zome_type,
    } = LinkTypes::AllPosts.try_into()?;
    let (base, tag) = (hash.clone().into(), vec![0; tag_length].into());
    let ordering = ChainTopOrdering::Relaxed;
    let link = CreateLinkInput::new(base, hash.into(), zome_index, zome_type, tag, ordering);
    HDK.with(|hdk| hdk.borrow().create_link(link))
}

/// Fault: the archive keeps its copy when the post is then refused.
#[hdk_extern]
fn post_with_copy(text: String) -> ExternResult<ActionHash> {
    let archive = CallTargetCell::OtherRole("archive".into());
    call(
        archive,
        "archive",
        "post".into(),
        None,
        format!("copy: {text}"),
    )?;
    post(text)
}

/// Fault: names its role, so that in a clone it writes to the original.
#[hdk_extern]
fn post_by_role(text: String) -> ExternResult<ZomeCallResponse> {
    let board = CallTargetCell::OtherRole("board".into());
    call(board, "board", "post".into(), None, text)
}

/// Oldest first.
#[hdk_extern]
pub fn posts(_: ()) -> ExternResult<Vec<String>> {
    Ok(listed(GetStrategy::Network)?
        .into_iter()
        .flatten()
        .collect())
}

/// Fault: counts on a post to arrive with its link.
#[hdk_extern]
fn posts_trusting_links(_: ()) -> ExternResult<Vec<String>> {
    let texts = listed(GetStrategy::Network)?.into_iter();
    let missing = wasm_error!("a link leads nowhere");
    texts.collect::<Option<_>>().ok_or(missing)
}

/// Fault: counts on holding the DHT.
#[hdk_extern]
fn posts_held(_: ()) -> ExternResult<Vec<String>> {
    Ok(listed(GetStrategy::Local)?.into_iter().flatten().collect())
}

#[hdk_extern]
fn count(_: ()) -> ExternResult<usize> {
    count_links(LinkQuery::try_new(all_posts()?, LinkTypes::AllPosts)?)
}

#[hdk_extern]
fn record(hash: ActionHash) -> ExternResult<Option<Record>> {
    get(hash, GetOptions::default())
}

#[hdk_extern]
fn chain_length(agent: AgentPubKey) -> ExternResult<usize> {
    let (all, options) = (ChainQueryFilter::new(), GetOptions::default());
    let activity = get_agent_activity(agent, all, ActivityRequest::Full, options)?;
    Ok(activity.valid_activity.len())
}

#[hdk_extern]
fn chain_length_to((agent, top): (AgentPubKey, ActionHash)) -> ExternResult<usize> {
    Ok(must_get_agent_activity(agent, ChainFilter::new(top))?.len())
}

#[hdk_extern]
fn receipts(hash: ActionHash) -> ExternResult<usize> {
    let sets = get_validation_receipts(GetValidationReceiptsInput::new(hash))?;
    Ok(sets.iter().map(|set| set.receipts.len()).sum())
}

pub fn text_of(hash: ActionHash) -> ExternResult<Option<String>> {
    let post = record(hash)?.and_then(|record| Post::try_from(record).ok());
    Ok(post.map(|post| post.text))
}

fn listed(strategy: GetStrategy) -> ExternResult<Vec<Option<String>>> {
    let query = LinkQuery::try_new(all_posts()?, LinkTypes::AllPosts)?;
    let mut links = get_links(query, strategy)?;
    links.sort_by_key(|link| link.timestamp);
    let targets = links
        .into_iter()
        .flat_map(|it| it.target.into_action_hash());
    targets.map(text_of).collect()
}

fn all_posts() -> ExternResult<EntryHash> {
    Path::from("all_posts").path_entry_hash()
}
