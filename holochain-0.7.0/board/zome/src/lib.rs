//! The board's zome, with a grant in the shape that Holochain 0.7.0 has.

#[path = "../../../../tests/board/zome/src/board/mod.rs"]
mod board;

use hdk::prelude::*;

fn grant(secret: Option<CapSecret>, functions: GrantedFunctions) -> ExternResult<ActionHash> {
    let holder = secret.map_or(CapAccess::Unrestricted, Into::into);
    create_cap_grant(CapGrantEntry::new("board".into(), holder, functions))
}
