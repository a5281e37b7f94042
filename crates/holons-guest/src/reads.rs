//! The dances that write nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use holons_core::Descriptors;
use holons_model::{
    HolonError, HolonReferenceWire, LocalId, PropertyMap, QueryMember, QueryNode, RelationshipName,
    RelationshipsWire, ResponseBody, SavedHolon, SessionStateWire, StagedState, key_of,
};

use crate::context::GuestContext;
use crate::graph::{Graph, Holon};
use crate::ingress::{MAX_REFERENCES_PER_DANCE, within_limit};
use crate::storage::{HolonStore, is_repeat, not_found};

type Hops = BTreeMap<RelationshipName, Vec<QueryMember>>;

pub(crate) fn holon(store: &HolonStore, id: &LocalId) -> Result<SavedHolon, HolonError> {
    store.get(id)?.ok_or_else(|| not_found(id))
}

pub(crate) fn holon_by_key(store: &HolonStore, key: &str) -> Result<SavedHolon, HolonError> {
    match store.head_by_key(key)? {
        Some(head) => holon(store, &head),
        None => Err(HolonError::HolonNotFound(format!(
            "no saved holon has the key {key:?}"
        ))),
    }
}

pub(crate) fn effective_descriptor(
    context: &mut GuestContext,
    descriptor: &HolonReferenceWire,
) -> Result<ResponseBody, HolonError> {
    let (graph, descriptor) = graph_around(context, descriptor)?;
    let effective = Descriptors::new(&graph).effective(descriptor)?;
    Ok(ResponseBody::Descriptor(effective))
}

pub(crate) fn inverse_names(
    context: &mut GuestContext,
    descriptor: &HolonReferenceWire,
) -> Result<ResponseBody, HolonError> {
    let (graph, descriptor) = graph_around(context, descriptor)?;
    let names = Descriptors::new(&graph).inverse_names(descriptor)?;
    Ok(ResponseBody::RelationshipNames(names.to_vec()))
}

/// A saved type is read as saved, whatever the Nursery holds, so a client may cache the answer.
fn graph_around<'g>(
    context: &'g mut GuestContext,
    descriptor: &HolonReferenceWire,
) -> Result<(Graph<'g>, Holon), HolonError> {
    let entries: &mut [_] = match descriptor {
        HolonReferenceWire::Staged { .. } => &mut context.session.staged_holons.holons,
        HolonReferenceWire::Smart(id) => holon(context.store, id).map(|_| &mut [])?,
        HolonReferenceWire::Transient { id, .. } => {
            let cause = format!("the transient holon {id} cannot be a descriptor");
            return Err(HolonError::InvalidHolonReference(cause));
        }
    };
    let graph = Graph::new(context.store, context.tx_id, &context.space, entries)?;
    let descriptor = graph.resolve(descriptor)?.ok_or_else(|| {
        HolonError::HolonNotFound("the descriptor was abandoned or deleted".into())
    })?;
    Ok((graph, descriptor))
}

/// One hop from each source along `name`, or along every relationship.
pub(crate) fn query(
    context: &GuestContext,
    sources: Vec<HolonReferenceWire>,
    name: Option<&RelationshipName>,
) -> Result<ResponseBody, HolonError> {
    let is_saved = |it: &_| matches!(it, HolonReferenceWire::Smart(_));
    let pools = match sources.iter().all(is_saved) {
        true => Pools::default(),
        false => Pools::of(context.session),
    };
    let mut nodes = Vec::with_capacity(sources.len());
    let mut reached = 0;
    for source_holon in sources {
        let relationships = match pools.find(&source_holon) {
            Place::Space(id) => saved_hops(context.store, id, name)?,
            Place::Pool(_, relationships) => pools.hops(context.store, relationships, name)?,
            Place::Nowhere => Hops::new(),
        };
        reached += relationships.values().map(Vec::len).sum::<usize>();
        within_limit("results or more", reached, MAX_REFERENCES_PER_DANCE)?;
        nodes.push(QueryNode {
            source_holon,
            relationships,
        });
    }
    Ok(ResponseBody::NodeCollection(nodes))
}

fn saved_hops(
    store: &HolonStore,
    source: &LocalId,
    name: Option<&RelationshipName>,
) -> Result<Hops, HolonError> {
    if store.is_deleted(source)? {
        return Err(not_found(source));
    }
    let links = match name {
        Some(name) => store.links(source, name)?,
        None => store.all_links(source)?,
    };
    // A link shows that its source exists, which saves a read.
    if links.is_empty() {
        holon(store, source)?;
    }
    let (mut hops, mut seen) = (Hops::new(), HashSet::new());
    let has_occurrences = links.iter().any(|it| it.link.occurrence_id.is_some());
    for stored in links {
        let link = stored.link;
        if has_occurrences
            && !is_repeat(&link)
            && !seen.insert((link.relationship_name.clone(), link.target_id.clone()))
        {
            continue;
        }
        let key = link.target_key().cloned();
        hops.entry(link.relationship_name)
            .or_default()
            .push(QueryMember {
                reference: HolonReferenceWire::Smart(link.target_id),
                key,
            });
    }
    Ok(hops)
}

/// Where the content of a holon is.
#[derive(Clone, Copy)]
enum Place<'s> {
    Space(&'s LocalId),
    Pool(&'s PropertyMap, &'s RelationshipsWire),
    Nowhere,
}

#[derive(Default)]
struct Pools<'s> {
    transient: HashMap<&'s str, Place<'s>>,
    staged: HashMap<&'s str, Place<'s>>,
}

impl<'s> Pools<'s> {
    fn of(session: &'s SessionStateWire) -> Self {
        let mut pools = Self::default();
        for holon in &session.transient_holons.holons {
            let place = Place::Pool(&holon.property_map, &holon.relationships);
            pools.transient.insert(&holon.id.0, place);
        }
        for holon in &session.staged_holons.holons {
            let place = match &holon.staged_state {
                StagedState::Committed(id) => Place::Space(id),
                _ => Place::Pool(&holon.property_map, &holon.relationships),
            };
            pools.staged.insert(&holon.id.0, place);
        }
        pools
    }

    fn find<'r>(&'r self, reference: &'r HolonReferenceWire) -> Place<'r> {
        let place = match reference {
            HolonReferenceWire::Smart(id) => return Place::Space(id),
            HolonReferenceWire::Staged { id, .. } => self.staged.get(id.0.as_str()),
            HolonReferenceWire::Transient { id, .. } => self.transient.get(id.0.as_str()),
        };
        place.copied().unwrap_or(Place::Nowhere)
    }

    fn hops(
        &self,
        store: &HolonStore,
        relationships: &RelationshipsWire,
        only: Option<&RelationshipName>,
    ) -> Result<Hops, HolonError> {
        let mut hops = Hops::new();
        for (name, members) in relationships {
            if only.is_some_and(|only| only != name) {
                continue;
            }
            for reference in members {
                let key = match self.find(reference) {
                    Place::Space(id) if store.is_deleted(id)? => continue,
                    Place::Pool(properties, _) => key_of(properties).cloned(),
                    Place::Space(_) | Place::Nowhere => None,
                };
                let reference = reference.clone();
                hops.entry(name.clone())
                    .or_default()
                    .push(QueryMember { reference, key });
            }
        }
        Ok(hops)
    }
}
