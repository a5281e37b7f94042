//! Findings as case files: those of earlier runs, and new ones.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use dance_engine::case_file::{read_cases, save_case_file};
use dance_report::CaseReport;
use dance_source::yaml;
use happ_cases::checks::{Violation, compares_builds};
use happ_cases::run_context::RunContext;
use happ_cases::runner::{PlannedCase, Purpose};
use happ_cases::script::Script;
use happ_cases::suite::find_scripts;

use crate::error::ExploreError;

/// Where findings are saved, if they are.
pub(super) struct Folder(pub(super) Option<PathBuf>);

/// A case file that has been played, and has failed its check.
pub(super) struct FailingCase {
    pub(super) violation: Violation,
    pub(super) report: CaseReport,
    pub(super) text: String,
    /// The error says why it could not be saved.
    pub(super) file: Option<Result<PathBuf, String>>,
    /// It is not from an earlier run.
    pub(super) is_new: bool,
}

impl Folder {
    pub(super) fn scripts(&self) -> Result<Vec<Script>, ExploreError> {
        let Some(folder) = self.0.as_ref().filter(|it| it.exists()) else {
            return Ok(Vec::new());
        };
        if !folder.is_dir() {
            let why = format!(
                "{} is a file, where a folder of failures is expected",
                folder.display()
            );
            return Err(ExploreError::Settings(why));
        }
        let found = find_scripts(folder);
        let errors = found.broken.iter().flat_map(|it| it.1.diagnostics());
        match Vec::from_iter(errors.cloned()) {
            errors if errors.is_empty() => Ok(found.cases),
            errors => Err(ExploreError::Replay(dance_source::render_all(&errors))),
        }
    }

    /// Saves a new case, and plays it as `dance test` would. One that does not fail is not kept.
    pub(super) fn save_if_failing(
        &self,
        context: &Arc<RunContext>,
        title: &str,
        text: &str,
    ) -> Option<FailingCase> {
        let letters = title.replace(" in ", "-").replace(" on ", "-");
        let stem = letters.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        let stem = format!("{:.100}", stem.trim_matches('-'));
        let stem = if stem.is_empty() { "invariant" } else { &stem };
        let file = self.0.as_ref().map(|folder| {
            let unsaved = |why| format!("it was not saved in {}: {why}", folder.display());
            save_case_file(folder, stem, text).map_err(unsaved)
        });
        let saved = file.as_ref().and_then(|it| it.as_ref().ok());
        let name = saved.map_or(format!("{stem}.yaml"), |it| {
            it.to_string_lossy().into_owned()
        });
        // Builds may differ in other functions too, which are findings of their own.
        let is_it = |it: &Violation| it.title() == title || !compares_builds(&it.check);
        let cases = yaml::read_text(&name, text, read_cases::<Script>).unwrap_or_default();
        let mut plays = cases.into_iter().map(|it| play(context, it.0));
        let failed = plays.find_map(|(report, violations)| {
            Some((report, failing(context, violations, title).filter(is_it)?))
        });
        let Some((report, violation)) = failed else {
            // An interruption stops the play, and must not cost the file.
            let is_void = !dance_engine::interrupt::is_requested();
            saved
                .filter(|_| is_void)
                .inspect(|it| drop(fs::remove_file(it)));
            return None;
        };
        let (text, is_new) = (text.to_owned(), true);
        Some(FailingCase {
            violation,
            report,
            text,
            file,
            is_new,
        })
    }
}

impl FailingCase {
    pub(super) fn of_saved(script: &Script, report: CaseReport, violation: Violation) -> Self {
        let file = PathBuf::from(&*script.origin.file);
        Self {
            violation,
            report,
            text: fs::read_to_string(&file).unwrap_or_default(),
            file: Some(Ok(file)),
            is_new: false,
        }
    }

    /// Takes away a file that this run has saved.
    pub(super) fn discard(self) {
        if let Some(Ok(file)) = self.file.filter(|_| self.is_new) {
            let _ = fs::remove_file(file);
        }
    }
}

/// Also gives what the case's check found, allowed or not. It does not count for coverage.
pub(super) fn play(context: &Arc<RunContext>, script: Script) -> (CaseReport, Vec<Violation>) {
    let mut planned = PlannedCase::new(context.clone(), script);
    planned.purpose = Purpose::Proof;
    let (report, _) = planned.play();
    (report, std::mem::take(&mut *context.violations.lock()))
}

/// The first that is not allowed, or rather one with this title.
pub(super) fn failing(
    context: &RunContext,
    violations: Vec<Violation>,
    title: &str,
) -> Option<Violation> {
    let faults = violations
        .into_iter()
        .filter(|it| !it.is_allowed(&context.app));
    faults.min_by_key(|it| it.title() != title)
}
