//! The first pass of a load: one staged holon for each record, and the errors in their keys.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use holons_model::{
    BaseValue, CorePropertyTypeName, HolonError, LoadRecord, LoadRelationship, LoadSet,
    PvlViolation, StagedHolon, ToBaseValue, check_properties, key_of,
};

use super::report::Report;
use crate::commit::nul_refusal;
use crate::context::FreshIds;
use crate::storage::HolonStore;

/// The longest key that the tag of a link can carry.
const MAX_KEY_BYTES: usize = 256;

/// The records of a load, in order, before their edges are resolved.
#[derive(Default)]
pub(super) struct Staged {
    pub entries: Vec<StagedHolon>,
    pub edges: Vec<Vec<LoadRelationship>>,
    pub by_key: HashMap<String, usize>,
    pub unused_keys: HashSet<String>,
    pub has_key_errors: bool,
}

pub(super) fn stage_records(
    store: &HolonStore,
    set: LoadSet,
    ids: &mut FreshIds,
    report: &mut Report,
) -> Result<Staged, HolonError> {
    let mut staged = Staged::default();
    for record in set.bundles.into_iter().flat_map(|bundle| bundle.records) {
        let index = staged.entries.len();
        if let Some(error) = staged.claim_key(store, &record, report)? {
            report.error(index, &record.key, &error, None);
        }
        let mut properties = record.properties;
        properties.insert(
            CorePropertyTypeName::Key.as_property_name(),
            record.key.to_base_value(),
        );
        staged
            .entries
            .push(StagedHolon::for_create(ids.mint(), properties));
        staged.edges.push(record.relationships);
    }
    staged.has_key_errors = report.has_errors();
    Ok(staged)
}

impl Staged {
    /// Returns what is wrong with the record's key, and fails only if the space cannot be read.
    fn claim_key(
        &mut self,
        store: &HolonStore,
        record: &LoadRecord,
        report: &Report,
    ) -> Result<Option<HolonError>, HolonError> {
        let key = &record.key;
        let stated = record.properties.get("Key").map(BaseValue::as_str);
        if key.trim().is_empty() {
            return Ok(Some(HolonError::EmptyField(
                "a record has a blank key".into(),
            )));
        } else if stated.is_some_and(|stated| stated != Some(key)) {
            let cause = format!("{key} has a Key property that is not its key");
            return Ok(Some(HolonError::InvalidParameter(cause)));
        }
        match self.by_key.entry(key.clone()) {
            Entry::Vacant(slot) => slot.insert(self.entries.len()),
            Entry::Occupied(first) => {
                let file = report.filename(*first.get()).unwrap_or_default();
                let cause = format!("the key {key} is already used in {file}");
                return Ok(Some(HolonError::DuplicateError(cause)));
            }
        };
        if store.key_holders(key)?.is_empty() {
            self.unused_keys.insert(key.clone());
            return Ok(None);
        }
        match store.head_by_key(key) {
            Ok(None) => Ok(None),
            Ok(Some(_))
            | Err(HolonError::DuplicateError(_) | HolonError::MultipleLineageHeads(_)) => {
                let cause = format!("a holon with the key {key} is already saved");
                Ok(Some(HolonError::DuplicateError(cause)))
            }
            Err(error) => Err(error),
        }
    }
}

/// Finds the records that Integrity would refuse, which a commit would save the others without.
pub(super) fn preflight(entries: &[StagedHolon], report: &mut Report) {
    for (index, entry) in entries.iter().enumerate() {
        let key = key_of(&entry.property_map).map_or("", |key| key.as_str());
        if let Err(violation) = check_properties(&entry.property_map) {
            report.error(index, key, &violation.into(), None);
        } else if key.len() > MAX_KEY_BYTES {
            report.error(index, key, &PvlViolation::CanonicalKeyTooLarge.into(), None);
        } else if let Some(refusal) = nul_refusal(key) {
            report.error(index, key, &refusal, None);
        }
    }
}
