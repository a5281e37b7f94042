//! One client for each agent of a network.

use std::collections::HashMap;
use std::sync::Arc;

use holons_client::Runtime;
use holons_core::TransactionContext;

use super::{Space, SpaceConfig, TransportWrapper};

/// An agent's client, and its way to the space.
pub(super) struct AgentClient {
    pub(super) runtime: Runtime,
    pub(super) context: Arc<TransactionContext>,
    pub(super) space: Arc<dyn Space>,
}

/// Who acts, and the clients of those who have acted before.
pub(super) struct AgentClients {
    pub(super) acting_agent: Option<String>,
    pub(super) parked: HashMap<String, AgentClient>,
    pub(super) transport_wrappers: Vec<TransportWrapper>,
}

impl AgentClients {
    pub(super) fn new(config: &SpaceConfig) -> Self {
        Self {
            acting_agent: config.agents.iter().flatten().next().cloned(),
            parked: HashMap::new(),
            transport_wrappers: config.transport_wrappers.clone(),
        }
    }
}
