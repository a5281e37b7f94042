//! Rules that only the coordinator has, beside the same with `validate` behind them.

use hdk::prelude::*;

use crate::links::{anchor, links, me};
use crate::rules::{EntryTypes, LinkTypes, Signed, Titled};

#[hdk_extern]
fn add_flyer(title: String) -> ExternResult<ActionHash> {
    if title.is_empty() {
        return Err(wasm_error!("the title is missing"));
    }
    let added_by = me()?;
    create_entry(EntryTypes::Flyer(Titled { title, added_by }))
}

#[hdk_extern]
fn feature_book(book: ActionHash) -> ExternResult<ActionHash> {
    create_link(anchor("front")?, own(book)?, LinkTypes::Features, ())
}

#[hdk_extern]
fn feature_book_wrongly(book: ActionHash) -> ExternResult<ActionHash> {
    create_link(anchor("front")?, own(book)?, LinkTypes::Pins, ())
}

/// Any agent can link anything here.
#[hdk_extern]
fn list_pins_wrongly() -> ExternResult<Vec<ActionHash>> {
    let pins = links(anchor("front")?, LinkTypes::Pins)?.into_iter();
    pins.map(|it| {
        it.target
            .into_action_hash()
            .ok_or(wasm_error!("a pin is of no book"))
    })
    .collect()
}

#[hdk_extern]
fn follow_wrongly(book: ActionHash) -> ExternResult<ActionHash> {
    create_link(me()?, book, LinkTypes::Follows, ())
}

#[hdk_extern]
fn stamp(text: String) -> ExternResult<ActionHash> {
    create_entry(EntryTypes::Stamp(signed(text)?))
}

#[hdk_extern]
fn stamp_wrongly(text: String) -> ExternResult<ActionHash> {
    create_entry(EntryTypes::LooseStamp(signed(text)?))
}

fn signed(text: String) -> ExternResult<Signed> {
    let signature = sign(me()?, &text)?;
    Ok(Signed { text, signature })
}

fn own(book: ActionHash) -> ExternResult<ActionHash> {
    let (record, me) = (get(book.clone(), GetOptions::local())?, me()?);
    let is_own = record.is_some_and(|it| *it.action().author() == me);
    is_own
        .then_some(book)
        .ok_or(wasm_error!("only its owner features a book"))
}
