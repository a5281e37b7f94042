//! What the forum stores, and the rules that every peer holds it to.

mod entries;
mod links;

pub use entries::{Comment, Message, Post, Profile};
use hdi::prelude::*;
pub use links::{all_posts, nickname_anchor};

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Profile(Profile),
    Post(Post),
    Comment(Comment),
    #[entry_type(visibility = "private")]
    Message(Message),
}

#[hdk_link_types]
pub enum LinkTypes {
    AgentToProfile,
    NicknameToAgent,
    AllPosts,
    PostUpdates,
    PostToComments,
    PostToLikers,
    HiddenPosts,
}

/// The first rule that is broken, if any.
type Breach = ExternResult<Option<&'static str>>;

#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    let breach = match op.flattened::<EntryTypes, LinkTypes>()? {
        FlatOp::CreateRecord(OpRecord::CreateEntry { app_entry, action })
        | FlatOp::CreateEntry(OpEntry::CreateEntry { app_entry, action }) => {
            entries::check(&app_entry, action.author())?
        }
        FlatOp::CreateRecord(OpRecord::UpdateEntry { app_entry, action })
        | FlatOp::CreateEntry(OpEntry::UpdateEntry { app_entry, action })
        | FlatOp::Update(OpUpdate::Entry { app_entry, action }) => {
            entries::check_update(&app_entry, &action)?
        }
        FlatOp::CreateRecord(OpRecord::DeleteEntry { action })
        | FlatOp::Delete(OpDelete { action }) => {
            let is_own = wrote(action.author(), &action.deletes_address)?;
            unless(is_own, "only its author deletes an entry")
        }
        FlatOp::CreateRecord(OpRecord::CreateLink { link_type, action })
        | FlatOp::Link(OpLink::CreateLink { link_type, action }) => {
            links::check(link_type, &action)?
        }
        FlatOp::CreateRecord(OpRecord::DeleteLink { action })
        | FlatOp::Link(OpLink::DeleteLink { action, .. }) => {
            let is_own = wrote(action.author(), &action.link_add_address)?;
            unless(is_own, "only its author deletes a link")
        }
        _ => None,
    };
    Ok(match breach {
        Some(rule) => ValidateCallbackResult::Invalid(rule.into()),
        None => ValidateCallbackResult::Valid,
    })
}

fn unless(holds: bool, rule: &'static str) -> Option<&'static str> {
    (!holds).then_some(rule)
}

fn wrote(agent: &AgentPubKey, action: &ActionHash) -> ExternResult<bool> {
    Ok(must_get_action(action.clone())?.action().author() == agent)
}

/// The action at `hash`, if it wrote an entry of this type.
fn action_of(
    kind: UnitEntryTypes,
    hash: impl Into<AnyLinkableHash>,
) -> ExternResult<Option<Action>> {
    let Some(hash) = hash.into().into_action_hash() else {
        return Ok(None);
    };
    let action = must_get_action(hash)?.hashed.content;
    let is_of_kind = action.entry_type() == Some(&kind.try_into()?);
    Ok(is_of_kind.then_some(action))
}

/// The author of the post that `hash` created. A later version of a post does not count.
fn author_of_post(hash: impl Into<AnyLinkableHash>) -> ExternResult<Option<AgentPubKey>> {
    let action = action_of(UnitEntryTypes::Post, hash)?;
    let created = action.filter(|it| matches!(it.data, ActionData::Create(_)));
    Ok(created.map(|it| it.header.author))
}
