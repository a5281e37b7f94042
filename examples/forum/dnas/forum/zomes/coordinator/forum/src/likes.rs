//! An agent likes a post at most once.

use forum_integrity::LinkTypes;
use hdk::prelude::*;

use crate::posts::require_post;
use crate::{links_from, me, unlink};

#[hdk_extern]
fn like_post(post: ActionHash) -> ExternResult<()> {
    require_post(&post)?;
    if !list_likers(post.clone())?.contains(&me()?) {
        create_link(post, me()?, LinkTypes::PostToLikers, ())?;
    }
    Ok(())
}

#[hdk_extern]
fn unlike_post(post: ActionHash) -> ExternResult<()> {
    unlink(post, LinkTypes::PostToLikers, me()?)
}

#[hdk_extern]
fn list_likers(post: ActionHash) -> ExternResult<Vec<AgentPubKey>> {
    let likes = links_from(post, LinkTypes::PostToLikers)?;
    Ok(likes.into_iter().map(|it| it.author).collect())
}
