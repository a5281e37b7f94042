//! Loads Core and the packages into an empty space, and checks what came of it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use dance_source::Diagnostic;
use holons_client::{
    DanceTransport, LoadOutcome, MapCommand, Runtime, RuntimeSession, TransactionAction,
    TrustChannel, client_space_manager, explain_load_errors,
};
use holons_core::{ReadableHolon, StagedReference, TransactionContext};
use holons_model::{
    BaseValue, DanceRequest, HolonError, LoadRecord, LoadSet, LoadStatus, LocalId, PropertyName,
    RequestBody, StagedState,
};

use super::{BootstrapError, LoadFigures, Prepared, Provisioned};

pub(super) fn new_runtime(transport: Arc<dyn DanceTransport>, space: Option<LocalId>) -> Runtime {
    let space_manager = client_space_manager(Some(Arc::new(TrustChannel::new(transport))), space);
    Runtime::new(Arc::new(RuntimeSession::new(space_manager)))
}

/// The space holon that the guest finds, or creates, for a client that knows none.
pub(super) fn ask_space_id(transport: Arc<dyn DanceTransport>) -> Result<LocalId, BootstrapError> {
    let context = new_runtime(transport, None).session().begin_transaction();
    let nothing = DanceRequest::standalone(
        DanceRequest::GET_HOLONS_BY_IDS,
        RequestBody::HolonIds(Vec::new()),
    );
    context.dance(nothing)?.into_result()?;
    context
        .space_manager()
        .space_holon_id()
        .ok_or(BootstrapError::NoSpaceId)
}

pub(super) fn provision(
    transport: Arc<dyn DanceTransport>,
    prepared: &Prepared,
) -> Result<Provisioned, BootstrapError> {
    let runtime = new_runtime(transport.clone(), None);
    let (mut ids, mut loads) = (Vec::new(), Vec::new());
    for (index, set) in prepared.records.iter().enumerate() {
        let context = runtime.session().begin_transaction();
        let load = TransactionAction::LoadRecords {
            load_set: set.clone(),
        };
        let response = runtime.execute_command(MapCommand::transaction(&context, load))?;
        let outcome = LoadOutcome::read(&response.into_reference()?)?;
        if outcome.status != LoadStatus::Complete {
            let known_keys = prepared.records[..index]
                .iter()
                .flat_map(records)
                .map(|it| it.key.as_str());
            let files = &prepared.files[index];
            let mut diagnostics = explain_load_errors(&outcome.errors, files, known_keys);
            let all = usize::try_from(outcome.error_count).unwrap_or_default();
            let unlisted = all.saturating_sub(diagnostics.len());
            diagnostics.extend((unlisted > 0).then(|| Diagnostic::for_unlisted(unlisted)));
            return Err(BootstrapError::LoadIncomplete {
                package: index.checked_sub(1),
                status: outcome.status,
                diagnostics,
            });
        }
        let saved = committed_ids(&context, records(set).map(|it| it.key.as_str()))?;
        if index == 0 {
            check_descriptors(set, &saved)?;
        }
        ids.extend(saved.into_iter().map(|(id, _)| id));
        loads.push(LoadFigures {
            holons: outcome.committed,
            links: outcome.links_created,
        });
    }
    let space = match runtime.session().space_manager().space_holon_id() {
        Some(space) => space,
        None if prepared.records.is_empty() => ask_space_id(transport)?,
        None => return Err(BootstrapError::NoSpaceId),
    };
    ids.insert(0, space);
    Ok(Provisioned {
        ids,
        loads,
        positions: OnceLock::new(),
    })
}

fn records(set: &LoadSet) -> impl Iterator<Item = &LoadRecord> {
    set.bundles.iter().flat_map(|bundle| &bundle.records)
}

/// The id and entry of each key, from the Nursery that a load returned.
pub(crate) fn committed_ids<'a>(
    context: &Arc<TransactionContext>,
    keys: impl Iterator<Item = &'a str>,
) -> Result<Vec<(LocalId, StagedReference)>, HolonError> {
    let mut by_key = HashMap::new();
    for entry in context.staged_references() {
        if let (Some(key), StagedState::Committed(id)) = (entry.key()?, entry.staged_state()?) {
            by_key.insert(key.0, (id, entry));
        }
    }
    keys.map(|key| {
        let missing = || HolonError::InvalidState(format!("the load did not save {key:?}"));
        by_key.remove(key).ok_or_else(missing)
    })
    .collect()
}

/// Every descriptor must have been completed with its defaults before it was saved.
fn check_descriptors(
    core: &LoadSet,
    saved: &[(LocalId, StagedReference)],
) -> Result<(), BootstrapError> {
    let is_descriptor = |record: &LoadRecord| {
        record
            .relationships
            .iter()
            .any(|it| it.name.as_str() == "ComponentOf")
    };
    let mut descriptors = records(core)
        .zip(saved)
        .filter(|(record, _)| is_descriptor(record))
        .peekable();
    descriptors.peek().ok_or(BootstrapError::NoDescriptors)?;
    for (record, (_, entry)) in descriptors {
        for property in ["IsAbstractType", "DefinesInstanceTypeKind"] {
            let value = entry.property_value(PropertyName(property.into()))?;
            if !matches!(value, Some(BaseValue::BooleanValue(_))) {
                return Err(BootstrapError::DescriptorIncomplete {
                    key: record.key.clone(),
                    property,
                });
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use holons_model::{DanceRequestEnvelope, DanceResponseEnvelope};

    use super::*;
    use crate::bootstrap::Bootstrap;
    use crate::space::backend::SpaceTransport;
    use crate::space::memory::MemorySpace;

    struct Spaceless(SpaceTransport);

    impl DanceTransport for Spaceless {
        fn send(
            &self,
            envelope: DanceRequestEnvelope,
        ) -> Result<DanceResponseEnvelope, HolonError> {
            let mut reply = self.0.send(envelope)?;
            reply.session.as_mut().unwrap().local_holon_space = None;
            Ok(reply)
        }
    }

    #[test]
    fn a_guest_that_reports_no_space_fails_provisioning() {
        for bootstrap in [
            Bootstrap::in_memory(),
            Bootstrap::in_memory().without_core(),
        ] {
            let space = Arc::new(MemorySpace::over(holons_guest::MemoryStorage::new(), &[]));
            let outcome = provision(
                Arc::new(Spaceless(SpaceTransport(space))),
                &bootstrap.space_config.prepare().unwrap(),
            );
            assert!(
                matches!(outcome, Err(BootstrapError::NoSpaceId)),
                "{outcome:?}"
            );
        }
    }

    #[test]
    fn a_dance_that_fails_fails_provisioning() {
        struct Unreachable;
        impl DanceTransport for Unreachable {
            fn send(&self, _: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError> {
                Err(HolonError::ConductorError("no answer".into()))
            }
        }
        let prepared = Bootstrap::in_memory().space_config.prepare().unwrap();
        let error = provision(Arc::new(Unreachable), &prepared).unwrap_err();
        assert_eq!(
            error.to_string(),
            "provisioning failed: conductor error: no answer"
        );
    }

    #[test]
    fn a_template_of_another_space_is_refused() {
        // Files of its own keep the spoilt template from every other test.
        let file = holons_model::FileData {
            filename: "spoilt.json".into(),
            raw_contents: r#"{ "holons": [] }"#.into(),
        };
        let files = holons_model::ContentSet {
            files_to_load: vec![file],
        };
        let bootstrap = Bootstrap::in_memory().with_package_files(files);
        let provisioned = Provisioned {
            ids: vec![LocalId(vec![7; 39])],
            loads: Vec::new(),
            positions: OnceLock::new(),
        };
        let template = Ok((holons_guest::MemoryStorage::new(), Arc::new(provisioned)));
        assert!(
            bootstrap
                .space_config
                .prepare()
                .unwrap()
                .memory
                .set(template)
                .is_ok()
        );
        let outcome = crate::prelude::init_test_runtime(&bootstrap);
        assert!(matches!(outcome, Err(BootstrapError::WrongSpace)));
    }
}
