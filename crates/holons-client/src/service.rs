//! The holon service of a client, which turns each operation into a dance.

use std::sync::Arc;

use holons_core::{
    DanceInitiator, HolonReference, HolonService, HolonSpaceManager, TransactionContext,
    TransientReference,
};
use holons_model::{
    DanceRequest, DanceType, EffectiveDescriptor, HolonError, HolonId, HolonReferenceWire, LoadSet,
    LocalId, MapString, QueryExpression, QueryNode, RelationshipName, RequestBody, ResponseBody,
    SavedHolon,
};

/// A space manager that does its work by dances. Without an `initiator` it cannot dance.
pub fn client_space_manager(
    initiator: Option<Arc<dyn DanceInitiator>>,
    space_id: Option<LocalId>,
) -> Arc<HolonSpaceManager> {
    HolonSpaceManager::new(Arc::new(ClientHolonService), initiator, space_id)
}

/// Asks the guest for the holons one hop from `source`. This always dances, whatever is cached.
pub fn query_relationships(
    context: &Arc<TransactionContext>,
    source: &HolonReference,
    query: &QueryExpression,
) -> Result<Vec<HolonReference>, HolonError> {
    context.check_open()?;
    let name = &query.relationship_name;
    let nodes = expand(context, vec![context.claim(source)?.to_wire()], Some(name))?;
    let members = nodes.iter().filter_map(|node| node.relationships.get(name));
    members
        .flatten()
        .map(|member| context.bind(&member.reference))
        .collect()
}

/// Performs each operation as one dance, and checks that the reply answers the request.
#[derive(Clone, Copy, Debug, Default)]
struct ClientHolonService;

impl HolonService for ClientHolonService {
    fn commit(&self, context: &Arc<TransactionContext>) -> Result<TransientReference, HolonError> {
        response_holon(context, DanceRequest::COMMIT, RequestBody::None)
    }

    fn load_holons(
        &self,
        context: &Arc<TransactionContext>,
        load_set: LoadSet,
    ) -> Result<TransientReference, HolonError> {
        let body = RequestBody::LoadSet(load_set);
        response_holon(context, DanceRequest::LOAD_HOLONS, body)
    }

    fn delete_holon(
        &self,
        context: &Arc<TransactionContext>,
        id: &LocalId,
    ) -> Result<(), HolonError> {
        let (name, target) = (
            DanceRequest::DELETE_HOLON,
            DanceType::DeleteMethod(id.clone()),
        );
        match dance(context, DanceRequest::new(name, target, RequestBody::None))? {
            ResponseBody::None => Ok(()),
            _ => Err(wrong_reply(name, "an empty body")),
        }
    }

    fn get_all_holons(
        &self,
        context: &Arc<TransactionContext>,
    ) -> Result<Vec<LocalId>, HolonError> {
        let name = DanceRequest::GET_ALL_HOLONS;
        match dance(context, DanceRequest::standalone(name, RequestBody::None))? {
            ResponseBody::HolonCollection(ids) => Ok(ids),
            _ => Err(wrong_reply(name, "a collection")),
        }
    }

    fn fetch_holons(
        &self,
        context: &Arc<TransactionContext>,
        ids: &[LocalId],
    ) -> Result<Vec<Option<SavedHolon>>, HolonError> {
        let name = DanceRequest::GET_HOLONS_BY_IDS;
        let body = RequestBody::HolonIds(ids.iter().cloned().map(HolonId::from).collect());
        let answers = |(slot, id): (&Option<SavedHolon>, &LocalId)| {
            slot.as_ref().is_none_or(|holon| holon.saved_id == *id)
        };
        match dance(context, DanceRequest::standalone(name, body))? {
            ResponseBody::Holons(slots)
                if slots.len() == ids.len() && slots.iter().zip(ids).all(answers) =>
            {
                Ok(slots)
            }
            _ => Err(wrong_reply(name, "one slot for each id, in order")),
        }
    }

    fn fetch_holon_by_key(
        &self,
        context: &Arc<TransactionContext>,
        key: &MapString,
    ) -> Result<SavedHolon, HolonError> {
        let (name, body) = (
            DanceRequest::GET_HOLON_BY_KEY,
            RequestBody::Key(key.clone()),
        );
        match dance(context, DanceRequest::standalone(name, body))? {
            ResponseBody::Holon(holon) => Ok(holon),
            _ => Err(wrong_reply(name, "a holon")),
        }
    }

    fn fetch_related_holons(
        &self,
        context: &Arc<TransactionContext>,
        sources: &[LocalId],
        name: Option<&RelationshipName>,
    ) -> Result<Vec<QueryNode>, HolonError> {
        let sources = sources.iter().cloned().map(HolonReferenceWire::Smart);
        expand(context, sources.collect(), name)
    }

    fn fetch_effective_descriptor(
        &self,
        context: &Arc<TransactionContext>,
        descriptor: &LocalId,
    ) -> Result<EffectiveDescriptor, HolonError> {
        let name = DanceRequest::GET_EFFECTIVE_DESCRIPTOR;
        let body = RequestBody::HolonId(descriptor.clone().into());
        match dance(context, DanceRequest::standalone(name, body))? {
            ResponseBody::Descriptor(descriptor) => Ok(descriptor),
            _ => Err(wrong_reply(name, "a descriptor")),
        }
    }

    fn fetch_inverse_names(
        &self,
        context: &Arc<TransactionContext>,
        descriptor: &LocalId,
    ) -> Result<Vec<RelationshipName>, HolonError> {
        let name = DanceRequest::GET_INVERSE_NAMES;
        let body = RequestBody::HolonId(descriptor.clone().into());
        match dance(context, DanceRequest::standalone(name, body))? {
            ResponseBody::RelationshipNames(names) => Ok(names),
            _ => Err(wrong_reply(name, "relationship names")),
        }
    }
}

fn dance(
    context: &Arc<TransactionContext>,
    request: DanceRequest,
) -> Result<ResponseBody, HolonError> {
    context.initiate_dance(request)?.into_result()
}

fn response_holon(
    context: &Arc<TransactionContext>,
    name: &str,
    body: RequestBody,
) -> Result<TransientReference, HolonError> {
    if let ResponseBody::HolonReference(wire) =
        dance(context, DanceRequest::standalone(name, body))?
        && let HolonReference::Transient(response) = context.bind(&wire)?
    {
        return Ok(response);
    }
    Err(wrong_reply(name, "a transient response holon"))
}

fn expand(
    context: &Arc<TransactionContext>,
    sources: Vec<HolonReferenceWire>,
    relationship: Option<&RelationshipName>,
) -> Result<Vec<QueryNode>, HolonError> {
    let (name, body) = match relationship.cloned().map(QueryExpression::new) {
        Some(query) => (
            DanceRequest::QUERY_RELATIONSHIPS,
            RequestBody::QueryExpression(query),
        ),
        None => (DanceRequest::FETCH_ALL_RELATED_HOLONS, RequestBody::None),
    };
    let request = DanceRequest::new(name, DanceType::QueryMethod(sources.clone()), body);
    match dance(context, request)? {
        ResponseBody::NodeCollection(nodes)
            if nodes.iter().map(|node| &node.source_holon).eq(&sources) =>
        {
            Ok(nodes)
        }
        _ => Err(wrong_reply(name, "one node for each source, in order")),
    }
}

fn wrong_reply(dance: &str, expected: &str) -> HolonError {
    HolonError::InvalidWireFormat(format!("{dance} did not answer with {expected}"))
}
