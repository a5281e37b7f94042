//! The integrity zome of the holons hApp. The rules are [`check_write`]; this hands it each op.
//!
//! The entry and link types are declared by hand, because the macros for them look each type up
//! through the host, and decode an entry before its size can be checked.

use hdi::prelude::*;
use holons_model::{
    IntegrityError, IntegrityHost, LinkKind, LinkWrite, LocalId, StoredAction, Write, check_write,
};
use zome_records::{action_hash, anchor, id_of, link_kind, node_bytes, stored_action};

#[hdk_extern]
fn entry_defs(_: ()) -> ExternResult<EntryDefsCallbackResult> {
    let holon_node = EntryDef {
        id: EntryDefId::App("holon_node".into()),
        visibility: EntryVisibility::Public,
        required_validations: RequiredValidations::default(),
        cache_at_agent_activity: false,
    };
    Ok(vec![holon_node].into())
}

#[unsafe(no_mangle)]
extern "C" fn __num_entry_types() -> u8 {
    1
}

#[unsafe(no_mangle)]
extern "C" fn __num_link_types() -> u8 {
    LinkKind::ALL.len() as u8
}

#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    match check_op(&op) {
        Ok(()) => Ok(ValidateCallbackResult::Valid),
        Err(Stop::Refused(reason)) => Ok(ValidateCallbackResult::Invalid(reason)),
        Err(Stop::Host(error)) => Err(error),
    }
}

fn check_op(op: &Op) -> Result<(), Stop> {
    let (action, entry) = match op {
        // Nothing reads holons through an agent's activity.
        Op::AgentActivity(_) => return Ok(()),
        Op::CreateRecord(op) => (op.record.action(), op.record.entry.as_option()),
        Op::CreateEntry(op) => (&op.action.hashed.content, Some(&op.entry)),
        Op::Update(op) => (&op.update.hashed.content, op.new_entry.as_ref()),
        Op::Delete(op) => (&op.delete.hashed.content, None),
        Op::CreateLink(op) => (&op.create_link.hashed.content, None),
        Op::DeleteLink(op) => (&op.delete_link.hashed.content, None),
    };
    // A private or countersigned entry counts as an empty one, which is no node.
    let entry = node_bytes(entry).unwrap_or_default();
    match &action.data {
        ActionData::Create(CreateData {
            entry_type: EntryType::App(_),
            ..
        }) => check_write(Write::Create(entry), &Dht),
        ActionData::Update(update) if matches!(update.entry_type, EntryType::App(_)) => {
            check_write(
                Write::Update(entry, &id_of(&update.original_action_address)),
                &Dht,
            )
        }
        ActionData::Delete(delete) if !is_capability(&delete.deletes_address)? => {
            check_write(Write::Delete(&id_of(&delete.deletes_address)), &Dht)
        }
        ActionData::CreateLink(link) => check_link(link),
        ActionData::DeleteLink(delete) => {
            check_write(Write::DeleteLink(&id_of(&delete.link_add_address)), &Dht)
        }
        _ => Ok(()),
    }
}

fn check_link(link: &CreateLinkData) -> Result<(), Stop> {
    let unknown = || Stop::Refused("the link type is not defined".into());
    let link = LinkWrite {
        kind: link_kind(link.link_type).ok_or_else(unknown)?,
        base: link.base_address.get_raw_39(),
        target: link.target_address.get_raw_39(),
        tag: &link.tag.0,
    };
    check_write(Write::CreateLink(link), &Dht)
}

/// Revoking a capability is a `Delete` too, and must stay possible.
fn is_capability(action: &ActionHash) -> Result<bool, Stop> {
    let action = must_get_action(action.clone())?.hashed.content;
    Ok(matches!(
        action.entry_type(),
        Some(EntryType::CapGrant | EntryType::CapClaim)
    ))
}

enum Stop {
    Refused(String),
    Host(WasmError),
}

impl From<IntegrityError> for Stop {
    fn from(refusal: IntegrityError) -> Self {
        Self::Refused(refusal.to_string())
    }
}

impl From<WasmError> for Stop {
    fn from(error: WasmError) -> Self {
        Self::Host(error)
    }
}

struct Dht;

impl IntegrityHost for Dht {
    type Error = Stop;

    fn action(&self, id: &LocalId) -> Result<StoredAction, Stop> {
        Ok(stored_action(&must_get_valid_record(action_hash(id)?)?))
    }

    fn anchor(&self, path: &str) -> Result<LocalId, Stop> {
        Ok(anchor(path)?)
    }
}
