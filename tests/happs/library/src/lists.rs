//! Lists of the books on the shelf.

use hdk::prelude::*;

use crate::links::{anchor, targets};
use crate::rules::{LinkTypes, Titled};

#[derive(Debug, Serialize, Deserialize)]
struct Page {
    offset: u8,
    limit: u8,
}

#[derive(Debug, Serialize, Deserialize)]
struct Stretch {
    from: Option<ActionHash>,
    limit: u8,
}

#[hdk_extern]
fn list_books(page: Page) -> ExternResult<Vec<ActionHash>> {
    let rest = shelf()?.into_iter().skip(page.offset.into());
    Ok(rest.take(page.limit.into()).collect())
}

/// It counts a later page's offset from 1.
#[hdk_extern]
fn list_books_wrongly(page: Page) -> ExternResult<Vec<ActionHash>> {
    let offset = page.offset.saturating_sub(1);
    list_books(Page { offset, ..page })
}

/// Its pages are meant to overlap.
#[hdk_extern]
fn list_books_from(stretch: Stretch) -> ExternResult<Vec<ActionHash>> {
    let rest = shelf()?
        .into_iter()
        .skip_while(|it| stretch.from.as_ref().is_some_and(|from| it != from));
    Ok(rest.take(stretch.limit.into()).collect())
}

#[hdk_extern]
fn get_newest_title() -> ExternResult<Option<String>> {
    shelf()?.pop().map_or(Ok(None), title_of)
}

/// It reads every book.
#[hdk_extern]
fn get_newest_title_wrongly() -> ExternResult<Option<String>> {
    Ok(list_titles(())?.pop())
}

#[hdk_extern]
fn list_titles() -> ExternResult<Vec<String>> {
    shelf()?
        .into_iter()
        .filter_map(|it| title_of(it).transpose())
        .collect()
}

/// One book that is gone hides the rest.
#[hdk_extern]
fn list_titles_wrongly() -> ExternResult<Vec<String>> {
    let needed = |it| title_of(it)?.ok_or(wasm_error!("a book is missing"));
    shelf()?.into_iter().map(needed).collect()
}

fn shelf() -> ExternResult<Vec<ActionHash>> {
    targets(anchor("shelf")?, LinkTypes::Shelf)
}

fn title_of(book: ActionHash) -> ExternResult<Option<String>> {
    let Some(Details::Record(details)) = get_details(book, GetOptions::local())? else {
        return Ok(None);
    };
    let entry = details
        .record
        .entry()
        .to_app_option::<Titled>()
        .ok()
        .flatten();
    Ok(entry
        .filter(|_| details.deletes.is_empty())
        .map(|it| it.title))
}
