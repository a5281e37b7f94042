//! Plays the cases of one hApp.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use dance_report::stored::seconds;
use happ_cases::project::ZomeSources;
use happ_cases::test_run::{Passes, Run};
use happ_cases::{App, project};

use super::zome_log::ZomeLog;
use super::zomes;
use crate::args::{HappOptions, Selection};
use crate::exit::Error;
use crate::report::{Case, Package, Verdicts, text};
use crate::terminal::{self, plain, shell_path, shell_word};

/// The cases that have one hApp and one `dance.yaml`.
#[derive(Default)]
pub(super) struct Job {
    pub happ: Option<PathBuf>,
    pub manifest: Option<PathBuf>,
    pub paths: Vec<PathBuf>,
    /// Whether the project has built its zomes for this run.
    pub was_built: bool,
    /// The hApp has been read again, and no conductor of the last one can serve it.
    pub needs_new_conductors: bool,
    /// As last read, with its files' stamps then, unless one changed while it was read.
    app: Option<(App, Option<Vec<Stamp>>)>,
    /// On that hApp, in the last run of a watch.
    passes: Passes,
}

/// A file's size, inode and last change. No program can set that time back.
type Stamp = Option<(u64, u64, SystemTime)>;

/// A file system's clock lags by up to a tick.
const STAMP_LAG: Duration = Duration::from_millis(20);
/// Each keeps some of its memory for as long as the process runs.
const STOPPED_CONDUCTORS_BORNE: usize = 4;

impl Job {
    pub fn new(happ: Option<PathBuf>, manifest: Option<PathBuf>, path: PathBuf) -> Self {
        Self {
            happ,
            manifest,
            paths: vec![path],
            ..Self::default()
        }
    }

    /// The files and folders that a run reads. Of a hApp that cannot be read, those that it last had.
    pub fn inputs(&mut self) -> Vec<PathBuf> {
        let _ = self.app();
        let cases = self
            .paths
            .iter()
            .flat_map(|it| [vec![project::cases_at(it)], project::setup_files(it)].concat());
        let files = self.app.iter().flat_map(|it| project::read_files(&it.0));
        cases.chain(files.chain(&self.manifest).cloned()).collect()
    }

    /// Read again only if a file has changed, so that it keeps the types that it has learnt.
    fn app(&mut self) -> Result<App, Error> {
        let stamp = |path: &PathBuf| {
            let file = fs::metadata(path).ok()?;
            let changed = Duration::new(
                file.ctime().try_into().ok()?,
                file.ctime_nsec().try_into().ok()?,
            );
            Some((file.len(), file.ino(), SystemTime::UNIX_EPOCH + changed))
        };
        let stamps = |app: &App| Vec::from_iter(project::read_files(app).iter().map(stamp));
        if let Some((app, _)) = self
            .app
            .as_ref()
            .filter(|(app, then)| Some(stamps(app)) == *then)
        {
            return Ok(app.clone());
        }
        let began = SystemTime::now() - STAMP_LAG;
        let app = project::open(self.happ.as_deref(), self.manifest.as_deref())?;
        let then = Some(stamps(&app)).filter(|all| all.iter().flatten().all(|it| it.2 < began));
        if let Some((last, _)) = &self.app {
            self.needs_new_conductors |= !app.happ.has_the_integrity_of(&last.happ)
                || sweet_stage::stopped_conductors() > STOPPED_CONDUCTORS_BORNE;
        }
        (self.app, self.passes) = (Some((app.clone(), then)), Passes::default());
        Ok(app)
    }

    pub fn run(
        &mut self,
        selection: Option<&Selection>,
        options: HappOptions,
        log: Option<ZomeLog>,
    ) -> Result<Package, Error> {
        let print = |text: &str| {
            if options.prints {
                terminal::print(text)
            } else {
                Ok(())
            }
        };
        let (started, mut app) = (Instant::now(), self.app()?);
        project::require_fresh(&app, self.was_built)?;
        if options.wants_coverage {
            let sources = ZomeSources::find(self.happ.as_deref(), self.manifest.as_deref())?;
            app = zomes::with_lines(
                app,
                options.builds.then_some(&sources),
                options.needs_lines,
                false,
            )?;
        }
        let spinner = terminal::spinner("reading");
        let app = if options.is_live {
            app.live_network()
        } else {
            app
        };
        let mut run = Run::new(app, &self.paths);
        run.seeds(options.seeds.unwrap_or(1));
        if options.is_strict {
            run.strict();
        }
        if options.wants_traces {
            run.trace();
        }
        if let Some(selection) = selection {
            run.retain(|name| selection.has(name));
        }
        run.on_progress(terminal::progress(&spinner));
        run.try_release()?;
        let mut package = Package {
            name: run.name(),
            path: self
                .happ
                .iter()
                .chain(&self.manifest)
                .take(1)
                .map(|it| it.to_string_lossy())
                .collect(),
            sound: run.errors.is_empty() && (run.warnings.is_empty() || !options.is_strict),
            load_seconds: seconds(started.elapsed()),
            diagnostics: run
                .errors
                .iter()
                .chain(&run.warnings)
                .map(Into::into)
                .collect(),
            happ: Some(run.figures()),
            ..Package::default()
        };
        spinner.suspend(|| print(&text::package(&package)))?;

        let (name, all, done, bar) = (
            plain(&package.name).into_owned(),
            run.count(),
            AtomicUsize::new(0),
            spinner.clone(),
        );
        spinner.set_message(format!("{name}: 0 of {all} cases"));
        let verdicts = Verdicts {
            prints: options.prints,
            has_traces: options.wants_traces,
        };
        run.on_report(move |report| {
            bar.suspend(|| verdicts.when_known(report));
            bar.set_message(format!(
                "{name}: {} of {all} cases",
                done.fetch_add(1, Ordering::Relaxed) + 1
            ))
        });
        let coverage = options.wants_coverage.then(|| run.coverage());
        let costs = options.wants_costs.then(|| run.costs());
        if options.wants_coverage || options.wants_costs {
            // A case that is not played again would count for nothing.
            self.passes = Passes::default();
        }
        let (reports, unplayed) = run.play(log, &mut self.passes);
        spinner.finish_and_clear();
        let warnings = text::warnings(package.note_warnings(&reports));
        for report in reports {
            let rerun = self.rerun(report.name(), options);
            let case = Case::from(&report.with_rerun(rerun));
            verdicts.at_the_end(&case)?;
            package.cases.push(case);
        }
        if !warnings.is_empty() {
            print(&warnings)?;
        }
        if unplayed > 0 {
            print(&format!(
                "  {unplayed} of these passed before and have not changed, so they were not played again"
            ))?;
        }
        if let Some((figures, coverage)) = package.happ.as_mut().zip(coverage) {
            let coverage = figures.coverage.insert(coverage());
            print(&format!("\n{coverage}  {}", coverage.headline()))?;
        }
        if let Some((figures, costs)) = package.happ.as_mut().zip(costs) {
            print(&format!("\n{}", figures.costs.insert(costs())))?;
        }
        Ok(package)
    }

    /// The command that runs one case again, from the same folder.
    fn rerun(&self, case: &str, options: HappOptions) -> String {
        let mut words = vec!["dance test".to_owned()];
        words.extend(
            self.happ
                .iter()
                .map(|it| format!("--happ {}", shell_path(it))),
        );
        words.extend(self.paths.iter().map(|it| shell_path(it)));
        words.extend(options.is_strict.then(|| "--strict".to_owned()));
        words.extend(options.is_live.then(|| "--live-network".to_owned()));
        words.extend((!options.builds).then(|| "--no-build".to_owned()));
        words.extend(options.seeds.map(|count| format!("--seeds {count}")));
        words.push(format!("--exact --filter={}", shell_word(case)));
        words.join(" ")
    }
}
