//! One run of `dance test` on a hApp.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use dance_engine::case_file::Found;
use dance_engine::log;
use dance_report::stored::HappFigures;
use dance_report::stored::costs::Costs;
use dance_report::stored::happ_coverage::Coverage;
use dance_report::{CaseReport, Verdict};
use dance_source::Diagnostic;
use sweet_stage::StageError;

use crate::app::{App, AppError};
use crate::project::{cases_at, folders_with_settings, left_beside};
use crate::run_context::ZomeLog;
use crate::steps::StepKind;
use crate::suite::{Suite, find_scripts};

/// The cases that have passed on one hApp, by name, each with all that it said. On a scripted network
/// they would pass again.
#[derive(Default)]
pub struct Passes(HashMap<String, (String, CaseReport)>);

/// The cases of one hApp, read and ready to be played.
pub struct Run {
    suite: Suite,
    /// Of case files that cannot be read, and of DNA hashes that are not as pinned.
    pub errors: Vec<Diagnostic>,
    /// About the hApp, its settings and its case files.
    pub warnings: Vec<Diagnostic>,
}

impl Run {
    /// Reads the case files at these paths.
    pub fn new(mut app: App, paths: &[PathBuf]) -> Self {
        if std::env::var_os("RUST_LOG").is_some() {
            log::install();
        }
        let (mut scripts, mut errors, mut warnings) = (Vec::new(), Vec::new(), app.warnings());
        let mut seen = HashSet::new();
        for path in paths.iter().filter(|it| it.exists()) {
            let Found {
                mut cases,
                broken,
                warnings: unused,
                setup_files,
                ..
            } = find_scripts(&cases_at(path));
            // Those of other settings have a run of their own.
            let apart = folders_with_settings(path);
            let is_own = |file: &str| !apart.iter().any(|it| Path::new(file).starts_with(it));
            cases.retain(|it| is_own(&it.origin.file));
            // A set-up file among them may stop the cases of this run.
            let is_told =
                |file: &str| is_own(file) || setup_files.iter().any(|it| it == Path::new(file));
            let diagnostics = broken.iter().flat_map(|it| it.1.diagnostics());
            errors.extend(
                diagnostics
                    .filter(|it| it.file.as_deref().is_none_or(is_told))
                    .cloned(),
            );
            // The set-up files of a part of `tests` may be used by the rest.
            if cases_at(path).ends_with("tests") {
                let unused = unused.into_iter();
                warnings.extend(unused.filter(|it| it.file.as_deref().is_none_or(is_own)));
            }
            warnings.extend(left_beside(path).iter().map(|it| {
                let warning = Diagnostic::warning(format!("{} is not played", it.display()));
                warning.with_help("move it into the folder `tests`, or name it in the command")
            }));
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
            .collect::<BTreeSet<_>>()
        {
            let is_whole_folder =
                paths.iter().all(|it| it.is_dir()) && errors.is_empty() && !scripts.is_empty();
            if is_whole_folder && !is_in_a_case(&agent) {
                warnings.push(Diagnostic::warning(format!(
                    "dance.yaml names the agent `{agent}`, who is in no case"
                )));
            }
        }
        // A diagnostic is told whatever the filter, so the suite need not fail for them.
        errors.extend(app.broken_pins());
        app.pins.clear();
        let suite = Suite::new(app).scripts(scripts);
        Self {
            suite,
            errors,
            warnings,
        }
    }

    /// How many roles, zomes and functions the hApp has.
    pub fn figures(&self) -> HappFigures {
        self.suite.context.app.catalog.figures()
    }

    /// Gives what the cases have reached by then.
    pub fn coverage(&self) -> impl Fn() -> Coverage + use<> {
        let context = self.suite.context.clone();
        move || context.coverage_counter.lock().coverage(&context.app)
    }

    /// Has the cost of each call counted, and gives what the functions have cost by then.
    pub fn costs(&mut self) -> impl Fn() -> Costs + use<> {
        let context = self.suite.context.clone();
        context.wants_costs.store(true, Ordering::Relaxed);
        move || context.coverage_counter.lock().costs(&context.app)
    }

    /// Keeps the whole trace of every step.
    pub fn trace(&mut self) {
        self.suite.context.is_traced.store(true, Ordering::Relaxed);
    }

    /// What reports call the hApp.
    pub fn name(&self) -> String {
        self.suite.context.app.happ.roles().join("+")
    }

    /// Keeps only the cases of these names.
    pub fn retain(&mut self, keep: impl FnMut(&str) -> bool) {
        self.suite.cases.retain(keep);
    }

    /// Fails a case that has a warning.
    pub fn strict(&mut self) {
        self.suite.context.is_strict.store(true, Ordering::Relaxed);
    }

    /// Plays each case under this many seeds.
    pub fn seeds(&mut self, count: u64) {
        self.suite
            .context
            .seeds
            .store(count.max(1), Ordering::Relaxed);
    }

    /// How many cases would be played.
    pub fn count(&self) -> usize {
        self.suite.cases.names().count()
    }

    /// Tells `listener` of each slow step before a case can start.
    pub fn on_progress(&mut self, listener: impl Fn(&str) + Send + Sync + 'static) {
        *self.suite.context.progress.lock() = Some(Arc::new(listener));
    }

    /// Gives `listener` each report, as its case ends.
    pub fn on_report(&mut self, listener: impl Fn(&CaseReport) + Send + Sync + 'static) {
        self.suite.cases.listeners.push(Arc::new(listener));
    }

    /// Zomes of another release may work here, unless their `init` makes a grant. Only a try tells.
    pub fn try_release(&self) -> Result<(), AppError> {
        let (context, Some(warning)) =
            (&self.suite.context, &self.suite.context.app.release_warning)
        else {
            return Ok(());
        };
        match self
            .suite
            .first_playable()
            .map(|it| context.try_out(&it.script))
        {
            Some(Err(why)) if why.contains(warning) => Err(StageError::Invalid(why).into()),
            _ => Ok(()),
        }
    }

    /// Plays the cases that `passes` does not have, and leaves in it all that passed. Also gives how
    /// many were not played again.
    pub fn play(mut self, log: Option<ZomeLog>, passes: &mut Passes) -> (Vec<CaseReport>, usize) {
        let names = Vec::from_iter(self.suite.cases.names().map(str::to_owned));
        let mut texts: HashMap<String, String> = HashMap::new();
        for script in self.suite.planned_cases.iter().map(|it| &it.script) {
            // A name that is used twice is a failure, and has no text to be known by.
            let text = texts.entry(script.name.clone()).and_modify(String::clear);
            let text = text.or_insert_with(|| format!("{script:?}"));
            // Another build may have changed, and no file of this one.
            if script.happ.is_some() || script.has_step(StepKind::is_an_upgrade) {
                text.clear();
            }
        }
        if self.suite.context.app.is_live {
            texts.clear();
        }
        let mut kept = std::mem::take(&mut passes.0);
        kept.retain(|name, (text, _)| !text.is_empty() && texts.get(name) == Some(text));
        for (_, report) in names.iter().filter_map(|it| kept.get(it)) {
            self.suite
                .cases
                .listeners
                .iter()
                .for_each(|listener| listener(report));
        }
        self.retain(|name| !kept.contains_key(name));
        let (unplayed, mut played) = (names.len() - self.count(), self.play_all(log).into_iter());
        let reports = names
            .iter()
            .filter_map(|it| kept.remove(it).map(|it| it.1).or_else(|| played.next()));
        let reports = Vec::from_iter(reports);
        for report in reports.iter().filter(|it| it.verdict() == Verdict::Passed) {
            let name = report.name().to_owned();
            passes.0.extend(
                texts
                    .remove(&name)
                    .map(|text| (name, (text, report.clone()))),
            );
        }
        (reports, unplayed)
    }

    /// A line of `log` does not say whose it is, so it is kept only of a case that plays alone.
    fn play_all(self, log: Option<ZomeLog>) -> Vec<CaseReport> {
        let is_alone =
            self.count() == 1 || std::thread::available_parallelism().is_ok_and(|it| it.get() == 1);
        *self.suite.context.log.lock() = log.clone().filter(|_| is_alone);
        let reports = self.suite.run().into_reports();
        log.iter().for_each(|take| drop(take()));
        reports
    }
}
