//! The one way in for dances.

use holons_model::{
    DanceRequest, DanceRequestEnvelope, DanceResponseEnvelope, HolonError, ResponseBody,
    SessionStateWire,
};

use crate::context::{Failure, GuestContext};
use crate::ingress::{Dance, admit};
use crate::storage::{HolonStore, Storage};
use crate::{commit, delete, loader, reads};

/// Checks a request, performs its dance, and answers with the transaction as the dance left it.
///
/// A dance that fails answers with its error and leaves the pools as they came. If the storage
/// itself failed, undoing what the dance had written is up to the caller; a zome call does so.
pub fn dance_adapter(
    storage: &dyn Storage,
    envelope: DanceRequestEnvelope,
) -> DanceResponseEnvelope {
    let (result, session) = perform(storage, envelope);
    answer(result.map_err(Failure::into_error), session)
}

/// [`dance_adapter`] for a zome call, which must fail, and so roll back, if this returns an error.
pub(crate) fn dance_in_call(
    storage: &dyn Storage,
    envelope: DanceRequestEnvelope,
) -> Result<DanceResponseEnvelope, HolonError> {
    match perform(storage, envelope) {
        (Err(Failure::Aborted(error)), _) => Err(error),
        (result, session) => Ok(answer(result.map_err(Failure::into_error), session)),
    }
}

fn answer(
    result: Result<ResponseBody, HolonError>,
    session: Option<SessionStateWire>,
) -> DanceResponseEnvelope {
    DanceResponseEnvelope {
        response: result.into(),
        session,
    }
}

fn perform(
    storage: &dyn Storage,
    envelope: DanceRequestEnvelope,
) -> (Result<ResponseBody, Failure>, Option<SessionStateWire>) {
    let DanceRequestEnvelope {
        request,
        mut session,
    } = envelope;
    let result = match &mut session {
        Some(session) => dispatch(&HolonStore::new(storage), request, session),
        None => {
            Err(HolonError::InvalidWireFormat("the request has no session state".into()).into())
        }
    };
    match &result {
        Ok(_) => {}
        Err(Failure::Refused(error)) => tracing::debug!("dance refused: {error}"),
        Err(Failure::Aborted(error)) => tracing::error!("dance aborted while writing: {error}"),
    }
    (result, session)
}

fn dispatch(
    store: &HolonStore,
    request: DanceRequest,
    session: &mut SessionStateWire,
) -> Result<ResponseBody, Failure> {
    let (tx_id, name, dance) = admit(request, session)?;
    tracing::debug!("dance {name} in transaction {tx_id}");
    if let Dance::Load(set) = &dance {
        loader::check_size(store, set, session)?;
    }
    let mut context = GuestContext::hydrate(store, tx_id, session)?;
    Ok(match dance {
        Dance::Commit => commit::commit(&mut context)?,
        Dance::Load(set) => loader::load(&mut context, set)?,
        Dance::Delete(id) => delete::delete(&context, &id)?,
        Dance::GetAll => ResponseBody::HolonCollection(store.all_roots()?),
        Dance::GetById(id) => ResponseBody::Holon(reads::holon(store, &id)?),
        Dance::GetByIds(ids) => ResponseBody::Holons(store.get_many(&ids)?),
        Dance::GetByKey(key) => ResponseBody::Holon(reads::holon_by_key(store, key.as_str())?),
        Dance::Describe(descriptor) => reads::effective_descriptor(&mut context, &descriptor)?,
        Dance::InverseNames(descriptor) => reads::inverse_names(&mut context, &descriptor)?,
        Dance::Query(sources, name) => reads::query(&context, sources, name.as_ref())?,
    })
}
