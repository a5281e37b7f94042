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
        let mut baseline = Self::now(router);
        if router.plan.undelivered || baseline.cells.is_empty() {
            baseline.moment = Timestamp::MIN;
        }
        baseline
    }

    /// For cells that hold the same.
    pub fn now(router: &Router) -> Self {
        let nodes = router.nodes();
        let cells = nodes.iter().flat_map(|it| it.conductor.running_cell_ids());
        Self {
            moment: router.now(),
            cells: cells.collect(),
        }
    }
}
