//! Links that go both ways.

use hdk::prelude::*;

use crate::links::{anchor, me, targets, unlink};
use crate::rules::LinkTypes;

#[hdk_extern]
fn like_book(book: ActionHash) -> ExternResult<()> {
    match get_liked(me()?)?.contains(&book) {
        true => Ok(()),
        false => like_book_wrongly(book),
    }
}

/// It does not ask whether the book is liked already.
#[hdk_extern]
fn like_book_wrongly(book: ActionHash) -> ExternResult<()> {
    create_link(me()?, book.clone(), LinkTypes::Liked, ())?;
    create_link(book, me()?, LinkTypes::Likers, ()).map(drop)
}

#[hdk_extern]
fn unlike_book(book: ActionHash) -> ExternResult<()> {
    unlink(me()?, LinkTypes::Liked, book.clone())?;
    unlike_book_wrongly(book)
}

/// One of the two links stays.
#[hdk_extern]
fn unlike_book_wrongly(book: ActionHash) -> ExternResult<()> {
    unlink(book, LinkTypes::Likers, me()?)
}

/// It deletes the link to the first book that was liked, whichever it is given.
#[hdk_extern]
fn unlike_other_book_wrongly(book: ActionHash) -> ExternResult<()> {
    if let Some(first) = get_liked(me()?)?.into_iter().next() {
        unlink(me()?, LinkTypes::Liked, first)?;
    }
    unlike_book_wrongly(book)
}

#[hdk_extern]
fn get_liked(agent: AgentPubKey) -> ExternResult<Vec<ActionHash>> {
    targets(agent, LinkTypes::Liked)
}

#[hdk_extern]
fn wish_for(book: ActionHash) -> ExternResult<ActionHash> {
    create_link(anchor("wishes")?, book, LinkTypes::Wishes, ())
}

/// Its anchor is misspelt.
#[hdk_extern]
fn get_wishes_wrongly() -> ExternResult<Vec<ActionHash>> {
    targets(anchor("wihses")?, LinkTypes::Wishes)
}
