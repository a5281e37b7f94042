//! Steps that load.

use std::path::Path;

use dance_report::Difference;
use holons_client::{
    LoadOutcome, TransactionAction, explain_load_errors, flatten_load_set, parse_content_set,
};
use holons_model::{ContentSet, Finding, LoadError, LoadSet, LoadStatus, TemporaryId};

use super::rejection::listed;
use crate::model::{Model, Node, Phase, SPACE, StatedOutcomes};
use crate::planning::refuse_staged_members;
use crate::play::compare::figure;
use crate::play::matching::pair_off;
use crate::play::player::Player;
use crate::play::slips::loads::doubtful_files;
use crate::play::{Checked, agree};
use crate::space::{committed_ids, core_for_case};
use crate::steps::{DanceTestStep, ExpectedLoad, ExpectedLoadError};

const FIGURES: [&str; 6] = [
    "HolonsStaged",
    "HolonsCommitted",
    "LinksCreated",
    "ErrorCount",
    "TotalBundles",
    "TotalLoaderHolons",
];

impl Player<'_> {
    pub(super) fn load_core(&mut self, step: &DanceTestStep) -> Checked {
        match self.runtime.prepared.core_size() {
            0 => self.load_files(step, &core_for_case(self.case), &ExpectedLoad::default()),
            size => agree(self.version_differences(&Vec::from_iter(SPACE + 1..=size))?),
        }
    }

    pub(super) fn load_files(
        &mut self,
        step: &DanceTestStep,
        files: &ContentSet,
        expected: &ExpectedLoad,
    ) -> Checked {
        let result = self.transact(TransactionAction::LoadHolons {
            content_set: files.clone(),
        });
        let Some(response) = self.settle(step, result)? else {
            self.holons.model.has_unread_keys = true;
            return Ok(());
        };
        let outcome = LoadOutcome::read(&response.into_reference()?)?;
        let records = parse_content_set(files).map_err(holons_model::HolonError::from)?;
        self.findings.extend(broken_rules(&outcome));
        let statuses = expected.statuses();
        let mut differences = Vec::new();
        if !statuses.contains(&outcome.status) {
            let statuses: Vec<&str> = statuses.iter().map(LoadStatus::as_str).collect();
            differences.push(Difference::new(
                "status",
                statuses.join(" or "),
                outcome.status,
            ));
        }
        if !pair_off(&expected.errors, &outcome.errors, fits) {
            let found: Vec<_> = outcome.errors.iter().map(summary).collect();
            differences.push(Difference::new(
                "errors",
                listed(&expected.errors),
                listed(&found),
            ));
        }
        agree(differences).map_err(|failure| {
            let known_keys = self.holons.model.live_keys();
            failure.explained_by(explain_load_errors(&outcome.errors, files, known_keys))
        })?;
        let mut differences = Vec::new();
        if outcome.status == LoadStatus::Complete {
            let figures = complete_figures(&records, &self.holons.model);
            differences.extend(figure_differences(figures, &outcome));
        } else {
            let stated = expected.errors.len() as i64;
            differences.extend(figure("ErrorCount", stated, outcome.error_count));
        }
        if let Some((holons, links)) = expected.figures {
            differences.extend(figure("holons", holons, outcome.committed));
            differences.extend(figure("links", links, outcome.links_created));
        }
        agree(differences)?;
        self.warn(self.doubtful_load_errors(expected, &outcome.errors));
        self.warn(doubtful_files(files, &records, outcome.status));
        self.follow_load(&records, &outcome)
    }

    pub(super) fn load_internal(
        &mut self,
        step: &DanceTestStep,
        set_id: &TemporaryId,
        figures: [i64; 6],
        status: LoadStatus,
    ) -> Checked {
        let pool = &self.case.test_session_state.transient_holons;
        pool.holons.iter().try_for_each(refuse_staged_members)?;
        // A context of its own keeps the fixture's ids apart from those of the case's transients.
        let scratch = crate::planning::init_fixture_context();
        scratch.import_transients(pool)?;
        let records = flatten_load_set(&scratch.transient_reference(set_id)?)?;
        let result = self.transact(TransactionAction::LoadRecords {
            load_set: records.clone(),
        });
        let Some(response) = self.settle(step, result)? else {
            return Ok(());
        };
        let outcome = LoadOutcome::read(&response.into_reference()?)?;
        self.findings.extend(broken_rules(&outcome));
        let mut differences = Vec::from_iter(figure("status", status, outcome.status));
        differences.extend(figure_differences(figures, &outcome));
        agree(differences).map_err(|failure| failure.explained_by(&outcome.errors))?;
        self.follow_load(&records, &outcome)
    }

    /// Lets the model load what the runtime loaded, and learns the ids.
    fn follow_load(&mut self, records: &LoadSet, outcome: &LoadOutcome) -> Checked {
        self.holons.model.note_records(records);

        if matches!(outcome.status, LoadStatus::Skipped | LoadStatus::Rejected) {
            agree(Vec::from_iter(figure(
                "HolonsCommitted",
                0,
                outcome.committed,
            )))?;
            return self.check_unchanged("the load was refused, but something changed");
        }
        let known = self.holons.model.versions.len();
        let drafts = self.holons.model.stage_records(records);
        for version in known..self.holons.model.versions.len() {
            // A record points at a holon that a custom step or a zome call saved.
            let key = self
                .holons
                .model
                .key(Node::Version(version))
                .unwrap_or_default()
                .into();
            let saved = self
                .runtime
                .reader()
                .lookup()
                .get_saved_holon_by_key(&key)?;
            self.holons
                .record_version(version, saved.local_id().clone());
        }
        let effect = self.holons.model.commit(&StatedOutcomes::default());
        agree(self.pair_saved(&effect)?)?;
        let model = &self.holons.model;
        let versions: Vec<_> = drafts
            .filter_map(|draft| match model.drafts[draft].phase {
                Phase::Committed(version) => Some(version),
                _ => None,
            })
            .collect();
        let keys = versions
            .iter()
            .filter_map(|it| model.key(Node::Version(*it)));
        let ids = committed_ids(self.runtime.context(), keys)?;
        for (version, (id, _)) in versions.into_iter().zip(ids) {
            self.holons.record_version(version, id);
        }
        agree(self.transaction_differences()?)
    }
}

fn broken_rules(outcome: &LoadOutcome) -> impl Iterator<Item = Finding> {
    let findings = outcome.errors.iter().filter_map(|it| it.finding.clone());
    findings.filter(|it| it.rule().is_some())
}

/// The figures of a load that saves all of `set`, and this many holons that steps staged.
fn complete_figures(set: &LoadSet, model: &Model) -> [i64; 6] {
    let records = || set.bundles.iter().flat_map(|bundle| &bundle.records);
    let holons = records().count();
    [
        holons,
        holons + model.entries_to_save(),
        model.links_in(set),
        0,
        set.bundles.len(),
        holons,
    ]
    .map(|count| count as i64)
}

fn figure_differences(
    expected: [i64; 6],
    outcome: &LoadOutcome,
) -> impl Iterator<Item = Difference> {
    let found = [
        outcome.staged,
        outcome.committed,
        outcome.links_created,
        outcome.error_count,
        outcome.bundles,
        outcome.loader_holons,
    ];
    FIGURES
        .into_iter()
        .zip(expected)
        .zip(found)
        .filter_map(|((name, expected), found)| figure(name, expected, found))
}

fn fits(wanted: &ExpectedLoadError, error: &LoadError) -> bool {
    let is_in = |file: &String| {
        error
            .filename
            .as_ref()
            .is_some_and(|name| Path::new(name).ends_with(file))
    };
    wanted.kind == error.kind
        && wanted
            .key
            .as_ref()
            .is_none_or(|key| error.key.as_ref() == Some(key))
        && wanted.file.as_ref().is_none_or(is_in)
        && wanted
            .mentions
            .iter()
            .all(|text| error.message.contains(text))
}

fn summary(error: &LoadError) -> ExpectedLoadError {
    ExpectedLoadError {
        key: error.key.clone(),
        file: error.filename.clone(),
        ..ExpectedLoadError::new(error.kind)
    }
}
