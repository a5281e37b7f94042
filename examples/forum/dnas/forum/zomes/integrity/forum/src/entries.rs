//! The entries, and what each must hold.

use hdi::prelude::*;

use crate::{Breach, EntryTypes, author_of_post, unless};

const LONGEST_NICKNAME: usize = 32;
const LONGEST_TITLE: usize = 100;

#[hdk_entry_helper]
#[derive(Clone, PartialEq)]
pub struct Profile {
    pub nickname: String,
    pub bio: Option<String>,
}

#[hdk_entry_helper]
#[derive(Clone, PartialEq)]
pub struct Post {
    pub title: String,
    #[serde(default)]
    pub content: String,
    pub author: AgentPubKey,
}

#[hdk_entry_helper]
#[derive(Clone, PartialEq)]
pub struct Comment {
    pub post: ActionHash,
    pub text: String,
}

/// Kept by its receiver alone.
#[hdk_entry_helper]
#[derive(Clone, PartialEq)]
pub struct Message {
    pub from: AgentPubKey,
    pub text: String,
}

pub(crate) fn check(entry: &EntryTypes, author: &AgentPubKey) -> Breach {
    let fits = |text: &str, longest| !text.trim().is_empty() && text.chars().count() <= longest;
    Ok(match entry {
        EntryTypes::Profile(it) => unless(
            fits(&it.nickname, LONGEST_NICKNAME),
            "a nickname has 1 to 32 letters",
        ),
        EntryTypes::Post(it) => unless(
            fits(&it.title, LONGEST_TITLE),
            "a title has 1 to 100 letters",
        )
        .or(unless(it.author == *author, "a post names its true author")),
        EntryTypes::Comment(it) => unless(!it.text.trim().is_empty(), "a comment is never empty")
            .or(unless(
                author_of_post(it.post.clone())?.is_some(),
                "a comment is on a post",
            )),
        EntryTypes::Message(_) => None,
    })
}

pub(crate) fn check_update(entry: &EntryTypes, action: &TypedAction<UpdateData>) -> Breach {
    let EntryTypes::Post(_) = entry else {
        return Ok(Some("only a post is edited"));
    };
    let owner = author_of_post(action.original_action_address.clone())?;
    if owner.as_ref() != Some(action.author()) {
        return Ok(Some("only its author edits a post"));
    }
    check(entry, action.author())
}
