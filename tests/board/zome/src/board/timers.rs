//! Scheduled functions.

use std::time::Duration;

use hdk::prelude::*;

use super::posts::post;

#[hdk_extern]
fn start(function: String) -> ExternResult<()> {
    schedule(&function)
}

/// Posts twice, a day apart.
#[hdk_extern(infallible)]
fn remind(last: Option<Schedule>) -> Option<Schedule> {
    let text = last.as_ref().map_or("first reminder", |_| "last reminder");
    emit_signal(post(text.into()).ok()?).ok()?;
    let a_day = Schedule::Ephemeral(Duration::from_secs(86_400));
    last.is_none().then_some(a_day)
}

/// Fault: Holochain's cron has a field for seconds, so it drops this function after one run.
#[hdk_extern(infallible)]
fn remind_by_cron(_: Option<Schedule>) -> Option<Schedule> {
    Some(Schedule::Persisted("0 9 * * *".into()))
}
