//! A moment at which some cells held the same, so that nothing older need be compared.

use std::collections::HashSet;

use holochain::prelude::{CellId, Timestamp};

use crate::internals::routing::Router;

pub(super) struct Baseline {
    pub moment: Timestamp,
    pub cells: HashSet<CellId>,
}

impl Baseline {
    pub fn of(router: &Router) -> Self {
        let nodes = router.nodes();
        let cells = nodes.iter().flat_map(|it| it.conductor.running_cell_ids());
        let cells: HashSet<_> = cells.collect();
        let moment = match router.plan.undelivered || cells.is_empty() {
            true => Timestamp::MIN,
            false => router.now(),
        };
        Self { moment, cells }
    }
}
