//! The integrity zome. A flyer, a loose stamp and the links `Pins`, `Follows` and `Wishes` have no rules.

use hdi::prelude::*;

#[hdk_entry_helper]
pub struct Titled {
    pub title: String,
    pub added_by: AgentPubKey,
}

#[hdk_entry_helper]
pub struct Signed {
    pub text: String,
    pub signature: Signature,
}

#[hdk_entry_helper]
pub struct Text {
    pub text: String,
}

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Book(Titled),
    Flyer(Titled),
    Stamp(Signed),
    LooseStamp(Signed),
    Visit(Text),
    #[entry_type(visibility = "private")]
    Diary(Text),
}

#[hdk_link_types]
pub enum LinkTypes {
    Shelf,
    Versions,
    ByTitle,
    Liked,
    Likers,
    Hours,
    Visits,
    Features,
    Pins,
    Follows,
    Wishes,
    Mottoes,
}

type Breach = ExternResult<Option<&'static str>>;

#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    let breach = match op.flattened::<EntryTypes, LinkTypes>()? {
        FlatOp::CreateRecord(OpRecord::CreateEntry { app_entry, action }) => {
            check(&app_entry, action.author())?
        }
        FlatOp::CreateRecord(OpRecord::UpdateEntry { app_entry, action }) => {
            check_change(action.author(), &action.original_action_address)?
                .or(check(&app_entry, action.author())?)
        }
        FlatOp::CreateRecord(OpRecord::DeleteEntry { action }) => {
            check_change(action.author(), &action.deletes_address)?
        }
        FlatOp::CreateRecord(OpRecord::DeleteLink { action }) => {
            check_change(action.author(), &action.link_add_address)?
        }
        FlatOp::CreateRecord(OpRecord::CreateLink { link_type, action }) => {
            check_link(link_type, &action)?
        }
        _ => None,
    };
    Ok(breach.map_or(ValidateCallbackResult::Valid, |it| {
        ValidateCallbackResult::Invalid(it.into())
    }))
}

fn check(entry: &EntryTypes, author: &AgentPubKey) -> Breach {
    Ok(match entry {
        EntryTypes::Book(it) if it.title.is_empty() => Some("a book has a title"),
        EntryTypes::Book(it) if it.added_by != *author => Some("a book names who added it"),
        EntryTypes::Stamp(it) => {
            let is_true = verify_signature(author.clone(), it.signature.clone(), &it.text)?;
            (!is_true).then_some("a stamp is signed by its author")
        }
        EntryTypes::Book(_)
        | EntryTypes::Flyer(_)
        | EntryTypes::LooseStamp(_)
        | EntryTypes::Visit(_)
        | EntryTypes::Diary(_) => None,
    })
}

fn check_change(agent: &AgentPubKey, original: &ActionHash) -> Breach {
    let original = must_get_action(original.clone())?.hashed.content;
    let is_a_flyer = original.entry_type() == Some(&UnitEntryTypes::Flyer.try_into()?);
    Ok((original.author() != agent && !is_a_flyer).then_some("only its author changes it"))
}

fn check_link(kind: LinkTypes, link: &TypedAction<CreateLinkData>) -> Breach {
    let is_the_author = |end: &AnyLinkableHash| *end == link.author().clone().into();
    let book = link.target_address.clone().into_action_hash();
    let is_own = |hash| -> ExternResult<bool> {
        Ok(must_get_action(hash)?.action().author() == link.author())
    };
    let holds = match kind {
        LinkTypes::Liked => is_the_author(&link.base_address),
        LinkTypes::Likers => is_the_author(&link.target_address),
        LinkTypes::Shelf
        | LinkTypes::Versions
        | LinkTypes::ByTitle
        | LinkTypes::Visits
        | LinkTypes::Features => book.map(is_own).transpose()? == Some(true),
        LinkTypes::Hours | LinkTypes::Pins | LinkTypes::Follows | LinkTypes::Wishes => true,
        LinkTypes::Mottoes => is_the_author(&link.base_address),
    };
    Ok((!holds).then_some("an agent links only its own"))
}
