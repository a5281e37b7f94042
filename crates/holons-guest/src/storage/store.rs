//! [`HolonStore`], and its operations on nodes.

use std::cell::RefCell;
use std::rc::Rc;

use holons_model::{
    HolonError, HolonNode, LinkKind, LinkWrite, LocalId, PropertyMap, SavedHolon, StoredAction,
    decode, is_action_hash,
};

use super::call_cache::{Deleted, History, KnownLinks};
use super::id_map::{IdMap, IdSet};
use super::{Storage, StoredLink};

/// A node, its place in the index of lineages or versions, and its place in the index of keys.
const ACTIONS_PER_HOLON: usize = 3;

/// Holons, their links and their indexes, over a [`Storage`].
///
/// Make one for each zome call: it remembers what it has read. Every read hides deleted lineages,
/// and every write is first checked against the Integrity rules.
pub struct HolonStore<'a> {
    pub(super) storage: &'a dyn Storage,
    nodes: RefCell<IdMap<LocalId, Option<SavedHolon>>>,
    /// Versions written in this call, which no earlier link can touch.
    pub(super) fresh: RefCell<IdSet<LocalId>>,
    pub(super) deleted: RefCell<Deleted>,
    pub(super) histories: RefCell<IdMap<LocalId, Rc<History>>>,
    pub(super) known_links: RefCell<KnownLinks>,
}

impl<'a> HolonStore<'a> {
    /// A store for one zome call.
    pub fn new(storage: &'a dyn Storage) -> Self {
        Self {
            storage,
            nodes: RefCell::default(),
            fresh: RefCell::default(),
            deleted: RefCell::default(),
            histories: RefCell::default(),
            known_links: RefCell::default(),
        }
    }

    /// Whether one call can write this many holons and SmartLinks, counting both directions.
    pub fn check_capacity(&self, holons: usize, smartlinks: usize) -> Result<(), HolonError> {
        let actions = holons
            .saturating_mul(ACTIONS_PER_HOLON)
            .saturating_add(smartlinks);
        let limit = self.storage.max_actions_per_call();
        if actions <= limit {
            return Ok(());
        }
        Err(HolonError::LimitExceeded(format!(
            "{holons} holons with {smartlinks} links take {actions} actions, and one zome call \
             writes at most {limit}; save them in several parts"
        )))
    }

    /// Starts a lineage.
    pub fn publish_root(&self, property_map: PropertyMap) -> Result<SavedHolon, HolonError> {
        let node = HolonNode { property_map };
        let saved_id = self.storage.create_node(&node.to_entry()?)?;
        self.add_to_index(LinkKind::AllHolonNodes, &saved_id, &[])?;
        self.published(SavedHolon {
            saved_id,
            original_id: None,
            property_map: node.property_map,
        })
    }

    /// Adds a version that follows `predecessors`, which must be of one surviving lineage.
    pub fn publish_version(
        &self,
        property_map: PropertyMap,
        predecessors: &[LocalId],
    ) -> Result<SavedHolon, HolonError> {
        let node = HolonNode { property_map };
        let entry = node.to_entry()?;
        let root = self.common_root(predecessors)?;
        let saved_id = self.storage.update_node(&root, &entry)?;
        self.index_version(&saved_id, &root, predecessors)?;
        self.published(SavedHolon {
            saved_id,
            original_id: Some(root),
            property_map: node.property_map,
        })
    }

    /// One version, unless it is missing or its lineage is deleted.
    pub fn get(&self, id: &LocalId) -> Result<Option<SavedHolon>, HolonError> {
        Ok(self.get_many(std::slice::from_ref(id))?.pop().flatten())
    }

    /// What [`get`](Self::get) gives for each id, from one read.
    pub fn get_many(&self, ids: &[LocalId]) -> Result<Vec<Option<SavedHolon>>, HolonError> {
        self.fetch_unread(ids)?;
        let nodes = self.nodes.borrow();
        let surviving = |id| match nodes.get(id) {
            Some(Some(holon)) if !self.is_lineage_deleted(holon.lineage_id())? => {
                Ok(Some(holon.clone()))
            }
            _ => Ok(None),
        };
        ids.iter().map(surviving).collect()
    }

    /// The space holon, if the space has one. Of several, the newest counts.
    pub fn space_id(&self) -> Result<Option<LocalId>, HolonError> {
        let anchors = self.read_index(LinkKind::LocalHolonSpace, &[])?;
        Ok(anchors.into_iter().next_back().map(|link| link.target))
    }

    /// Saves the space holon.
    pub fn create_space(&self, property_map: PropertyMap) -> Result<SavedHolon, HolonError> {
        let space = self.publish_root(property_map)?;
        self.add_to_index(LinkKind::LocalHolonSpace, &space.saved_id, &[])?;
        Ok(space)
    }

    fn published(&self, holon: SavedHolon) -> Result<SavedHolon, HolonError> {
        self.index_key(&holon)?;
        self.fresh.borrow_mut().insert(holon.saved_id.clone());
        self.nodes
            .borrow_mut()
            .insert(holon.saved_id.clone(), Some(holon.clone()));
        Ok(holon)
    }

    fn common_root(&self, predecessors: &[LocalId]) -> Result<LocalId, HolonError> {
        let mut root: Option<LocalId> = None;
        for (id, holon) in predecessors.iter().zip(self.get_many(predecessors)?) {
            let holon = holon.ok_or_else(|| {
                HolonError::HolonNotFound(format!(
                    "predecessor {id} is not persisted, or was deleted"
                ))
            })?;
            if root.get_or_insert_with(|| holon.lineage_id().clone()) != holon.lineage_id() {
                return Err(HolonError::InvalidParameter(
                    "the predecessors have different lineage roots".into(),
                ));
            }
        }
        root.ok_or_else(|| {
            HolonError::InvalidParameter("a version needs at least one predecessor".into())
        })
    }

    fn fetch_unread(&self, ids: &[LocalId]) -> Result<(), HolonError> {
        let mut nodes = self.nodes.borrow_mut();
        let mut unread = Vec::new();
        let mut listed = IdSet::default();
        for id in ids {
            check_id(id)?;
            if !nodes.contains_key(id) && listed.insert(id) {
                unread.push(id.clone());
            }
        }
        if unread.is_empty() {
            return Ok(());
        }
        let actions = self.storage.get_actions(&unread)?;
        for (id, action) in unread.into_iter().zip(actions) {
            let holon = action.map(|action| holon_in(&id, action)).transpose()?;
            nodes.insert(id, holon);
        }
        Ok(())
    }

    pub(super) fn add_to_index(
        &self,
        kind: LinkKind,
        target: &LocalId,
        tag: &[u8],
    ) -> Result<(), HolonError> {
        let base = self.index_base(kind)?;
        let link = LinkWrite {
            kind,
            base: &base.0,
            target: &target.0,
            tag,
        };
        self.storage.create_link(link).map(drop)
    }

    pub(super) fn read_index(
        &self,
        kind: LinkKind,
        tag_prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        self.storage
            .get_links(kind, &self.index_base(kind)?, tag_prefix)
    }

    fn index_base(&self, kind: LinkKind) -> Result<LocalId, HolonError> {
        let no_anchor = || HolonError::InvalidParameter(format!("{kind} links have no one anchor"));
        self.storage.anchor(kind.anchor().ok_or_else(no_anchor)?)
    }
}

pub(crate) fn not_found(id: &LocalId) -> HolonError {
    HolonError::HolonNotFound(format!("no saved holon has the id {id}"))
}

pub(super) fn check_id(id: &LocalId) -> Result<(), HolonError> {
    if is_action_hash(&id.0) {
        return Ok(());
    }
    Err(HolonError::InvalidParameter(format!(
        "Invalid ActionHash: these {} bytes are not an id",
        id.0.len()
    )))
}

fn holon_in(id: &LocalId, action: StoredAction) -> Result<SavedHolon, HolonError> {
    let StoredAction::Node { root, entry } = action else {
        return Err(HolonError::InvalidParameter(format!(
            "Unsupported action kind: {id} did not write a holon"
        )));
    };
    Ok(SavedHolon {
        saved_id: id.clone(),
        original_id: root,
        property_map: decode::<HolonNode>(&entry)?.property_map,
    })
}
