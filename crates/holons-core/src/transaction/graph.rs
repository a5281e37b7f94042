//! A transaction as a graph, for reading a type that is not saved yet.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use holons_model::{BaseValue, HolonError, HolonReferenceWire, RelationshipName};

use super::TransactionContext;
use crate::HolonGraph;
use crate::pool::Phase;
use crate::reference::Place;

pub(super) struct TransactionGraph<'a> {
    context: &'a Arc<TransactionContext>,
    /// A handle is an index into this list.
    holons: RefCell<Vec<HolonReferenceWire>>,
    handles: RefCell<HashMap<HolonReferenceWire, usize>>,
}

impl<'a> TransactionGraph<'a> {
    pub fn new(context: &'a Arc<TransactionContext>) -> Self {
        Self {
            context,
            holons: RefCell::default(),
            handles: RefCell::default(),
        }
    }

    pub fn handle(&self, holon: HolonReferenceWire) -> usize {
        // A staged stand-in comes before the saved holon, and shows the links that it will have.
        let holon = self.aliases(&holon).into_iter().next().unwrap_or(holon);
        let mut handles = self.handles.borrow_mut();
        *handles.entry(holon).or_insert_with_key(|holon| {
            let mut holons = self.holons.borrow_mut();
            holons.push(holon.clone());
            holons.len() - 1
        })
    }

    fn aliases(&self, holon: &HolonReferenceWire) -> Vec<HolonReferenceWire> {
        let mut state = self.context.state.lock();
        state.aliases(self.context.tx_id, holon)
    }

    /// One handle for each holon that is not deleted. The saved ones are fetched in one go.
    fn handles(&self, mut holons: Vec<HolonReferenceWire>) -> Result<Vec<usize>, HolonError> {
        let context = self.context;
        context.prefetch(&context.attach_all(holons.clone()))?;
        let saved = holons.iter().filter_map(|holon| match holon {
            HolonReferenceWire::Smart(id) => Some(id.clone()),
            _ => None,
        });
        let live = context.live_keys(&saved.collect::<Vec<_>>())?;
        let live: HashSet<_> = live.into_iter().map(|(id, _)| id).collect();
        holons.retain(|it| !matches!(it, HolonReferenceWire::Smart(id) if !live.contains(id)));
        let mut seen = HashSet::new();
        let handles = holons.into_iter().map(|holon| self.handle(holon));
        Ok(handles.filter(|handle| seen.insert(*handle)).collect())
    }
}

impl HolonGraph for TransactionGraph<'_> {
    type Holon = usize;

    fn property(&self, holon: usize, name: &str) -> Result<Option<BaseValue>, HolonError> {
        let holon = self.reference(holon);
        (self.context).read_properties((&holon).into(), |it| it.get(name).cloned())
    }

    fn related(&self, holon: usize, name: &str) -> Result<Rc<[usize]>, HolonError> {
        let (holon, name) = (self.reference(holon), RelationshipName(name.into()));
        let members = self.context.members_at((&holon).into(), &name)?;
        Ok(self.handles(members)?.into())
    }

    fn referrers(&self, holon: usize, name: &str, inverse: &str) -> Result<Vec<usize>, HolonError> {
        let (tx_id, inverse) = (self.context.tx_id, RelationshipName(inverse.into()));
        let mut referrers = Vec::new();
        for alias in self.aliases(&self.reference(holon)) {
            match Place::from(&alias) {
                place @ Place::Saved(_) => {
                    referrers.extend(self.context.members_at(place, &inverse)?);
                }
                Place::Pooled(Phase::Staged, id) => {
                    let staged = self.context.state.lock().nursery.referrers(tx_id, id);
                    let staged = staged.into_iter().filter(|(_, it)| it.as_str() == name);
                    referrers.extend(staged.map(|(id, _)| Phase::Staged.wire(tx_id, id)));
                }
                // Nothing that can be saved refers to a transient holon.
                Place::Pooled(Phase::Transient, _) => {}
            }
        }
        self.handles(referrers)
    }

    fn identity(&self, holon: usize) -> String {
        let holon = self.reference(holon);
        match (self.context.key_at((&holon).into()), Place::from(&holon)) {
            (Ok(Some(key)), _) => key.0,
            (_, Place::Pooled(_, id)) => id.to_string(),
            (_, Place::Saved(id)) => id.to_string(),
        }
    }

    fn reference(&self, holon: usize) -> HolonReferenceWire {
        self.holons.borrow()[holon].clone()
    }
}
