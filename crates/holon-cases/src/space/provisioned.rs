//! What provisioning left in a space.

use std::collections::HashMap;
use std::sync::OnceLock;

use holons_model::LocalId;
use serde::{Deserialize, Serialize};

/// What one load of provisioning saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoadFigures {
    /// Holons.
    pub holons: i64,
    /// Forward links.
    pub links: i64,
}

/// What provisioning left, kept with the template.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Provisioned {
    /// The space holon, then every record in order.
    pub(crate) ids: Vec<LocalId>,
    pub(crate) loads: Vec<LoadFigures>,
    #[serde(skip)]
    pub(super) positions: OnceLock<HashMap<LocalId, usize>>,
}

impl Provisioned {
    pub(crate) fn position(&self, id: &LocalId) -> Option<usize> {
        let index = || self.ids.iter().cloned().zip(0..).collect();
        self.positions.get_or_init(index).get(id).copied()
    }
}
