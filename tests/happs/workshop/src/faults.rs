//! Functions that panic, complain and run away.

use hdk::prelude::*;

use crate::messages::call_own;

#[hdk_extern]
fn crash(_: ()) -> ExternResult<()> {
    panic!("on purpose")
}

/// Succeeds, whatever becomes of the function that it calls.
#[hdk_extern]
fn shrug(function: String) -> ExternResult<()> {
    let _ = call_own(&function, ());
    Ok(())
}

#[hdk_extern]
fn complain(text: String) -> ExternResult<()> {
    error!("{text}");
    Ok(())
}

/// Calls itself this many times, or without end.
#[hdk_extern]
fn descend(levels: Option<u16>) -> ExternResult<()> {
    match levels {
        Some(0) => Ok(()),
        _ => call_own("descend", levels.map(|it| it - 1)).map(drop),
    }
}

/// Takes this many MiB, or all that there is.
#[hdk_extern]
fn hoard(mib: Option<u16>) -> ExternResult<usize> {
    let heaps = Vec::from_iter((0..mib.unwrap_or(u16::MAX)).map(|_| vec![1_u8; 1 << 20]));
    Ok(std::hint::black_box(heaps).len())
}
