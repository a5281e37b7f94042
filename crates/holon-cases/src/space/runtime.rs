//! A holon runtime on a provisioned space of its own.

use std::sync::Arc;

use dance_report::Lane;
use holons_client::{DanceTransport, MapCommand, Runtime, SpaceCommand};
use holons_core::TransactionContext;
use holons_model::{HolonError, LocalId, decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::backend::SpaceTransport;
use super::clients::AgentClients;
use super::provision::{ask_space_id, new_runtime};
use super::{BootstrapError, LoadFigures, Prepared, Provisioned, Space, SpaceConfig, memory};

/// A client runtime, with one transaction open, on a space that nothing else sees. Dropping it
/// gives the space back. Its methods block.
pub struct TestRuntime {
    pub(super) runtime: Runtime,
    pub(super) context: Arc<TransactionContext>,
    space_id: LocalId,
    calls_at_start: u64,
    pub(super) clients: AgentClients,
    pub(crate) space: Arc<dyn Space>,
    pub(crate) provisioned: Arc<Provisioned>,
    pub(crate) prepared: Arc<Prepared>,
}

impl SpaceConfig {
    /// Restores a space, and opens a transaction on it.
    pub(crate) fn open(&self) -> Result<TestRuntime, BootstrapError> {
        dance_engine::log::install();
        let prepared = self.prepare()?;
        let (space, provisioned) = match self.lane.clone()? {
            #[cfg(feature = "conductor")]
            Lane::Conductor => super::conductor::restore(self, &prepared)?,
            #[cfg(not(feature = "conductor"))]
            Lane::Conductor => {
                return Err(BootstrapError::Impossible(
                    "this build has no conductor".to_owned(),
                ));
            }
            Lane::Memory => memory::restore(self, &prepared)?,
        };
        let bare: Arc<dyn DanceTransport> = Arc::new(SpaceTransport(space.clone()));
        let space_id = ask_space_id(bare.clone())?;
        if provisioned.ids.first() != Some(&space_id) {
            space.discard();
            return Err(BootstrapError::WrongSpace);
        }
        let transport = self
            .transport_wrappers
            .iter()
            .fold(bare, |inner, wrap| wrap(inner));
        let runtime = new_runtime(transport, Some(space_id.clone()));
        Ok(TestRuntime {
            context: begin(&runtime)?,
            calls_at_start: space.calls(),
            clients: AgentClients::new(self),
            runtime,
            space_id,
            space,
            provisioned,
            prepared,
        })
    }
}

pub(super) fn begin(runtime: &Runtime) -> Result<Arc<TransactionContext>, HolonError> {
    let tx_id = runtime
        .execute_command(MapCommand::Space(SpaceCommand::BeginTransaction))?
        .into_tx_id()?;
    runtime.session().transaction(tx_id)
}

impl TestRuntime {
    /// What executes commands.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The active transaction.
    pub fn context(&self) -> &Arc<TransactionContext> {
        &self.context
    }

    /// Opens a transaction and makes it the active one.
    pub fn begin_transaction(&mut self) -> Result<&Arc<TransactionContext>, HolonError> {
        self.context = begin(&self.runtime)?;
        Ok(&self.context)
    }

    /// The active transaction if it is open, or else a new one to read through.
    pub fn reader(&self) -> Arc<TransactionContext> {
        if self.context.is_open() {
            return self.context.clone();
        }
        self.context.space_manager().open_transaction()
    }

    /// The space holon.
    pub fn space_id(&self) -> &LocalId {
        &self.space_id
    }

    /// What provisioning saved: Core first, then each package.
    pub fn provisioned(&self) -> &[LoadFigures] {
        &self.provisioned.loads
    }

    /// Calls a zome function directly, and drops the client's caches, which it may outdate.
    pub fn call_zome<O: DeserializeOwned>(
        &self,
        zome: &str,
        function: &str,
        input: impl Serialize,
    ) -> Result<O, HolonError> {
        self.context.space_manager().clear_caches();
        decode(&self.space.call(zome, function, encode(&input)?)?)
    }

    /// How many zome calls this runtime has made.
    pub fn zome_calls(&self) -> u64 {
        self.space.calls() - self.calls_at_start
    }

    /// How many actions have been written since the space was restored.
    pub fn actions_written(&self) -> Result<u64, HolonError> {
        self.space.actions_written()
    }

    /// The conductors and their agents, unless this is the memory lane.
    #[cfg(feature = "conductor")]
    pub fn conductor(&self) -> Option<&sweet_stage::Cast> {
        self.space.cast()
    }
}
