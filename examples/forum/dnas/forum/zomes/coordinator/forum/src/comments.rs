//! Comments on posts.

use forum_integrity::{Comment, EntryTypes, LinkTypes};
use hdk::prelude::*;

use crate::posts::require_post;
use crate::{just_written, links_from, live, target_of, unlink};

#[hdk_extern]
fn create_comment(comment: Comment) -> ExternResult<Record> {
    let post = comment.post.clone();
    require_post(&post)?;
    let hash = create_entry(EntryTypes::Comment(comment))?;
    create_link(post, hash.clone(), LinkTypes::PostToComments, ())?;
    just_written(hash)
}

/// Oldest first.
#[hdk_extern]
fn list_comments(post: ActionHash) -> ExternResult<Vec<Record>> {
    let links = links_from(post, LinkTypes::PostToComments)?.into_iter();
    links.filter_map(|it| target_of(it).transpose()).collect()
}

#[hdk_extern]
fn delete_comment(hash: ActionHash) -> ExternResult<ActionHash> {
    let found = live::<Comment>(hash.clone())?;
    let (_, comment) = found.ok_or(wasm_error!("there is no such comment"))?;
    let deletion = delete_entry(hash.clone())?;
    unlink(comment.post, LinkTypes::PostToComments, hash)?;
    Ok(deletion)
}
