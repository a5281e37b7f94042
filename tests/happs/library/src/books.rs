//! Books, their versions, and the index of their titles.

use hdk::prelude::*;

use crate::links::{anchor, links, me, targets};
use crate::rules::{EntryTypes, LinkTypes, Titled};

#[derive(Debug, Serialize, Deserialize)]
struct Renaming {
    /// Any version of it.
    book: ActionHash,
    title: String,
}

#[hdk_extern]
fn add_book(title: String) -> ExternResult<ActionHash> {
    if title.is_empty() {
        return Err(wasm_error!("the title is missing"));
    }
    let hash = create_entry(book(&title)?)?;
    create_link(anchor("shelf")?, hash.clone(), LinkTypes::Shelf, ())?;
    create_link(by_title(&title)?, hash.clone(), LinkTypes::ByTitle, ())?;
    Ok(hash)
}

#[hdk_extern]
fn rename_book(renaming: Renaming) -> ExternResult<ActionHash> {
    let (index, first) = (
        by_title(&renaming.title)?,
        first_version(renaming.book.clone())?,
    );
    let hash = rename_book_wrongly(renaming)?;
    create_link(index, first, LinkTypes::ByTitle, ()).map(|_| hash)
}

/// The new title is not indexed.
#[hdk_extern]
fn rename_book_wrongly(renaming: Renaming) -> ExternResult<ActionHash> {
    let first = first_version(renaming.book)?;
    let hash = update_entry(newest(first.clone())?, book(&renaming.title)?)?;
    create_link(first, hash.clone(), LinkTypes::Versions, ()).map(|_| hash)
}

#[hdk_extern]
fn find_books(title: String) -> ExternResult<Vec<ActionHash>> {
    targets(by_title(&title)?, LinkTypes::ByTitle)
}

#[hdk_extern]
fn find_book_titles(title: String) -> ExternResult<Vec<(ActionHash, String)>> {
    Ok(Vec::from_iter(
        find_books(title.clone())?
            .into_iter()
            .map(|it| (it, title.clone())),
    ))
}

#[hdk_extern]
fn pair_books((one, other): (ActionHash, ActionHash)) -> ExternResult<ActionHash> {
    let shelf = targets(anchor("shelf")?, LinkTypes::Shelf)?;
    if one == other || !shelf.contains(&one) || !shelf.contains(&other) {
        return Err(wasm_error!("a pair is two books"));
    }
    create_link(one, other, LinkTypes::Pins, ())
}

#[hdk_extern]
fn get_book(book: ActionHash) -> ExternResult<Option<Record>> {
    get(newest(first_version(book)?)?, GetOptions::local())
}

/// It takes the first update for the last.
#[hdk_extern]
fn get_book_wrongly(book: ActionHash) -> ExternResult<Option<Record>> {
    let first = first_version(book)?;
    let oldest = targets(first.clone(), LinkTypes::Versions)?
        .into_iter()
        .next();
    get(oldest.unwrap_or(first), GetOptions::local())
}

/// It is meant to give the very version that it is asked for.
#[hdk_extern]
fn get_edition(version: ActionHash) -> ExternResult<Option<Record>> {
    get(version, GetOptions::local())
}

#[hdk_extern]
fn is_liked(book: ActionHash) -> ExternResult<bool> {
    Ok(!links(book, LinkTypes::Likers)?.is_empty())
}

/// It asks at the newest version, to which nothing moves the links.
#[hdk_extern]
fn is_liked_wrongly(book: ActionHash) -> ExternResult<bool> {
    is_liked(newest(book)?)
}

fn book(title: &str) -> ExternResult<EntryTypes> {
    let (title, added_by) = (title.to_owned(), me()?);
    Ok(EntryTypes::Book(Titled { title, added_by }))
}

fn by_title(title: &str) -> ExternResult<EntryHash> {
    Path::from(vec![Component::from(title)]).path_entry_hash()
}

fn newest(first: ActionHash) -> ExternResult<ActionHash> {
    Ok(targets(first.clone(), LinkTypes::Versions)?
        .pop()
        .unwrap_or(first))
}

fn first_version(hash: ActionHash) -> ExternResult<ActionHash> {
    let record = get(hash.clone(), GetOptions::local())?;
    match record
        .ok_or(wasm_error!("there is no such book"))?
        .action()
        .data
        .clone()
    {
        ActionData::Update(update) => first_version(update.original_action_address),
        _ => Ok(hash),
    }
}
