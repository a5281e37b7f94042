//! The guest's storage trait over hdk, for the coordinator and the test probes alike.

use hdk::prelude::*;
use holons_guest::{Storage, StoredLink};
use holons_model::{
    HolonError, LinkKind, LinkWrite, LocalId, StoredAction, check_smartlink, is_action_hash,
};
use zome_records::{action_hash, id_of, stored_action};

/// The DNA has one integrity zome, with one entry type. Asking the host would cost every call
/// another instance of that zome.
const INTEGRITY_ZOME: ZomeIndex = ZomeIndex(0);
const HOLON_NODE: EntryDefIndex = EntryDefIndex(0);

/// A call's actions are held in memory and validated one by one, which takes minutes at this size.
const MAX_ACTIONS_PER_CALL: usize = 50_000;

/// The source chain and DHT of the cell that the zome runs in.
pub struct CellStorage;

/// The error of a zome function that failed with `error`: its bare message.
pub fn guest_error(error: HolonError) -> WasmError {
    wasm_error!(WasmErrorInner::Guest(error.to_string()))
}

impl Storage for CellStorage {
    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError> {
        written(create(CreateInput::new(
            EntryDefLocation::app(INTEGRITY_ZOME, HOLON_NODE),
            EntryVisibility::Public,
            app_entry(entry)?,
            ChainTopOrdering::Strict,
        )))
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError> {
        written(update(UpdateInput {
            original_action_address: action_hash(root).map_err(host_error)?,
            entry: app_entry(entry)?,
            chain_top_ordering: ChainTopOrdering::Strict,
        }))
    }

    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError> {
        written(action_hash(id).and_then(delete_entry)).map(drop)
    }

    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError> {
        let mut found = details(ids.iter(), GetOptions::local())?;
        // Peers are asked only for what this node lacks.
        let lacking = ids.iter().zip(&found).filter(|(_, it)| it.is_none());
        let fetched = details(lacking.map(|(id, _)| id), GetOptions::network())?;
        for (slot, details) in found.iter_mut().filter(|it| it.is_none()).zip(fetched) {
            *slot = details;
        }
        Ok(found.into_iter().map(live_action).collect())
    }

    fn anchor(&self, path: &str) -> Result<LocalId, HolonError> {
        zome_records::anchor(path).map_err(host_error)
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError> {
        let input = CreateLinkInput::new(
            address(link.base)?,
            address(link.target)?,
            INTEGRITY_ZOME,
            link_type(link.kind),
            LinkTag::new(link.tag),
            ChainTopOrdering::Strict,
        );
        written(HDK.with(|hdk| hdk.borrow().create_link(input)))
    }

    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError> {
        let delete = |hash| delete_link(hash, GetOptions::local());
        written(action_hash(link_id).and_then(delete)).map(drop)
    }

    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        tag_prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        let filter = LinkTypeFilter::single_type(INTEGRITY_ZOME, link_type(kind));
        let mut query = LinkQuery::new(address(&base.0)?, filter);
        if !tag_prefix.is_empty() {
            query = query.tag_prefix(LinkTag::new(tag_prefix));
        }
        // Every node holds the whole DHT, so gossip brings each link here; asking peers as well
        // would make every read wait for the slowest of them.
        let mut links = get_links(query, GetStrategy::Local).map_err(host_error)?;
        links.retain(|link| is_well_formed(kind, link));
        // One author's timestamps strictly increase, and the hash settles ties between authors.
        links.sort_unstable_by(|a, b| {
            (a.timestamp, &a.create_link_hash).cmp(&(b.timestamp, &b.create_link_hash))
        });
        let stored = |link: Link| StoredLink {
            link_id: id_of(&link.create_link_hash),
            target: id_of(&link.target),
            tag: link.tag.0,
        };
        Ok(links.into_iter().map(stored).collect())
    }

    fn max_actions_per_call(&self) -> usize {
        MAX_ACTIONS_PER_CALL
    }
}

/// Not `get`, which also returns a record that this node's validation refused.
fn details<'a>(
    ids: impl Iterator<Item = &'a LocalId>,
    options: GetOptions,
) -> Result<Vec<Option<Details>>, HolonError> {
    let input = |id| Ok(GetInput::new(action_hash(id)?.into(), options.clone()));
    let inputs: Vec<_> = ids
        .map(input)
        .collect::<ExternResult<_>>()
        .map_err(host_error)?;
    if inputs.is_empty() {
        return Ok(Vec::new());
    }
    HDK.with(|hdk| hdk.borrow().get_details(inputs))
        .map_err(host_error)
}

fn live_action(details: Option<Details>) -> Option<StoredAction> {
    let Details::Record(details) = details? else {
        return None;
    };
    let is_live =
        details.validation_status == ValidationStatus::Valid && details.deletes.is_empty();
    is_live.then(|| stored_action(&details.record))
}

/// Holochain lists a peer's link even if this node's validation refused it, and one bad tag would
/// fail every read from its base. These are the rules that need no other record.
fn is_well_formed(kind: LinkKind, link: &Link) -> bool {
    let target = link.target.get_raw_39();
    match kind {
        LinkKind::SmartLink => check_smartlink(link.base.get_raw_39(), target, &link.tag.0).is_ok(),
        _ => is_action_hash(target),
    }
}

fn link_type(kind: LinkKind) -> LinkType {
    LinkType(kind as u8)
}

fn app_entry(bytes: &[u8]) -> Result<Entry, HolonError> {
    Entry::app(UnsafeBytes::from(bytes.to_vec()).into())
        .map_err(|error| HolonError::LimitExceeded(error.to_string()))
}

fn address(bytes: &[u8]) -> Result<AnyLinkableHash, HolonError> {
    AnyLinkableHash::try_from_raw_39(bytes.to_vec())
        .map_err(|error| HolonError::InvalidParameter(error.to_string()))
}

fn written(result: ExternResult<ActionHash>) -> Result<LocalId, HolonError> {
    result.map(|hash| id_of(&hash)).map_err(host_error)
}

fn host_error(error: WasmError) -> HolonError {
    HolonError::ConductorError(match error.error {
        WasmErrorInner::Guest(text) | WasmErrorInner::Host(text) => text,
        other => format!("{other:?}"),
    })
}
