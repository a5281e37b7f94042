//! What a load has to say, and the response holon that says it.

use holons_model::{
    CorePropertyTypeName as Property, CoreRelationshipTypeName, HolonError, HolonErrorKind,
    HolonReferenceWire, LoadError, LoadSet, LoadStatus, MapBytes, RelationshipsWire, StagedHolon,
    encode, key_of,
};

use super::load_status;
use crate::commit::Attempt;
use crate::context::{Properties, Transients};

/// The most errors that a load describes. `ErrorCount` counts them all.
const MAX_ERRORS_LISTED: usize = 1000;

pub(super) struct Report {
    filenames: Vec<String>,
    /// For each record, its file and where in that file it starts.
    places: Vec<(usize, Option<u64>)>,
    /// The position of the first record in the Nursery.
    first: usize,
    status: LoadStatus,
    pub links: usize,
    committed: usize,
    violations: usize,
    errors: Vec<LoadError>,
    error_count: usize,
}

impl Report {
    pub fn new(set: &LoadSet, first: usize) -> Self {
        let mut places = Vec::new();
        for (file, bundle) in set.bundles.iter().enumerate() {
            places.extend(bundle.records.iter().map(|record| (file, record.offset)));
        }
        Self {
            filenames: set.bundles.iter().map(|it| it.filename.clone()).collect(),
            places,
            first,
            status: LoadStatus::Skipped,
            links: 0,
            committed: 0,
            violations: 0,
            errors: Vec::new(),
            error_count: 0,
        }
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn filename(&self, record: usize) -> Option<&str> {
        Some(self.filenames.get(self.places.get(record)?.0)?)
    }

    pub fn error(
        &mut self,
        record: usize,
        key: &str,
        error: &HolonError,
        unresolved: Option<&str>,
    ) {
        self.add(Some(record), Some(key), || LoadError {
            unresolved_key: unresolved.map(str::to_owned),
            ..LoadError::new(error.kind(), error)
        });
    }

    fn add(&mut self, record: Option<usize>, key: Option<&str>, error: impl FnOnce() -> LoadError) {
        self.error_count += 1;
        if self.errors.len() < MAX_ERRORS_LISTED {
            self.errors.push(LoadError {
                key: key.map(str::to_owned),
                filename: record.and_then(|it| self.filename(it)).map(str::to_owned),
                offset: record.and_then(|it| self.places.get(it)?.1),
                ..error()
            });
        }
    }

    /// Takes in the commit, which also covered what the author had staged.
    pub fn record(&mut self, attempt: &Attempt, nursery: &[StagedHolon]) {
        self.status = load_status(attempt.status());
        self.committed = attempt.saved.len();
        self.violations = attempt.violation_count();
        let mut add = |position: usize, error: &dyn Fn() -> LoadError| {
            let key = key_of(&nursery[position].property_map).map(|key| key.as_str());
            self.add(position.checked_sub(self.first), key, error);
        };
        for (position, _, findings) in &attempt.assessments {
            for finding in findings {
                add(*position, &|| LoadError {
                    finding: Some(finding.clone()),
                    ..LoadError::new(HolonErrorKind::ValidationError, finding)
                });
            }
        }
        for (position, error) in attempt.node_errors.iter().chain(&attempt.link_errors) {
            add(*position, &|| LoadError::new(error.kind(), error));
        }
    }

    pub fn into_response(self, mut transients: Transients) -> HolonReferenceWire {
        let summary = format!(
            "load {}: {} staged, {} committed, {} links, {} errors",
            self.status,
            self.places.len(),
            self.committed,
            self.links,
            self.error_count
        );
        tracing::info!("{summary}");
        let mut properties = Properties::keyed("HolonLoadResponse.1");
        properties.set(Property::LoadCommitStatus, self.status.as_str());
        properties.set(Property::DanceSummary, summary);
        for (name, count) in [
            (Property::HolonsStaged, self.places.len()),
            (Property::HolonsCommitted, self.committed),
            (Property::LinksCreated, self.links),
            (Property::ErrorCount, self.error_count),
            (Property::TotalBundles, self.filenames.len()),
            (Property::TotalLoaderHolons, self.places.len()),
            (Property::ValidationViolationCount, self.violations),
        ] {
            properties.count(name, count);
        }
        let errors = (1..).zip(self.errors).map(|(number, error)| {
            transients.add(describe(number, error), RelationshipsWire::new())
        });
        let mut relationships = RelationshipsWire::new();
        let name = CoreRelationshipTypeName::HasLoadError.as_relationship_name();
        relationships.insert(name, errors.collect());
        transients.add(properties, relationships)
    }
}

fn describe(number: usize, error: LoadError) -> Properties {
    let mut properties = Properties::keyed(&format!("loader-error-{number}"));
    properties.set(Property::ErrorType, error.kind.as_str());
    properties.set(Property::ErrorMessage, error.message);
    for (name, text) in [
        (Property::LoaderHolonKey, error.key),
        (Property::Filename, error.filename),
        (Property::UnresolvedKey, error.unresolved_key),
    ] {
        if let Some(text) = text {
            properties.set(name, text);
        }
    }
    if let Some(offset) = error.offset {
        properties.count(Property::StartUtf8ByteOffset, offset);
    }
    if let Some(Ok(bytes)) = error.finding.as_ref().map(encode) {
        properties.set(Property::Finding, MapBytes(bytes));
    }
    properties
}
