//! `HolonStore` and `MemoryStorage`: what needs no conductor.

mod calls;
mod costs;
mod lineages;
mod links;
#[path = "../common/watched.rs"]
mod watched;

use holons_guest::{HolonStore, MemoryStorage};
use holons_model::{
    LocalId, PropertyMap, SmartLink, ToBaseValue, ToPropertyName, ToRelationshipName,
};

fn keyed(key: &str) -> PropertyMap {
    [("Key".to_property_name(), key.to_base_value())].into()
}

fn root(storage: &MemoryStorage, key: &str) -> LocalId {
    HolonStore::new(storage)
        .publish_root(keyed(key))
        .unwrap()
        .saved_id
}

fn version(storage: &MemoryStorage, key: &str, predecessor: &LocalId) -> LocalId {
    let predecessors = [predecessor.clone()];
    HolonStore::new(storage)
        .publish_version(keyed(key), &predecessors)
        .unwrap()
        .saved_id
}

fn likes(source: &LocalId, target: &LocalId, key: &str) -> SmartLink {
    SmartLink::new(
        source.clone(),
        "Likes".to_relationship_name(),
        target.clone(),
        Some(&key.into()),
    )
}

fn liked_by(store: &HolonStore, source: &LocalId) -> Vec<LocalId> {
    let links = store
        .links(source, &"Likes".to_relationship_name())
        .unwrap();
    links
        .into_iter()
        .map(|stored| stored.link.target_id)
        .collect()
}
