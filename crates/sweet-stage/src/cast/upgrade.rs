//! An agent's upgrade to another build of its hApp.

use std::collections::BTreeSet;

use super::agent::Agent;
use crate::error::{Result, StageError};
use crate::happ::Happ;

impl Agent {
    /// Swaps in the coordinators of `happ` with Holochain's `update_coordinators`, in each of the
    /// agent's cells, until the lease ends. Its data stays, and `init` does not run again.
    ///
    /// It is refused unless `happ` has the same roles, each with the same DNA hash.
    pub fn upgrade(&self, happ: &Happ) -> Result<()> {
        let installed = &self.cast.0.plan.happ;
        for role in BTreeSet::from_iter(installed.roles().into_iter().chain(happ.roles())) {
            let [old, new] = [installed.dna(role)?, happ.dna(role)?].map(|it| &it.hash);
            if old != new {
                return Err(StageError::Invalid(format!(
                    "an upgrade keeps the DNA hash, and that of {role:?} would go from {old} to {new}"
                )));
            }
        }
        let (agent, happ) = (self.index, happ.clone());
        (self.cast).block_on(move |group| async move { group.upgrade(agent, &happ).await })
    }
}
