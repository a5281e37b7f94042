//! The integrity zome.

use hdi::prelude::*;

#[hdk_entry_helper]
pub struct Post {
    pub text: String,
    pub reply_to: Option<ActionHash>,
}

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Post(Post),
}

#[hdk_link_types]
pub enum LinkTypes {
    AllPosts,
}

#[derive(Debug, Deserialize)]
struct Properties {
    progenitor: AgentPubKeyB64,
}

/// Where there is a progenitor, every other agent shows its own key, signed by the progenitor.
#[hdk_extern]
fn genesis_self_check(data: GenesisSelfCheckData) -> ExternResult<ValidateCallbackResult> {
    let properties = dna_info()?.modifiers.properties;
    let properties: Option<Properties> = decode(properties.bytes()).map_err(|e| wasm_error!(e))?;
    let progenitor = properties.map(|it| AgentPubKey::from(it.progenitor));
    let Some(progenitor) = progenitor.filter(|key| *key != data.agent_key) else {
        return Ok(ValidateCallbackResult::Valid);
    };
    let proof = data.membrane_proof.map(|proof| proof.bytes().clone());
    let signature = Signature(proof.and_then(|it| it.try_into().ok()).unwrap_or([0; 64]));
    let is_invited = verify_signature_raw(progenitor, signature, data.agent_key.into_inner())?;
    require(is_invited, "not invited")
}

/// Faults: anybody may delete a post, and the text "trap" panics.
#[hdk_extern]
fn validate(op: Op) -> ExternResult<ValidateCallbackResult> {
    match op.flattened::<EntryTypes, LinkTypes>()? {
        FlatOp::CreateRecord(OpRecord::CreateEntry { app_entry, .. }) => {
            let EntryTypes::Post(post) = app_entry;
            assert_ne!(post.text, "trap");
            if let Some(original) = post.reply_to {
                must_get_valid_record(original)?;
            }
            require(!post.text.is_empty(), "a post is never empty")
        }
        FlatOp::CreateRecord(OpRecord::UpdateEntry { action, .. }) => {
            let original = must_get_action(action.data.original_action_address)?;
            let is_own = *original.action().author() == action.header.author;
            require(is_own, "only its author edits a post")
        }
        _ => Ok(ValidateCallbackResult::Valid),
    }
}

fn require(holds: bool, rule: &str) -> ExternResult<ValidateCallbackResult> {
    Ok(match holds {
        true => ValidateCallbackResult::Valid,
        false => ValidateCallbackResult::Invalid(rule.into()),
    })
}
