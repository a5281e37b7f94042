//! Who may link what.

use hdi::prelude::*;

use crate::{Breach, LinkTypes, UnitEntryTypes, action_of, author_of_post, unless};

#[derive(Debug, Deserialize)]
struct Properties {
    moderator: Option<AgentPubKeyB64>,
}

/// The base from which every post is linked.
pub fn all_posts() -> ExternResult<EntryHash> {
    Path::from("all_posts").path_entry_hash()
}

/// Nicknames that differ only in letter case, or in the spaces around them, are the same.
pub fn nickname_anchor(nickname: &str) -> ExternResult<EntryHash> {
    let components = ["nicknames".to_owned(), nickname.trim().to_lowercase()];
    Path::from(Vec::from(components.map(Component::from))).path_entry_hash()
}

pub(crate) fn check(link_type: LinkTypes, link: &TypedAction<CreateLinkData>) -> Breach {
    let (author, base, target) = (link.author(), &link.base_address, &link.target_address);
    let is_author = |hash: &AnyLinkableHash| *hash == author.clone().into();
    let links_own = |kind| -> ExternResult<bool> {
        Ok(action_of(kind, target.clone())?.is_some_and(|it| it.author() == author))
    };
    let owner_of = |post: &AnyLinkableHash| author_of_post(post.clone());
    Ok(match link_type {
        LinkTypes::AgentToProfile => unless(
            is_author(base) && links_own(UnitEntryTypes::Profile)?,
            "an agent links only its own profile",
        ),
        LinkTypes::NicknameToAgent => unless(is_author(target), "an agent names only itself"),
        LinkTypes::AllPosts => unless(
            owner_of(target)?.as_ref() == Some(author),
            "only its author lists a post",
        ),
        LinkTypes::PostUpdates => unless(
            owner_of(base)?.as_ref() == Some(author) && links_own(UnitEntryTypes::Post)?,
            "only its author edits a post",
        ),
        LinkTypes::PostToComments => unless(
            owner_of(base)?.is_some() && links_own(UnitEntryTypes::Comment)?,
            "only its author links a comment, and to a post",
        ),
        LinkTypes::PostToLikers => unless(
            owner_of(base)?.is_some() && is_author(target),
            "an agent likes only posts, and only for itself",
        ),
        LinkTypes::HiddenPosts => unless(
            moderator()?.as_ref() == Some(author) && owner_of(target)?.is_some(),
            "only the moderator hides a post",
        ),
    })
}

fn moderator() -> ExternResult<Option<AgentPubKey>> {
    let properties = dna_info()?.modifiers.properties;
    let properties: Option<Properties> = decode(properties.bytes()).map_err(|e| wasm_error!(e))?;
    Ok(properties.and_then(|it| it.moderator).map(Into::into))
}
