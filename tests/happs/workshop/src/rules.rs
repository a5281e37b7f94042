//! The integrity zome.

use hdi::prelude::*;

#[hdk_entry_helper]
pub struct Note {
    pub text: String,
    /// A record whose entry its validators must see.
    pub about: Option<ActionHash>,
}

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Note(Note),
    #[entry_type(visibility = "private")]
    Secret(Note),
}

#[hdk_link_types]
pub enum LinkTypes {
    Listed,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Properties {
    pub needs_proof: bool,
    /// What `init` does besides its grant.
    pub init: String,
}

pub fn properties() -> ExternResult<Properties> {
    let bytes = dna_info()?.modifiers.properties;
    let read: Option<Properties> = decode(bytes.bytes()).map_err(|e| wasm_error!(e))?;
    Ok(read.unwrap_or_default())
}

/// Faults: a note may be about a secret, which only its author sees, and two texts are never judged.
#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    let objection = match op.flattened::<EntryTypes, LinkTypes>()? {
        FlatOp::CreateRecord(OpRecord::CreateEntry {
            app_entry: EntryTypes::Note(note),
            ..
        }) => objection_to(note)?,
        FlatOp::Link(OpLink::CreateLink { action, .. }) => {
            (action.data.tag.0 == b"spam").then_some("no spam")
        }
        FlatOp::CreateRecord(OpRecord::AgentValidationPkg { membrane_proof, .. }) => {
            (membrane_proof.is_none() && properties()?.needs_proof).then_some("not invited")
        }
        _ => None,
    };
    Ok(objection.map_or(ValidateCallbackResult::Valid, |it| {
        ValidateCallbackResult::Invalid(it.into())
    }))
}

fn objection_to(note: Note) -> ExternResult<Option<&'static str>> {
    assert_ne!(note.text, "panic in validate");
    // The host's work is not metered, so this outlasts any test.
    while std::hint::black_box(&note.text) == "loop in validate" {
        dna_info()?;
    }
    match note.about {
        Some(about) if note.text == "a reply" => _ = must_get_action(about)?,
        Some(about)
            if must_get_valid_record(about.clone())?
                .entry()
                .as_option()
                .is_none() =>
        {
            return Ok(Some("what it is about is hidden"));
        }
        _ => {}
    }
    Ok(note.text.is_empty().then_some("a note is never empty"))
}
