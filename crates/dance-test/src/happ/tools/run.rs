//! One run of `dance test` on a hApp.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use holons_client::Diagnostic;
use sweet_stage::StageError;

use crate::engine::case_file::{Found, MANIFEST_NAMES, manifest_in};
use crate::engine::report::stored::HappFigures;
use crate::engine::report::{CaseReport, Verdict};
use crate::happ::app::{App, AppError, names_a_happ};
use crate::happ::suite::{Suite, find_scripts};
use crate::happ::venue::ZomeLog;

const TESTS_FOLDER: &str = "tests";

/// The nearest `dance.yaml` at or above a case file or a folder, and whether it names a hApp.
pub fn manifest_for(path: &Path) -> Option<(PathBuf, bool)> {
    let depth = std::path::absolute(path).map_or(0, |it| it.components().count());
    let start = if path.is_dir() { path } else { path.parent()? };
    let up = |it: &PathBuf| {
        Some(if it.file_name().is_some() {
            it.parent()?.to_owned()
        } else {
            it.join("..")
        })
    };
    let mut folders = std::iter::successors(Some(start.to_owned()), up).take(depth);
    let manifest =
        folders.find_map(|it| manifest_in(&it).unwrap_or_else(|_| Some(it.join("dance.yaml"))))?;
    let is_of_a_happ = names_a_happ(&manifest);
    Some((manifest, is_of_a_happ))
}

/// The hApp at `happ`, or else the manifest's, with the settings of `manifest` or else its own.
pub fn open(happ: Option<&Path>, manifest: Option<&Path>) -> Result<App, AppError> {
    if let Some(folder) = manifest.and_then(Path::parent) {
        manifest_in(folder).map_err(AppError::Settings)?;
    }
    match (happ, manifest) {
        (Some(happ), None) => App::open(happ),
        (Some(happ), Some(manifest)) if happ == manifest => App::open(happ),
        _ => App::configured(happ, manifest),
    }
}

pub fn read_files(app: &App) -> &[PathBuf] {
    &app.files
}

/// `tests`, unless only the project at `happ` has cases, or that lies within this folder with a
/// `dance.yaml` of its own.
pub fn default_cases(happ: &Path) -> PathBuf {
    let has_cases = |folder: &Path| {
        let found = folder
            .is_dir()
            .then(|| find_scripts(folder))
            .unwrap_or_default();
        !found.cases.is_empty() || !found.broken.is_empty()
    };
    let (own, of_project) = (PathBuf::from(TESTS_FOLDER), happ.join(TESTS_FOLDER));
    let real = |path: &Path| std::fs::canonicalize(path).ok();
    let is_within = real(happ)
        .zip(real(Path::new(".")))
        .is_some_and(|(it, here)| it != here && it.starts_with(here));
    let stands_alone = is_within && matches!(manifest_in(happ), Ok(Some(_)));
    match has_cases(&of_project) && (stands_alone || !has_cases(&own)) {
        true => of_project,
        false => own,
    }
}

/// A `dance.yaml` stands for its folder, and a folder with one has its cases in `tests`, if that is there.
pub fn cases_at(path: &Path) -> PathBuf {
    let is_manifest = MANIFEST_NAMES.iter().any(|name| path.ends_with(name));
    let folder = path.parent().filter(|_| is_manifest).unwrap_or(path);
    let folder = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    let tests = folder
        .strip_prefix(".")
        .unwrap_or(folder)
        .join(TESTS_FOLDER);
    match matches!(manifest_in(folder), Ok(Some(_))) && tests.is_dir() {
        true => tests,
        false => folder.to_owned(),
    }
}

pub struct Run {
    suite: Suite,
    /// Of case files that cannot be read.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Run {
    pub fn new(app: App, paths: &[PathBuf]) -> Self {
        let (mut scripts, mut errors, mut warnings) = (Vec::new(), Vec::new(), app.warnings());
        let mut seen = HashSet::new();
        for path in paths.iter().filter(|it| it.exists()) {
            let Found { cases, broken, .. } = find_scripts(&cases_at(path));
            errors.extend(broken.iter().flat_map(|it| it.1.diagnostics().to_vec()));
            let files: HashSet<_> = cases.iter().map(|it| it.origin.file.clone()).collect();
            let real = |file: &str| std::fs::canonicalize(file).unwrap_or_else(|_| file.into());
            let new: HashSet<_> = files
                .into_iter()
                .filter(|it| seen.insert(real(it)))
                .collect();
            scripts.extend(cases.into_iter().filter(|it| new.contains(&it.origin.file)));
        }
        let is_in_a_case = |agent: &&String| scripts.iter().any(|it| it.agents.contains(agent));
        for agent in app
            .singled_out()
            .into_iter()
            .chain(&app.mentioned)
            .collect::<std::collections::BTreeSet<_>>()
        {
            let is_whole_folder =
                paths.iter().all(|it| it.is_dir()) && errors.is_empty() && !scripts.is_empty();
            if is_whole_folder && !is_in_a_case(&agent) {
                warnings.push(Diagnostic::warning(format!(
                    "dance.yaml names the agent `{agent}`, who is in no case"
                )));
            }
        }
        let suite = Suite::new(app).scripts(scripts);
        Self {
            suite,
            errors,
            warnings,
        }
    }

    pub fn figures(&self) -> HappFigures {
        let app = &self.suite.venue.app;
        HappFigures {
            roles: app.happ.roles().len(),
            zomes: app.catalog.zomes.len(),
            functions: app
                .catalog
                .zomes
                .iter()
                .map(|it| it.offered().count())
                .sum(),
        }
    }

    pub fn name(&self) -> String {
        self.suite.venue.app.happ.roles().join("+")
    }

    pub fn retain(&mut self, keep: impl FnMut(&str) -> bool) {
        self.suite.cases.retain(keep);
    }

    pub fn count(&self) -> usize {
        self.suite.cases.names().count()
    }

    pub fn on_progress(&mut self, listener: impl Fn(&str) + Send + Sync + 'static) {
        *self.suite.venue.progress.lock() = Some(Arc::new(listener));
    }

    pub fn on_report(&mut self, listener: impl Fn(&CaseReport) + Send + Sync + 'static) {
        self.suite.cases.listeners.push(Arc::new(listener));
    }

    /// Zomes of another release may work here, unless their `init` makes a grant. Only a try tells.
    pub fn try_release(&self) -> Result<(), AppError> {
        let (venue, Some(warning)) = (&self.suite.venue, &self.suite.venue.app.release_warning)
        else {
            return Ok(());
        };
        match self
            .suite
            .first_playable()
            .map(|it| venue.template(&it.script, it.shares_setup))
        {
            Some(Err(why)) if why.contains(warning) => Err(StageError::Invalid(why).into()),
            _ => Ok(()),
        }
    }

    /// A line of `log` does not say whose it is. So if zomes logged while several cases played, each
    /// that failed is played again alone.
    pub fn play(mut self, log: Option<ZomeLog>) -> Vec<CaseReport> {
        let venue = self.suite.venue.clone();
        let is_alone =
            self.count() == 1 || std::thread::available_parallelism().is_ok_and(|it| it.get() == 1);
        *venue.log.lock() = log.clone().filter(|_| is_alone);
        let mut reports = self.suite.run().into_reports();
        if is_alone || log.as_ref().is_none_or(|take| take().is_empty()) {
            return reports;
        }
        let failed_step = |it: &CaseReport| {
            it.failure()
                .filter(|_| it.verdict() == Verdict::Failed)?
                .step
        };
        let failed = reports.iter().filter(|it| failed_step(it).is_some());
        let failed: HashSet<_> = failed.map(|it| it.name().to_owned()).collect();
        *venue.log.lock() = log;
        self.suite.cases.listeners.clear();
        self.retain(|name| failed.contains(name));
        let again = self.suite.threads(1).run().into_reports();
        let mut again: HashMap<_, _> = again
            .into_iter()
            .rev()
            .map(|it| (it.name().to_owned(), it))
            .collect();
        for report in &mut reports {
            if let Some(second) = again
                .remove(report.name())
                .filter(|it| failed_step(it) == failed_step(report))
            {
                *report = second;
            }
        }
        reports
    }
}
