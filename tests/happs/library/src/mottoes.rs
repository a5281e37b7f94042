//! Something that is set again and again.

use hdk::prelude::*;

use crate::links::{links, me};
use crate::rules::LinkTypes;

#[hdk_extern]
fn set_motto(text: String) -> ExternResult<()> {
    create_link(me()?, me()?, LinkTypes::Mottoes, text).map(drop)
}

#[hdk_extern]
fn get_motto() -> ExternResult<Option<String>> {
    Ok(mottoes()?.pop())
}

#[hdk_extern]
fn set_motto_wrongly(text: String) -> ExternResult<()> {
    set_motto(text)
}

/// It takes the oldest for the newest.
#[hdk_extern]
fn get_motto_wrongly() -> ExternResult<Option<String>> {
    Ok(mottoes()?.into_iter().next())
}

fn mottoes() -> ExternResult<Vec<String>> {
    let each = links(me()?, LinkTypes::Mottoes)?.into_iter();
    Ok(each
        .filter_map(|it| String::from_utf8(it.tag.0).ok())
        .collect())
}
