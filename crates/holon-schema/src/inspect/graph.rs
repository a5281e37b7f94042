//! Lets the runtime's own reader of descriptors read the model.
//!
//! That reader answers only for whole types. To ask it about one property, value type or
//! relationship, the graph makes up a holder that has nothing else.

use std::cell::RefCell;
use std::rc::Rc;

use holon_cases::model::{Model, Node};
use holons_core::HolonGraph;
use holons_model::{BaseValue, HolonError, HolonReferenceWire, TemporaryId, ToBaseValue, TxId};

pub(super) struct Graph<'m> {
    model: &'m Model,
    holders: RefCell<Vec<Holder>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holon {
    Real(Node),
    Holder(usize),
}

#[derive(Clone, Copy)]
struct Holder {
    relationship: &'static str,
    member: Holon,
}

impl<'m> Graph<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let holders = RefCell::default();
        Self { model, holders }
    }

    /// A new holon whose only link is to `member`.
    pub(super) fn holder(&self, relationship: &'static str, member: Holon) -> Holon {
        let mut holders = self.holders.borrow_mut();
        holders.push(Holder {
            relationship,
            member,
        });
        Holon::Holder(holders.len() - 1)
    }
}

impl HolonGraph for Graph<'_> {
    type Holon = Holon;

    fn property(&self, holon: Holon, name: &str) -> Result<Option<BaseValue>, HolonError> {
        Ok(match holon {
            Holon::Real(node) => self.model.properties(node).get(name).cloned(),
            Holon::Holder(_) => (name == "TypeName").then(|| "".to_base_value()),
        })
    }

    fn related(&self, holon: Holon, name: &str) -> Result<Rc<[Holon]>, HolonError> {
        Ok(match holon {
            Holon::Real(node) => self.model.targets(node, name).map(Holon::Real).collect(),
            Holon::Holder(index) => {
                let holder = self.holders.borrow()[index];
                let member = (holder.relationship == name).then_some(holder.member);
                member.into_iter().collect()
            }
        })
    }

    fn referrers(&self, holon: Holon, _: &str, inverse: &str) -> Result<Vec<Holon>, HolonError> {
        let nodes = match holon {
            Holon::Real(node) => self.model.members(node, inverse),
            Holon::Holder(_) => Vec::new(),
        };
        Ok(nodes.into_iter().map(Holon::Real).collect())
    }

    fn identity(&self, holon: Holon) -> String {
        match holon {
            Holon::Real(node) => self.model.key(node).unwrap_or_default().to_owned(),
            Holon::Holder(index) => self.identity(self.holders.borrow()[index].member),
        }
    }

    fn reference(&self, holon: Holon) -> HolonReferenceWire {
        HolonReferenceWire::Transient {
            tx_id: TxId(0),
            id: TemporaryId(self.identity(holon)),
        }
    }
}
