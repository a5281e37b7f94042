//! What goes by the clock, and what is written in relaxed order.

use hdk::prelude::*;

use crate::links::{anchor, links, targets};
use crate::rules::{EntryTypes, LinkTypes, Text};

const HOUR: i64 = 3_600_000_000;

#[hdk_extern]
fn log_visit(text: String) -> ExternResult<ActionHash> {
    let hour = (sys_time()?.as_micros() / HOUR % 24).to_string();
    let hash = create_entry(EntryTypes::Visit(Text { text }))?;
    create_link(
        anchor("visits")?,
        hash.clone(),
        LinkTypes::Visits,
        hour.into_bytes(),
    )
    .map(|_| hash)
}

#[hdk_extern]
fn recent_visits() -> ExternResult<Vec<ActionHash>> {
    Ok(targets(anchor("visits")?, LinkTypes::Visits)?
        .into_iter()
        .rev()
        .collect())
}

/// It orders hours as texts.
#[hdk_extern]
fn recent_visits_wrongly() -> ExternResult<Vec<ActionHash>> {
    let mut all = links(anchor("visits")?, LinkTypes::Visits)?;
    all.sort_by_key(|it| it.tag.clone());
    Ok(all
        .into_iter()
        .rev()
        .filter_map(|it| it.target.into_action_hash())
        .collect())
}

#[hdk_extern]
fn sign_in(text: String) -> ExternResult<ActionHash> {
    let entry = EntryTypes::Visit(Text { text });
    let place: ScopedEntryDefIndex = (&entry).try_into()?;
    create(CreateInput::new(
        place,
        EntryVisibility::Public,
        entry.try_into()?,
        ChainTopOrdering::Relaxed,
    ))
}

/// Its link is in strict order.
#[hdk_extern]
fn sign_in_wrongly(text: String) -> ExternResult<ActionHash> {
    create_link(anchor("visits")?, sign_in(text)?, LinkTypes::Visits, ())
}

#[hdk_extern]
fn set_alarm() -> ExternResult<()> {
    schedule("ring")
}

#[hdk_extern(infallible)]
fn ring(_: Option<Schedule>) -> Option<Schedule> {
    None
}
