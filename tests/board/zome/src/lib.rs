//! A message board. Beside many a right function stands one with a slip that real zomes have.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

mod board;

use hdk::prelude::*;

/// Stands apart because Holochain 0.7.0 has another shape for it.
fn grant(secret: Option<CapSecret>, functions: GrantedFunctions) -> ExternResult<ActionHash> {
    let holder = secret.map_or(GrantConstraint::Unrestricted, Into::into);
    create_cap_grant(CapGrant::new_zome_call_grant(
        "board".into(),
        holder,
        functions,
    ))
}
