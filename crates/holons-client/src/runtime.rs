//! The one door through which commands reach a space.

use std::sync::Arc;

use holons_core::{HolonReference, ReadableHolon, TransactionContext, WritableHolon};
use holons_model::{HolonError, ToBaseValue};
use tracing::debug;

use crate::{
    HolonAction, MapCommand, MapResult, RuntimeSession, SpaceCommand, TransactionAction,
    parse_content_set,
};

/// Executes commands in the transactions of one [`RuntimeSession`].
#[derive(Clone, Debug)]
pub struct Runtime {
    session: Arc<RuntimeSession>,
}

impl Runtime {
    /// A runtime over `session`.
    pub fn new(session: Arc<RuntimeSession>) -> Self {
        Self { session }
    }

    /// The session that holds the runtime's transactions.
    pub fn session(&self) -> &Arc<RuntimeSession> {
        &self.session
    }

    /// Executes one command, and blocks until any dance that it needs has ended.
    pub fn execute_command(&self, command: MapCommand) -> Result<MapResult, HolonError> {
        self.route(command)
            .inspect_err(|error| debug!(kind = %error.kind(), %error, "a command failed"))
    }

    fn route(&self, command: MapCommand) -> Result<MapResult, HolonError> {
        match command {
            MapCommand::Space(SpaceCommand::BeginTransaction) => {
                let tx_id = self.session.begin_transaction().tx_id();
                Ok(MapResult::TransactionCreated { tx_id })
            }
            MapCommand::Transaction(context, action) => {
                self.check_space(&context)?;
                act_on_transaction(&context, action)
            }
            MapCommand::Holon(context, target, action) => {
                self.check_space(&context)?;
                act_on_holon(&context, &target, action)
            }
        }
    }

    fn check_space(&self, context: &TransactionContext) -> Result<(), HolonError> {
        if Arc::ptr_eq(context.space_manager(), self.session.space_manager()) {
            return Ok(());
        }
        Err(HolonError::InvalidParameter(format!(
            "transaction {} belongs to another runtime",
            context.tx_id()
        )))
    }
}

fn act_on_transaction(
    context: &Arc<TransactionContext>,
    action: TransactionAction,
) -> Result<MapResult, HolonError> {
    use TransactionAction::*;

    let (mutation, lookup) = (context.mutation(), context.lookup());
    Ok(match action {
        Commit => reference(context.commit()?),
        LoadHolons { content_set } => {
            context.check_writable()?;
            reference(context.load_holons(parse_content_set(&content_set)?)?)
        }
        LoadRecords { load_set } => reference(context.load_holons(load_set)?),
        NewHolon { key } => {
            context.check_writable()?;
            reference(mutation.new_holon(key)?)
        }
        StageNewHolon { source } => reference(mutation.stage_new_holon(source)?),
        StageNewFromClone { original, new_key } => {
            reference(mutation.stage_new_from_clone(original, new_key)?)
        }
        StageNewVersion { current_version } => {
            reference(mutation.stage_new_version(current_version)?)
        }
        StageNewVersionFromId { holon_id } => {
            let saved = context.smart_reference(holon_id.local_id().clone());
            reference(mutation.stage_new_version(saved)?)
        }
        DeleteHolon { holon } => done(mutation.delete_holon(holon))?,
        GetAllHolons => MapResult::Collection(lookup.get_all_holons()?),
        GetSavedHolonByKey { key } => reference(lookup.get_saved_holon_by_key(&key)?),
        GetStagedHolonByBaseKey { key } => reference(lookup.get_staged_holon_by_base_key(&key)?),
        GetStagedHolonsByBaseKey { key } => {
            let holons = lookup.get_staged_holons_by_base_key(&key)?;
            MapResult::References(holons.into_iter().map(Into::into).collect())
        }
        GetStagedHolonByVersionedKey { key } => {
            reference(lookup.get_staged_holon_by_versioned_key(&key)?)
        }
        GetTransientHolonByBaseKey { key } => {
            reference(lookup.get_transient_holon_by_base_key(&key)?)
        }
        GetTransientHolonByVersionedKey { key } => {
            reference(lookup.get_transient_holon_by_versioned_key(&key)?)
        }
        GetStagedCount => value(lookup.staged_count()? as i64),
        GetTransientCount => value(lookup.transient_count()? as i64),
        Dance(request) => MapResult::DanceResponse(context.dance(request)?),
    })
}

fn act_on_holon(
    context: &Arc<TransactionContext>,
    target: &HolonReference,
    action: HolonAction,
) -> Result<MapResult, HolonError> {
    use HolonAction::*;

    let readable = || context.claim(target);
    let writable = || context.check_writable().and_then(|()| readable());
    Ok(match action {
        Summarize => value(readable()?.summarize()?),
        GetHolonId => MapResult::HolonId(readable()?.holon_id()?),
        GetPredecessor => (readable()?.predecessor()?).map_or(MapResult::None, reference),
        GetKey => readable()?.key()?.map_or(MapResult::None, value),
        GetVersionedKey => value(readable()?.versioned_key()?),
        GetPropertyValue { name } => {
            (readable()?.property_value(name)?).map_or(MapResult::None, value)
        }
        GetRelatedHolons { name } => MapResult::Collection(readable()?.related_holons(name)?),
        CloneHolon => reference(writable()?.clone_holon()?),
        WithPropertyValue { name, value } => done(writable()?.with_property_value(name, value))?,
        RemovePropertyValue { name } => done(writable()?.remove_property_value(name))?,
        AddRelatedHolons { name, holons } => done(writable()?.add_related_holons(name, holons))?,
        RemoveRelatedHolons { name, holons } => {
            done(writable()?.remove_related_holons(name, holons))?
        }
        WithDescriptor { descriptor } => done(writable()?.with_descriptor(descriptor))?,
        Abandon => done(context.mutation().abandon(target))?,
    })
}

fn reference(holon: impl Into<HolonReference>) -> MapResult {
    MapResult::Reference(holon.into())
}

fn value(value: impl ToBaseValue) -> MapResult {
    MapResult::Value(value.to_base_value())
}

fn done<T>(result: Result<T, HolonError>) -> Result<MapResult, HolonError> {
    result.map(|_| MapResult::None)
}
