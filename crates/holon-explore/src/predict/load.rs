//! How a load must end.

use std::collections::BTreeSet;

use holon_cases::model::{Node, StatedOutcomes};
use holon_cases::steps::{ExpectedLoad, ExpectedLoadError};
use holons_client::parse_content_set;
use holons_model::{ContentSet, HolonErrorKind, LoadRecord, LoadStatus};

use super::Planner;
use super::findings::findings;

impl Planner<'_> {
    /// Loads `files` into the model, unless they must be refused. `None` for a load that would be
    /// incomplete: what it leaves in the transaction has no name that a statement could use.
    pub(super) fn load(&mut self, files: &ContentSet) -> Option<ExpectedLoad> {
        let set = parse_content_set(files).ok()?;
        let records: Vec<&LoadRecord> = set.bundles.iter().flat_map(|it| &it.records).collect();
        records.first()?;
        let errors = self.record_errors(&records)?;
        if !errors.is_empty() {
            return Some(self.load_ends(LoadStatus::Skipped, errors));
        }
        let mut model = self.model.clone();
        let loaded = model.stage_records(&set);
        let found = findings(self.catalog, &model);
        if !found.is_empty() {
            let errors = found.iter().map(|finding| {
                let error = ExpectedLoadError::new(HolonErrorKind::ValidationError);
                match model.key(Node::Draft(finding.draft)) {
                    Some(key) if loaded.contains(&finding.draft) => error.key(key),
                    _ => error,
                }
            });
            return Some(self.load_ends(LoadStatus::Rejected, errors.collect()));
        }
        if !model.commit(&StatedOutcomes::default()).errors.is_empty() {
            return None;
        }
        self.model = model;
        self.reached
            .note_outcome(format!("load {}", LoadStatus::Complete));
        Some(ExpectedLoad::default())
    }

    fn load_ends(&mut self, status: LoadStatus, errors: Vec<ExpectedLoadError>) -> ExpectedLoad {
        self.reached.note_outcome(format!("load {status}"));
        let expected = ExpectedLoad::default().status(status);
        errors.into_iter().fold(expected, ExpectedLoad::error)
    }

    /// The errors in the records' keys or, if there are none, in their edges.
    fn record_errors(&self, records: &[&LoadRecord]) -> Option<Vec<ExpectedLoadError>> {
        let error = |kind, record: &LoadRecord| ExpectedLoadError::new(kind).key(&record.key);
        let (mut keys, mut errors) = (BTreeSet::new(), Vec::new());
        for record in records {
            if !keys.insert(&record.key) || !self.model.heads_with_key(&record.key).is_empty() {
                errors.push(error(HolonErrorKind::DuplicateError, record));
            }
        }
        if !errors.is_empty() {
            return Some(errors);
        }
        for record in records {
            let targets = record.relationships.iter().flat_map(|it| &it.targets);
            for key in targets.filter(|key| !keys.contains(key)) {
                match self.model.heads_with_key(key).len() {
                    0 => errors.push(error(HolonErrorKind::HolonNotFound, record)),
                    1 => {}
                    _ => return None,
                }
            }
        }
        Some(errors)
    }
}
