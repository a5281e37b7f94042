//! The two bundled Cores, one for each of MAP's formats, and which of them a package is written for.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use holons_client::parse_content_set;
use holons_model::{ContentSet, FileData, LoadRecord, LoadSet};

use crate::planning::DancesTestCase;
use crate::steps::DanceTestStep;

static TODAYS: LazyLock<Arc<ContentSet>> =
    LazyLock::new(|| embedded("core-schema", holons_happ::core_schema_files()));
static OLDER: LazyLock<Arc<ContentSet>> =
    LazyLock::new(|| embedded("older-core-schema", holons_happ::older_core_schema_files()));

fn embedded(folder: &str, files: &[(&str, &str)]) -> Arc<ContentSet> {
    let file = |(name, text): &(&str, &str)| FileData {
        filename: format!("{folder}/{name}"),
        raw_contents: (*text).to_owned(),
    };
    let files_to_load = files.iter().map(file).collect();
    Arc::new(ContentSet { files_to_load })
}

/// Whether these files are one of the bundled Cores.
pub fn is_bundled(files: &Arc<ContentSet>) -> bool {
    [&*TODAYS, &*OLDER].contains(&files)
}

/// Today's Core if the records name its schema or one of its constraints. Anything else may have
/// been written for the older one, and keeps its verdicts there.
pub fn core_for<'a>(sets: impl IntoIterator<Item = &'a LoadSet>) -> Arc<ContentSet> {
    let bundles = sets.into_iter().flat_map(|it| &it.bundles);
    let records: Vec<&LoadRecord> = bundles.flat_map(|it| &it.records).collect();
    let edges = records.iter().flat_map(|it| &it.relationships);
    let mut signs: HashSet<&String> = edges
        .flat_map(|it| &it.targets)
        .filter(|it| is_only_todays(it))
        .collect();
    for record in &records {
        signs.remove(&record.key);
    }
    Arc::clone(if signs.is_empty() { &OLDER } else { &TODAYS })
}

/// The same for a case that loads its schema itself.
pub(crate) fn core_for_case(case: &DancesTestCase) -> Arc<ContentSet> {
    let loaded = |step: &DanceTestStep| {
        let DanceTestStep::LoadFiles { content_set, .. } = step else {
            return None;
        };
        parse_content_set(content_set).ok()
    };
    core_for(&Vec::from_iter(case.steps.iter().filter_map(loaded)))
}

fn is_only_todays(key: &str) -> bool {
    const KINDS: [&str; 4] = ["Cardinality", "StringLength", "BytesLength", "NumericRange"];
    let kind = key.strip_suffix("Constraint.ConstraintType");
    key == holons_happ::CORE_SCHEMA
        || key.ends_with(".CardinalityConstraint")
        || kind.is_some_and(|it| KINDS.contains(&it))
}
