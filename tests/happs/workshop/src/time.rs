//! The clock, the schedule and chance.

use std::time::Duration;

use hdk::prelude::*;

use crate::notes::add;

#[hdk_extern]
fn now(_: ()) -> ExternResult<Timestamp> {
    sys_time()
}

/// In whole seconds.
#[hdk_extern]
fn age(hash: ActionHash) -> ExternResult<i64> {
    let written = must_get_action(hash)?.action().timestamp();
    Ok((sys_time()?.as_micros() - written.as_micros()) / 1_000_000)
}

#[hdk_extern]
fn draw(count: u8) -> ExternResult<Bytes> {
    random_bytes(count.into())
}

#[hdk_extern]
fn coin(_: ()) -> ExternResult<bool> {
    Ok(random_bytes(1)?[0].is_multiple_of(2))
}

#[hdk_extern]
fn start(function: String) -> ExternResult<()> {
    schedule(&function)
}

/// Runs at once, and then each hour.
#[hdk_extern(infallible)]
fn hourly(_: Option<Schedule>) -> Option<Schedule> {
    emit_signal("hourly").ok()?;
    Some(Schedule::Ephemeral(Duration::from_secs(3600)))
}

/// Runs at once, and then each day at 02:30.
#[hdk_extern(infallible)]
fn nightly(_: Option<Schedule>) -> Option<Schedule> {
    emit_signal("nightly").ok()?;
    Some(Schedule::Persisted("0 30 2 * * * *".into()))
}

#[hdk_extern(infallible)]
fn poll(_: Option<Schedule>) -> Option<Schedule> {
    emit_signal("poll")
        .and_then(|()| schedule("poll"))
        .ok()
        .and(None)
}

#[hdk_extern(infallible)]
fn once(_: Option<Schedule>) -> Option<Schedule> {
    add("scheduled".into()).ok().and(None)
}

#[hdk_extern(infallible)]
fn doomed(_: Option<Schedule>) -> Option<Schedule> {
    panic!("on purpose")
}
