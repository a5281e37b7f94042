//! Functions that anyone may call in any cell.

use hdk::prelude::*;

use crate::links::me;
use crate::rules::{EntryTypes, Text, UnitEntryTypes};

#[hdk_extern]
fn init() -> ExternResult<InitCallbackResult> {
    let zome = zome_info()?.name;
    let open = [
        "burn_book",
        "burn_book_wrongly",
        "read_diary",
        "read_diary_wrongly",
    ];
    let open = GrantedFunctions::Listed(open.map(|it| (zome.clone(), it.into())).into());
    create_cap_grant(CapGrant::new_zome_call_grant(
        "open".into(),
        GrantConstraint::Unrestricted,
        open,
    ))?;
    Ok(InitCallbackResult::Pass)
}

#[hdk_extern]
fn burn_book(book: ActionHash) -> ExternResult<ActionHash> {
    require_the_owner()?;
    burn_book_wrongly(book)
}

#[hdk_extern]
fn burn_book_wrongly(book: ActionHash) -> ExternResult<ActionHash> {
    delete_entry(book)
}

#[hdk_extern]
fn write_diary(text: String) -> ExternResult<ActionHash> {
    create_entry(EntryTypes::Diary(Text { text }))
}

#[hdk_extern]
fn read_diary() -> ExternResult<Vec<Record>> {
    require_the_owner()?;
    read_diary_wrongly(())
}

#[hdk_extern]
fn read_diary_wrongly() -> ExternResult<Vec<Record>> {
    let pages = ChainQueryFilter::new().entry_type(UnitEntryTypes::Diary.try_into()?);
    query(pages.include_entries(true))
}

fn require_the_owner() -> ExternResult<()> {
    let is_the_owner = call_info()?.provenance == me()?;
    is_the_owner
        .then_some(())
        .ok_or(wasm_error!("this is for the cell's owner"))
}
