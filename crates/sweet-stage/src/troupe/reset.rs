//! Returns a running conductor to the state in which it was first leased.

use holochain_conductor_api::state::ConductorState;

use super::Troupe;
use crate::conductor::Journal;
use crate::error::{During, Result, StageError};

/// Code is stored by its hash, so what a lease compiled may stay for the next to reuse.
const CODE_TABLES: [&str; 2] = ["Wasm", "CompiledWasm"];

pub(crate) struct Reset {
    dhts: Vec<Journal>,
    definitions: Journal,
    state: ConductorState,
}

impl Reset {
    /// Marks the present state of a troupe of one conductor.
    pub async fn mark(troupe: &Troupe) -> Result<Self> {
        let node = troupe.node(0);
        let mut dhts = Vec::new();
        for dna in node.dnas() {
            dhts.push(Journal::begin(node.database(&dna), &[]).await?);
        }
        let definitions = Journal::begin(node.definitions.clone(), &CODE_TABLES).await?;
        let state = node.conductor.get_state_from_handle().await;
        node.note_idle().await;
        Ok(Self {
            dhts,
            definitions,
            state: state.during("read the conductor's state")?,
        })
    }

    /// Undoes all that happened since the mark. After an error the troupe must not be used.
    pub async fn apply(&self, troupe: &Troupe) -> Result<()> {
        const ACTION: &str = "reset the conductor";
        let doubt = |reason: &str| Err(StageError::conductor(ACTION, reason));
        let node = troupe.node(0);
        let conductor = &node.conductor;
        conductor.check_running().during(ACTION)?;
        // Before and after settling: a running function is briefly off the schedule.
        let is_scheduled = || troupe.has_scheduled_functions();
        if is_scheduled().await? || !node.settles().await || is_scheduled().await? {
            return doubt("something may still write to it");
        }
        if conductor.get_state_from_handle().await.during(ACTION)? != self.state {
            return doubt("its apps, cells or interfaces have changed");
        }
        for journal in &self.dhts {
            journal.undo().await?;
        }
        if self.definitions.undo().await? {
            for app in &troupe.plan.agents {
                let reloaded = conductor.load_wasms_into_ribosome_for_installed_app(app);
                reloaded.await.during(ACTION)?;
            }
        }
        Ok(())
    }
}
