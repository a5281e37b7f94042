//! Keeps greetings, and makes capability grants in the shape that Holochain 0.7.0 has.

use hdk::prelude::*;

#[hdk_entry_helper]
pub struct Greeting(String);

#[hdk_entry_types]
#[unit_enum(UnitEntryTypes)]
pub enum EntryTypes {
    Greeting(Greeting),
}

#[hdk_extern]
fn init(_: ()) -> ExternResult<InitCallbackResult> {
    let properties = dna_info()?.modifiers.properties;
    if decode(properties.bytes()).map_err(|e| wasm_error!(e))? {
        grant(())?;
    }
    Ok(InitCallbackResult::Pass)
}

#[hdk_extern]
fn grant(_: ()) -> ExternResult<ActionHash> {
    let (anyone, functions) = (CapAccess::Unrestricted, GrantedFunctions::All);
    create_cap_grant(CapGrantEntry::new("greetings".into(), anyone, functions))
}

#[hdk_extern]
fn greet(text: String) -> ExternResult<ActionHash> {
    create_entry(EntryTypes::Greeting(Greeting(text)))
}

#[hdk_extern]
fn read_greeting(hash: ActionHash) -> ExternResult<String> {
    let record = must_get_valid_record(hash)?;
    Ok(Greeting::try_from(record)?.0)
}
