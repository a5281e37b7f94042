//! What differs between the releases of Holochain, and zomes that were built for another.

use std::collections::BTreeSet;

use happ_release::{BuiltWith, Mismatch};
use holochain::prelude::{
    CapGrantEntry, CreateCloneCellPayload, DnaModifiersOpt, GrantedFunctions, SerializedBytes,
    YamlProperties,
};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::error::{During, Result, StageError, warn};

/// Each release has one of these constructors, and its own is found before the stand-in.
#[allow(dead_code, reason = "each release uses one")]
trait LackingConstructor: Sized {
    fn new(_: String, _: IgnoredAny, _: GrantedFunctions) -> Option<Self> {
        None
    }

    fn new_zome_call_grant(_: String, _: IgnoredAny, _: GrantedFunctions) -> Option<Self> {
        None
    }
}

impl LackingConstructor for CapGrantEntry {}

/// The same grant with other functions. None if it grants no zome call.
#[allow(clippy::useless_conversion, reason = "each release needs one")]
pub(crate) fn with_functions(
    grant: &CapGrantEntry,
    change: impl Fn(GrantedFunctions) -> GrantedFunctions,
) -> Option<CapGrantEntry> {
    fn part<T: DeserializeOwned>(value: &rmpv::Value) -> Option<T> {
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).ok()?).ok()
    }
    let grant: rmpv::Value = rmp_serde::from_slice(&rmp_serde::to_vec_named(grant).ok()?).ok()?;
    let tag = || part(&grant["tag"]);
    if let Some(functions) = part(&grant["functions"]) {
        return CapGrantEntry::new(tag()?, part(&grant["access"])?, change(functions)).into();
    }
    let functions = change(part(&grant["capability"]["value"]["functions"])?);
    CapGrantEntry::new_zome_call_grant(tag()?, part(&grant["constraint"])?, functions).into()
}

/// It is read as a client's request is, so a field that a later release adds stays empty.
pub(crate) fn clone_request(
    role_name: String,
    modifiers: DnaModifiersOpt<YamlProperties>,
    membrane_proof: Option<SerializedBytes>,
) -> Result<CreateCloneCellPayload> {
    const ACTION: &str = "describe a clone";
    #[derive(Serialize)]
    struct Fields {
        role_name: String,
        modifiers: DnaModifiersOpt<YamlProperties>,
        membrane_proof: Option<SerializedBytes>,
    }
    let fields = Fields {
        role_name,
        modifiers,
        membrane_proof,
    };
    rmp_serde::from_slice(&rmp_serde::to_vec_named(&fields).during(ACTION)?).during(ACTION)
}

/// Whether the zomes' `validate` sees a grant that a client makes through the admin interface.
pub(crate) fn validates_a_clients_grant() -> bool {
    holochain::HOLOCHAIN_VERSION != "0.7.0"
}

/// None if a zome that was built so suits this Holochain.
pub(crate) fn mismatch_of(zome: &str, built_with: Option<BuiltWith>) -> Option<Mismatch> {
    Mismatch::of(
        zome,
        built_with?,
        holochain::HOLOCHAIN_VERSION.parse().ok()?,
    )
}

/// The warnings that this process has given.
static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Refuses zomes that cannot work, and warns, once in a process, of those that may not.
pub(crate) fn check(mismatches: &[Mismatch]) -> Result<()> {
    let is_news = |it: &Mismatch| !TOLD.lock().contains(&it.to_string());
    let is_news = mismatches.first().is_some_and(is_news);
    if let Some(text) = take_warning(mismatches)?.filter(|_| is_news) {
        warn(&text);
    }
    Ok(())
}

/// As [`check`], but gives the warning, which counts as told.
pub(crate) fn take_warning(mismatches: &[Mismatch]) -> Result<Option<String>> {
    if let Some(fatal) = mismatches.iter().find(|mismatch| mismatch.is_fatal()) {
        return Err(StageError::Invalid(fatal.to_string()));
    }
    let text = mismatches.first().map(Mismatch::to_string);
    TOLD.lock().extend(text.clone());
    Ok(text)
}
