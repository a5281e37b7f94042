//! Posts. Each goes by the hash of its create, whatever its version.

use forum_integrity::{EntryTypes, LinkTypes, Post, all_posts};
use hdk::prelude::*;

use crate::{just_written, links_from, live, target_of, unlink};

#[derive(Debug, Serialize, Deserialize)]
struct PostChange {
    original: ActionHash,
    title: String,
    content: Option<String>,
}

#[hdk_extern]
fn create_post(post: Post) -> ExternResult<Record> {
    let hash = create_entry(EntryTypes::Post(post))?;
    create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    just_written(hash)
}

/// Its latest version.
#[hdk_extern]
fn get_post(original: ActionHash) -> ExternResult<Option<Record>> {
    let Some((first, _)) = live::<Post>(original.clone())? else {
        return Ok(None);
    };
    // Holochain also gives the links that this agent has refused.
    let mut updates = links_from(original, LinkTypes::PostUpdates)?.into_iter();
    let latest = updates.rfind(|it| it.author == *first.action().author());
    Ok(latest.map_or(Ok(None), target_of)?.or(Some(first)))
}

/// Oldest first, without those that the moderator has hidden.
#[hdk_extern]
fn list_posts() -> ExternResult<Vec<ActionHash>> {
    let hidden = links_from(all_posts()?, LinkTypes::HiddenPosts)?;
    let mut listed = links_from(all_posts()?, LinkTypes::AllPosts)?;
    listed.retain(|post| hidden.iter().all(|it| it.target != post.target));
    Ok(listed
        .into_iter()
        .filter_map(|it| it.target.into_action_hash())
        .collect())
}

#[hdk_extern]
fn update_post(change: PostChange) -> ExternResult<Record> {
    let latest = get_post(change.original.clone())?;
    let latest = latest.and_then(|it| it.entry().to_app_option::<Post>().ok()?);
    let latest = latest.ok_or(wasm_error!("there is no such post"))?;
    let post = Post {
        title: change.title,
        content: change.content.unwrap_or(latest.content),
        author: latest.author,
    };
    let hash = update_entry(change.original.clone(), EntryTypes::Post(post))?;
    create_link(change.original, hash.clone(), LinkTypes::PostUpdates, ())?;
    just_written(hash)
}

#[hdk_extern]
fn delete_post(original: ActionHash) -> ExternResult<ActionHash> {
    require_post(&original)?;
    let deletion = delete_entry(original.clone())?;
    unlink(all_posts()?, LinkTypes::AllPosts, original)?;
    Ok(deletion)
}

/// For the moderator. The post stays its author's, and only leaves the list.
#[hdk_extern]
fn hide_post(original: ActionHash) -> ExternResult<ActionHash> {
    require_post(&original)?;
    create_link(all_posts()?, original, LinkTypes::HiddenPosts, ())
}

pub fn require_post(hash: &ActionHash) -> ExternResult<Post> {
    let found = live::<Post>(hash.clone())?;
    let created = found.filter(|it| matches!(it.0.action().data, ActionData::Create(_)));
    Ok(created.ok_or(wasm_error!("there is no such post"))?.1)
}
