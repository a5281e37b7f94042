//! Lets the runtime's reader of descriptors read the parsed files, so that both understand them alike.

use std::collections::HashSet;
use std::rc::Rc;

use holons_core::{Constraint, Descriptors, HolonGraph};
use holons_model::{BaseValue, HolonError, HolonReferenceWire, TemporaryId, TxId};

use super::schema::{Part, Schema};

impl HolonGraph for Schema<'_> {
    type Holon = usize;

    fn property(&self, holon: usize, name: &str) -> Result<Option<BaseValue>, HolonError> {
        Ok(self.part(holon).value(name).cloned())
    }

    fn related(&self, holon: usize, name: &str) -> Result<Rc<[usize]>, HolonError> {
        let mut seen = HashSet::new();
        let ids = self.part(holon).targets(name).map(|it| it.id);
        Ok(ids.filter(|it| seen.insert(*it)).collect())
    }

    fn referrers(&self, holon: usize, name: &str, _: &str) -> Result<Vec<usize>, HolonError> {
        Ok(self.part(holon).referrers(name).map(|it| it.id).collect())
    }

    fn identity(&self, holon: usize) -> String {
        self.part(holon).key().to_owned()
    }

    fn reference(&self, holon: usize) -> HolonReferenceWire {
        HolonReferenceWire::Transient {
            tx_id: TxId(0),
            id: TemporaryId(self.identity(holon)),
        }
    }
}

impl<'s> Part<'s> {
    pub fn reader(self) -> Descriptors<'s, Schema<'s>> {
        Descriptors::new(self.schema)
    }

    /// What it asks, if it is a constraint of a kind that we know.
    pub fn constraint(self) -> Option<Constraint> {
        self.reader().constraint(self.id).ok().flatten()
    }

    /// Whether it is one of the constraints and key rules that Core files under `Rule`.
    pub fn is_rule(self) -> bool {
        self.reader().is_rule(self.id) == Ok(true)
    }
}
