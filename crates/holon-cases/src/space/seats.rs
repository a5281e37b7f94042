//! One client for each agent of a network.

use std::collections::HashMap;
use std::sync::Arc;

use holons_client::Runtime;
use holons_core::TransactionContext;

use super::{Space, TransportWrapper, Venue};

/// An agent's client, and its way to the space.
pub(super) struct Seat {
    pub(super) runtime: Runtime,
    pub(super) context: Arc<TransactionContext>,
    pub(super) space: Arc<dyn Space>,
}

/// Who acts, and the clients of those who have acted before.
pub(super) struct Seats {
    pub(super) acting: Option<String>,
    pub(super) parked: HashMap<String, Seat>,
    pub(super) transport_wrappers: Vec<TransportWrapper>,
}

impl Seats {
    pub(super) fn new(venue: &Venue) -> Self {
        Self {
            acting: venue.agents.iter().flatten().next().cloned(),
            parked: HashMap::new(),
            transport_wrappers: venue.transport_wrappers.clone(),
        }
    }
}
