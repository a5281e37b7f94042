//! Plays steps again, to see whether they show the same.

use happ_cases::inspect::{Breach, Seen};
use sweet_stage::StageError;

use crate::act::Act;
use crate::ground::Ground;
use crate::session::{Mishap, Session};

/// Whether the same check fails in the same function, for the same cause.
pub(super) fn shows(ground: &Ground, acts: &[Act], wanted: &Breach) -> Result<bool, StageError> {
    let is_it = |it: &Breach| it.function == wanted.function && it.cause == wanted.cause;
    sees(ground, acts, &wanted.check, |_, seen| {
        seen.breaches.iter().any(is_it)
    })
}

/// Whether `is_it` holds of any step, under that one check.
pub(super) fn sees(
    ground: &Ground,
    acts: &[Act],
    check: &str,
    mut is_it: impl FnMut(&Act, &Seen) -> bool,
) -> Result<bool, StageError> {
    let mut session = Session::open(ground, Some(check))?;
    for act in acts {
        match session.play(act) {
            Ok(seen) if is_it(act, &seen) => return Ok(true),
            Ok(_) => {}
            Err(Mishap::Impossible(_) | Mishap::Hung) => break,
        }
    }
    Ok(false)
}
