//! The actions of a [`MemoryStorage`](super::MemoryStorage), in collections that share structure.

use std::sync::Arc;

use holons_model::{
    HolonError, IntegrityError, IntegrityHost, LinkKind, LinkWrite, LocalId, StoredAction, Write,
    check_write,
};
use imbl::shared_ptr::DefaultSharedPtr;

use crate::StoredLink;
use crate::storage::id_map::{BuildIdHasher, fingerprint};

const ACTION_PREFIX: [u8; 3] = [0x84, 0x29, 0x24];
const ENTRY_PREFIX: [u8; 3] = [0x84, 0x21, 0x24];
const ID_LENGTH: usize = 39;
/// Where an action's id holds its position in the chain.
const POSITION: std::ops::Range<usize> = 11..19;

#[derive(Clone, Default)]
pub(super) struct Chain {
    actions: imbl::Vector<Action>,
    /// Live links by the fingerprint of their base, oldest first.
    links: imbl::GenericHashMap<u64, imbl::Vector<Arc<Link>>, BuildIdHasher, DefaultSharedPtr>,
    deleted_nodes: imbl::OrdSet<LocalId>,
}

#[derive(Clone)]
enum Action {
    Node(Arc<StoredAction>),
    Link(Arc<Link>),
    Deletion,
}

struct Link {
    position: usize,
    kind: LinkKind,
    base: Vec<u8>,
    target: Vec<u8>,
    tag: Vec<u8>,
}

impl Chain {
    pub fn len(&self) -> usize {
        self.actions.len()
    }

    /// Adds an action, if Integrity accepts it.
    pub fn append(&mut self, write: Write<'_>) -> Result<LocalId, HolonError> {
        check_write(write, self).map_err(|Refused(reason)| HolonError::ConductorError(reason))?;
        let node = |root: Option<&LocalId>, entry: &[u8]| {
            Action::Node(Arc::new(StoredAction::Node {
                root: root.cloned(),
                entry: entry.to_vec(),
            }))
        };
        let action = match write {
            Write::Create(entry) => node(None, entry),
            Write::Update(entry, root) => node(Some(root), entry),
            Write::Delete(id) => {
                self.deleted_nodes.insert(id.clone());
                Action::Deletion
            }
            Write::CreateLink(link) => Action::Link(self.add_link(link)),
            Write::DeleteLink(id) => {
                self.remove_link(id);
                Action::Deletion
            }
        };
        self.actions.push_back(action);
        Ok(id_at(self.len() - 1))
    }

    pub fn live_action(&self, id: &LocalId) -> Option<StoredAction> {
        self.find(id)
            .filter(|_| !self.deleted_nodes.contains(id))
            .map(Action::to_stored)
    }

    pub fn links(&self, kind: LinkKind, base: &LocalId, tag_prefix: &[u8]) -> Vec<StoredLink> {
        let mut found = Vec::new();
        let chunks = self
            .links
            .get(&fingerprint(&base.0))
            .into_iter()
            .flat_map(|at| at.leaves());
        for chunk in chunks {
            for link in chunk {
                if link.tag.starts_with(tag_prefix) && link.kind == kind && link.base == base.0 {
                    found.push(StoredLink {
                        link_id: id_at(link.position),
                        target: LocalId(link.target.clone()),
                        tag: link.tag.clone(),
                    });
                }
            }
        }
        found
    }

    fn add_link(&mut self, link: LinkWrite<'_>) -> Arc<Link> {
        let link = Arc::new(Link {
            position: self.len(),
            kind: link.kind,
            base: link.base.to_vec(),
            target: link.target.to_vec(),
            tag: link.tag.to_vec(),
        });
        let base = fingerprint(&link.base);
        match self.links.get_mut(&base) {
            Some(at_base) => at_base.push_back(Arc::clone(&link)),
            None => drop(
                self.links
                    .insert(base, imbl::Vector::unit(Arc::clone(&link))),
            ),
        }
        link
    }

    fn remove_link(&mut self, id: &LocalId) {
        if let Some(Action::Link(link)) = self.find(id).cloned()
            && let Some(at_base) = self.links.get_mut(&fingerprint(&link.base))
            && let Ok(index) = at_base.binary_search_by_key(&link.position, |live| live.position)
        {
            at_base.remove(index);
        }
    }

    fn find(&self, id: &LocalId) -> Option<&Action> {
        let position = u64::from_le_bytes(id.0.get(POSITION)?.try_into().ok()?);
        let position = usize::try_from(position).ok()?;
        self.actions
            .get(position)
            .filter(|_| id_at(position) == *id)
    }
}

impl Action {
    fn to_stored(&self) -> StoredAction {
        match self {
            Self::Node(node) => StoredAction::clone(node),
            Self::Link(link) => StoredAction::Link {
                kind: link.kind,
                base: LocalId(link.base.clone()),
            },
            Self::Deletion => StoredAction::Other,
        }
    }
}

/// An id that tells its position, but sorts as haphazardly as a real hash.
fn id_at(position: usize) -> LocalId {
    let position = position as u64;
    let spread = (position + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let spread = (spread ^ (spread >> 31)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mut id = [0; ID_LENGTH];
    id[..3].copy_from_slice(&ACTION_PREFIX);
    id[3..POSITION.start].copy_from_slice(&(spread ^ (spread >> 29)).to_le_bytes());
    id[POSITION].copy_from_slice(&position.to_le_bytes());
    LocalId(id.to_vec())
}

pub(super) fn anchor(path: &str) -> LocalId {
    let hash = blake2b_simd::blake2b(path.as_bytes());
    LocalId(
        [
            &ENTRY_PREFIX,
            &hash.as_bytes()[..ID_LENGTH - ENTRY_PREFIX.len()],
        ]
        .concat(),
    )
}

/// Why the chain does not take an action.
pub(super) struct Refused(String);

impl From<IntegrityError> for Refused {
    fn from(refusal: IntegrityError) -> Self {
        Self(format!("Validation failed while committing: {refusal}"))
    }
}

impl IntegrityHost for Chain {
    type Error = Refused;

    fn action(&self, id: &LocalId) -> Result<StoredAction, Refused> {
        let missing = || Refused(format!("the write depends on {id}, which does not exist"));
        self.find(id).map(Action::to_stored).ok_or_else(missing)
    }

    fn anchor(&self, path: &str) -> Result<LocalId, Refused> {
        Ok(anchor(path))
    }
}
