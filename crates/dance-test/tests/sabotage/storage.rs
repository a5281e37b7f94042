//! Faults in what the guest writes and reads.

use dance_test::prelude::*;
use holons_guest::{HolonStore, Storage, StoredLink};
use holons_model::{
    HolonNode, LinkKind, LinkWrite, LocalId, OccurrenceId, SmartLink, StoredAction,
};

use super::Entries;
use super::doubles::Fault::{CreateLink, CreateNode, DeleteLink, DeleteNode, GetLinks, UpdateNode};
use super::doubles::{Outcome, storage};

/// Saves each root with `$edit` applied to its properties.
macro_rules! roots {
    ($edit:expr) => {
        |guest| {
            storage(
                guest,
                CreateNode(|to, it| to.create_node(&edited(it, $edit)?)),
            )
        }
    };
}

/// Writes each link of a relationship with `$write`.
macro_rules! links {
    ($write:expr) => {
        |guest| storage(guest, CreateLink(|to, it| rewrite(to, it, $write)))
    };
}

/// Writes no link of an index for which `$is_lost` holds.
macro_rules! unindexed {
    ($is_lost:expr) => {
        |guest| storage(guest, CreateLink(|to, it| write_unless(to, it, $is_lost)))
    };
}

pub const NODES: Entries = &[
    ("a root loses a property", roots!(lose_a_property)),
    (
        "a root gains a property",
        roots!(|all| drop(all.insert("Extra".to_property_name(), 1.to_base_value()))),
    ),
    (
        "text is saved in capitals",
        roots!(|all| for_values(all, |value| {
            if let BaseValue::StringValue(text) = value {
                text.0.make_ascii_uppercase();
            }
        })),
    ),
    (
        "integers are saved as text",
        roots!(|all| for_values(all, |value| {
            if let Some(number) = value.as_i64() {
                *value = number.to_string().to_base_value();
            }
        })),
    ),
    ("a root is saved twice", |guest| {
        storage(
            guest,
            CreateNode(|to, entry| {
                HolonStore::new(to).publish_root(HolonNode::from_entry(entry)?.property_map)?;
                to.create_node(entry)
            }),
        )
    }),
    ("a new version keeps its root's content", |guest| {
        storage(
            guest,
            UpdateNode(|to, root, new| match action(to, root)? {
                Some(StoredAction::Node { entry, .. }) => to.update_node(root, &entry),
                _ => to.update_node(root, new),
            }),
        )
    }),
    ("a new version is saved as a root", |guest| {
        let unversioned: fn(Bootstrap) -> Bootstrap = unindexed!(is_of_a_new_version);
        storage(
            unversioned(guest),
            UpdateNode(|to, _, entry| to.create_node(entry)),
        )
    }),
    ("a delete leaves the holon readable", |guest| {
        let unmarked: fn(Bootstrap) -> Bootstrap =
            unindexed!(|link| link.kind == LinkKind::DeletedLineage);
        storage(unmarked(guest), DeleteNode(|_, _| Ok(())))
    }),
];

pub const LINKS: Entries = &[
    ("a removal does nothing", |guest| {
        storage(guest, DeleteLink(|_, _| Ok(())))
    }),
    ("a removal leaves the inverse", |guest| {
        storage(
            guest,
            DeleteLink(|to, id| match find_link(to, id)? {
                Some(link) if !is_answered(to, &link)? => Ok(()),
                _ => to.delete_link(id),
            }),
        )
    }),
    ("a removal empties the relationship", |guest| {
        storage(
            guest,
            DeleteLink(|to, id| {
                let Some(link) = find_link(to, id)? else {
                    return Ok(());
                };
                let name = SmartLink::tag_prefix(&link.relationship_name, None)?;
                let all = to.get_links(LinkKind::SmartLink, &link.source_id, &name)?;
                all.iter().try_for_each(|it| to.delete_link(&it.link_id))
            }),
        )
    }),
    (
        "a link is lost both ways",
        links!(|_, link| Ok(unless(!is_core(&link), link))),
    ),
    (
        "an inverse is lost",
        links!(|to, link| Ok(unless(!is_core(&link) && is_answered(to, &link)?, link))),
    ),
    (
        "a saved holon loses its descriptor",
        links!(|_, link| Ok(without("DescribedBy", link))),
    ),
    (
        "a type does not list its instances",
        links!(|_, link| Ok(without("Instances", link))),
    ),
    (
        "a new version has no Predecessor",
        links!(|_, link| Ok(without("Predecessor", link))),
    ),
    (
        "an old version has no Successor",
        links!(|_, link| Ok(without("Successor", link))),
    ),
    (
        "a link is doubled",
        links!(|_, link| Ok(with_copy(link, |copy| {
            copy.occurrence_id = Some(OccurrenceId([1; 16]));
        }))),
    ),
    (
        "a spurious link is written",
        links!(|_, link| Ok(with_copy(link, |copy| {
            copy.relationship_name = "Spurious".to_relationship_name();
        }))),
    ),
    (
        "a link points at its source",
        links!(|_, link| Ok(changed(link, |it| it.target_id = it.source_id.clone()))),
    ),
    (
        "a link carries the wrong key",
        links!(|_, link| Ok(changed(link, |it| it.canonical_key = "Wrong".into()))),
    ),
    ("links are read newest first", |guest| {
        storage(
            guest,
            GetLinks(|kind, links| {
                if kind == LinkKind::SmartLink {
                    links.reverse();
                }
            }),
        )
    }),
];

pub const INDEXES: Entries = &[
    (
        "a root is not listed",
        unindexed!(|link| link.kind == LinkKind::AllHolonNodes),
    ),
    (
        "a key is not indexed",
        unindexed!(|link| link.kind == LinkKind::HolonKey),
    ),
    (
        "a new version's key is not indexed",
        unindexed!(|link| link.kind == LinkKind::HolonKey && !link.tag.is_empty()),
    ),
    (
        "an old version stays a head",
        unindexed!(|link| link.kind == LinkKind::HolonVersion),
    ),
    (
        "a delete ends one version only",
        unindexed!(|link| link.kind == LinkKind::DeletedLineage),
    ),
    ("an ambiguous key finds the newest", |guest| {
        storage(
            guest,
            GetLinks(|kind, links| {
                if kind == LinkKind::HolonKey {
                    *links = Vec::from_iter(links.pop());
                }
            }),
        )
    }),
];

fn edited(entry: &[u8], edit: fn(&mut PropertyMap)) -> Outcome<Vec<u8>> {
    let mut node = HolonNode::from_entry(entry)?;
    edit(&mut node.property_map);
    Ok(node.to_entry()?)
}

fn lose_a_property(all: &mut PropertyMap) {
    if let Some(name) = all.keys().find(|name| name.as_str() != "Key").cloned() {
        all.remove(&name);
    }
}

fn for_values(all: &mut PropertyMap, edit: fn(&mut BaseValue)) {
    let values = all.iter_mut().filter(|(name, _)| name.as_str() != "Key");
    values.for_each(|(_, value)| edit(value));
}

fn is_of_a_new_version(link: &LinkWrite<'_>) -> bool {
    link.kind == LinkKind::HolonVersion || link.kind == LinkKind::HolonKey && !link.tag.is_empty()
}

fn action(storage: &dyn Storage, id: &LocalId) -> Outcome<Option<StoredAction>> {
    Ok(storage.get_actions(std::slice::from_ref(id))?.remove(0))
}

fn links_from(storage: &dyn Storage, base: &LocalId) -> Outcome<Vec<StoredLink>> {
    storage.get_links(LinkKind::SmartLink, base, &[])
}

fn find_link(storage: &dyn Storage, id: &LocalId) -> Outcome<Option<SmartLink>> {
    let Some(StoredAction::Link { base, .. }) = action(storage, id)? else {
        return Ok(None);
    };
    let mut links = links_from(storage, &base)?.into_iter();
    let link = links.find(|it| it.link_id == *id);
    link.map(|it| Ok(SmartLink::from_tag(base, it.target, &it.tag)?))
        .transpose()
}

/// Whether a link leads back. The guest writes and removes a forward link before its inverse.
fn is_answered(storage: &dyn Storage, link: &SmartLink) -> Outcome<bool> {
    let back = links_from(storage, &link.target_id)?;
    Ok(back.iter().any(|it| it.target == link.source_id))
}

/// Whether every described holon has such links, which would make a fault in them easy to find.
fn is_core(link: &SmartLink) -> bool {
    ["DescribedBy", "Instances", "Predecessor", "Successor"]
        .contains(&link.relationship_name.as_str())
}

fn unless(is_lost: bool, link: SmartLink) -> Vec<SmartLink> {
    Vec::from_iter((!is_lost).then_some(link))
}

fn without(name: &str, link: SmartLink) -> Vec<SmartLink> {
    unless(link.relationship_name.as_str() == name, link)
}

fn changed(mut link: SmartLink, edit: fn(&mut SmartLink)) -> Vec<SmartLink> {
    if !is_core(&link) {
        edit(&mut link);
    }
    vec![link]
}

fn with_copy(link: SmartLink, edit: fn(&mut SmartLink)) -> Vec<SmartLink> {
    let mut both = changed(link.clone(), edit);
    both.extend(unless(is_core(&link), link));
    both
}

fn write_unless(
    storage: &dyn Storage,
    link: LinkWrite<'_>,
    is_lost: fn(&LinkWrite<'_>) -> bool,
) -> Outcome<LocalId> {
    if is_lost(&link) {
        return Ok(LocalId(link.target.to_vec()));
    }
    storage.create_link(link)
}

fn rewrite(
    storage: &dyn Storage,
    write: LinkWrite<'_>,
    instead: fn(&dyn Storage, SmartLink) -> Outcome<Vec<SmartLink>>,
) -> Outcome<LocalId> {
    if write.kind != LinkKind::SmartLink {
        return storage.create_link(write);
    }
    let (source, target) = (LocalId(write.base.to_vec()), LocalId(write.target.to_vec()));
    let mut id = target.clone();
    for link in instead(storage, SmartLink::from_tag(source, target, write.tag)?)? {
        id = storage.create_link(LinkWrite {
            kind: LinkKind::SmartLink,
            base: &link.source_id.0,
            target: &link.target_id.0,
            tag: &link.to_tag()?,
        })?;
    }
    Ok(id)
}
