//! Lets the reader of descriptors read the model.

use std::collections::HashSet;
use std::rc::Rc;

use holons_core::{Descriptors, HolonGraph};
use holons_model::{BaseValue, HolonError, HolonReferenceWire, TemporaryId, TxId};

use super::{Model, Node};

impl HolonGraph for Model {
    type Holon = Node;

    fn property(&self, holon: Node, name: &str) -> Result<Option<BaseValue>, HolonError> {
        Ok(self.properties(holon).get(name).cloned())
    }

    fn related(&self, holon: Node, name: &str) -> Result<Rc<[Node]>, HolonError> {
        let mut seen = HashSet::new();
        Ok(self
            .targets(holon, name)
            .filter(|it| seen.insert(*it))
            .collect())
    }

    fn referrers(&self, holon: Node, _: &str, inverse: &str) -> Result<Vec<Node>, HolonError> {
        Ok(self.members(holon, inverse))
    }

    fn identity(&self, holon: Node) -> String {
        self.key(holon).unwrap_or_default().to_owned()
    }

    fn reference(&self, holon: Node) -> HolonReferenceWire {
        HolonReferenceWire::Transient {
            tx_id: TxId(0),
            id: TemporaryId(HolonGraph::identity(self, holon)),
        }
    }
}

impl Model {
    /// The runtime's reader of descriptors, over this model.
    pub fn reader(&self) -> Descriptors<'_, Self> {
        Descriptors::new(self)
    }

    /// The fewest and the most members of a relationship or an inverse, unless it is malformed.
    pub fn cardinality(&self, relationship: Node) -> Option<(i64, Option<i64>)> {
        self.reader().cardinality(relationship).ok()
    }
}
