//! The second pass of a load: keys become references.

use std::collections::{BTreeMap, HashMap, HashSet};

use holons_model::{
    HolonError, HolonReferenceWire, LoadRelationship, LocalId, RelationshipName, RelationshipsWire,
    TxId, key_of,
};

use super::report::Report;
use super::stage::Staged;
use crate::storage::HolonStore;

pub(super) fn resolve_edges(
    store: &HolonStore,
    tx_id: TxId,
    staged: &mut Staged,
    report: &mut Report,
) -> Result<(), HolonError> {
    let mut heads = Heads {
        store,
        known: HashMap::new(),
    };
    for (index, edges) in std::mem::take(&mut staged.edges).into_iter().enumerate() {
        let key = key_of(&staged.entries[index].property_map).map_or("", |key| key.as_str());
        let edges = merge(edges);
        if !edges.contains_key("DescribedBy") {
            let error = HolonError::MissingDescribedBy(format!("{key} has no type"));
            report.error(index, key, &error, None);
        }
        let mut relationships = RelationshipsWire::new();
        for (name, targets) in edges {
            let count = match targets.len() {
                few @ 0..2 => few,
                _ => HashSet::<&String>::from_iter(&targets).len(),
            };
            if let Some(error) = count_error(key, &name, count) {
                report.error(index, key, &error, None);
                continue;
            }
            let mut members = Vec::with_capacity(targets.len());
            let mut missing = HashSet::new();
            for target in &targets {
                if let Some(&loaded) = staged.by_key.get(target) {
                    let id = staged.entries[loaded].id.clone();
                    members.push(HolonReferenceWire::Staged { tx_id, id });
                    continue;
                }
                match heads.of(target)? {
                    Ok(Some(head)) => members.push(HolonReferenceWire::Smart(head)),
                    Ok(None) if !missing.insert(target) => {}
                    Ok(None) => {
                        let cause = format!(
                            "{name} of {key} names {target}, which is neither in this load nor saved"
                        );
                        report.error(index, key, &HolonError::HolonNotFound(cause), Some(target));
                    }
                    Err(ambiguity) => report.error(index, key, &ambiguity, None),
                }
            }
            if members.len() == targets.len() {
                report.links += count;
                relationships.insert(name, members);
            }
        }
        staged.entries[index].relationships = relationships;
    }
    Ok(())
}

/// Joins the edges of one name. Whether repeats stay is for the holon's type to say.
fn merge(edges: Vec<LoadRelationship>) -> BTreeMap<RelationshipName, Vec<String>> {
    let mut merged: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for mut edge in edges {
        merged
            .entry(edge.name)
            .or_default()
            .append(&mut edge.targets);
    }
    merged
}

fn count_error(key: &str, name: &RelationshipName, count: usize) -> Option<HolonError> {
    let cause = match (name.as_str(), count) {
        (_, 0) => format!("{name} of {key} has no target"),
        ("DescribedBy" | "Extends", 2..) => {
            format!("{name} of {key} has {count} targets, and may have one")
        }
        _ => return None,
    };
    Some(HolonError::InvalidRelationship(cause))
}

/// The head that has a key, or why no single one does.
type Head = Result<Option<LocalId>, HolonError>;

struct Heads<'a> {
    store: &'a HolonStore<'a>,
    known: HashMap<String, Head>,
}

impl Heads<'_> {
    fn of(&mut self, key: &str) -> Result<Head, HolonError> {
        if let Some(known) = self.known.get(key) {
            return Ok(known.clone());
        }
        let head = match self.store.head_by_key(key) {
            Err(error @ (HolonError::DuplicateError(_) | HolonError::MultipleLineageHeads(_))) => {
                Err(error)
            }
            found => Ok(found?),
        };
        self.known.insert(key.to_owned(), head.clone());
        Ok(head)
    }
}
