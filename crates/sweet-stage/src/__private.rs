//! What `dance-test` needs of this crate. It is no part of the public surface.

use crate::{Coordinator, Happ, StageError, ZomeCode};

/// A warning if a zome was built for another release, or an error if it cannot work at all.
/// The caller tells the user, so no stage warns of it again.
pub fn release_warning(happ: &Happ) -> Result<Option<String>, StageError> {
    crate::release::judge(happ.mismatches())
}

/// Checks that a coordinator fits the hApp, and gives its role and code.
pub fn placed(happ: &Happ, coordinator: &Coordinator) -> Result<(String, ZomeCode), StageError> {
    let Coordinator { role, code, .. } = happ.place(coordinator.clone())?;
    Ok((role.unwrap_or_default(), code))
}
