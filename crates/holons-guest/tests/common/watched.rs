//! A storage that records what is read, and can be made small or unreliable.

use std::cell::{Cell, RefCell};

use holons_guest::{MemoryStorage, Storage, StoredLink};
use holons_model::{HolonError, LinkKind, LinkWrite, LocalId, StoredAction};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Read {
    Node(LocalId),
    Links(LinkKind, LocalId, Vec<u8>),
}

pub struct Watched<'a> {
    pub inner: &'a MemoryStorage,
    pub reads: RefCell<Vec<Read>>,
    pub links_found: Cell<usize>,
    /// How many more reads and writes succeed.
    pub calls_left: Cell<usize>,
    pub capacity: usize,
}

impl<'a> Watched<'a> {
    pub fn new(inner: &'a MemoryStorage) -> Self {
        Self {
            inner,
            reads: RefCell::default(),
            links_found: Cell::new(0),
            calls_left: Cell::new(usize::MAX),
            capacity: inner.max_actions_per_call(),
        }
    }

    fn working(&self) -> Result<&MemoryStorage, HolonError> {
        let left = self.calls_left.get().checked_sub(1);
        self.calls_left
            .set(left.ok_or(HolonError::ConductorError("disk full".into()))?);
        Ok(self.inner)
    }
}

impl Storage for Watched<'_> {
    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.working()?.create_node(entry)
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.working()?.update_node(root, entry)
    }

    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError> {
        self.working()?.delete_node(id)
    }

    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError> {
        self.reads
            .borrow_mut()
            .extend(ids.iter().cloned().map(Read::Node));
        self.working()?.get_actions(ids)
    }

    fn anchor(&self, path: &str) -> Result<LocalId, HolonError> {
        self.inner.anchor(path)
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError> {
        self.working()?.create_link(link)
    }

    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError> {
        self.working()?.delete_link(link_id)
    }

    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        self.reads
            .borrow_mut()
            .push(Read::Links(kind, base.clone(), prefix.to_vec()));
        let found = self.working()?.get_links(kind, base, prefix)?;
        self.links_found.update(|count| count + found.len());
        Ok(found)
    }

    fn max_actions_per_call(&self) -> usize {
        self.capacity
    }
}
