//! Sorts a command's paths by the hApp that their cases are played on, and plays them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use dance_report::stored::seconds;
use happ_cases::test_run::{Passes, Run};
use happ_cases::{App, project};

use super::zome_log::{self, ZomeLog};
use crate::args::{HappOptions, Selection};
use crate::exit::Error;
use crate::report::{Case, Package, text};
use crate::terminal::{self, plain, shell_path, shell_word};

pub struct Jobs {
    happ: Option<PathBuf>,
    paths: Vec<PathBuf>,
    jobs: Vec<Job>,
    log: Option<ZomeLog>,
}

/// The cases that have one hApp and one `dance.yaml`.
struct Job {
    happ: Option<PathBuf>,
    manifest: Option<PathBuf>,
    paths: Vec<PathBuf>,
    /// As last read, with its files' stamps then, unless one changed while it was read.
    app: Option<(App, Option<Vec<Stamp>>)>,
    /// On that hApp, in the last run of a watch.
    passes: Passes,
}

/// A file's size, inode and last change. No program can set that time back.
type Stamp = Option<(u64, u64, SystemTime)>;

/// A file system's clock lags by up to a tick.
const STAMP_LAG: Duration = Duration::from_millis(20);

impl Jobs {
    /// Takes from `paths` those that are played on a hApp: all of them if `happ` is given.
    pub fn take(happ: Option<&Path>, paths: &mut Vec<PathBuf>) -> Result<Self, Error> {
        paths.extend(
            happ.filter(|_| paths.is_empty())
                .map(project::default_cases),
        );
        let is_played_on_one = |path: &mut PathBuf| {
            let is_import_file = path.extension().is_some_and(|it| it == "json");
            let is_named = || project::manifest_for(path).is_some_and(|it| it.1);
            happ.is_some() || (!is_import_file && is_named())
        };
        let paths = Vec::from_iter(paths.extract_if(.., is_played_on_one));
        let log = (!paths.is_empty()).then(zome_log::capture).transpose();
        let log = log.map_err(|source| Error::System {
            action: "keep the zomes' log",
            source,
        })?;
        Ok(Self {
            happ: happ.map(Path::to_owned),
            paths,
            jobs: Vec::new(),
            log,
        })
    }

    /// Before each run, since a `dance.yaml` may come or go during a watch.
    fn sort(&mut self) {
        self.jobs.iter_mut().for_each(|it| it.paths.clear());
        let with_inner =
            |it: &PathBuf| [vec![it.clone()], project::folders_with_settings(it)].concat();
        for path in self.paths.iter().flat_map(with_inner) {
            let manifest = project::manifest_for(&path).map(|it| it.0);
            match self.jobs.iter_mut().find(|it| it.manifest == manifest) {
                Some(job) => job.paths.push(path),
                None => self.jobs.push(Job {
                    happ: self.happ.clone(),
                    manifest,
                    paths: vec![path],
                    app: None,
                    passes: Passes::default(),
                }),
            }
        }
        self.jobs.retain(|it| !it.paths.is_empty());
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// The files and folders that a run reads. Of a hApp that cannot be read, those that it last had.
    pub fn inputs(&mut self) -> Vec<PathBuf> {
        self.sort();
        let mut inputs = Vec::new();
        for job in &mut self.jobs {
            let _ = job.app();
            inputs.extend(job.paths.iter().map(|it| project::cases_at(it)));
            inputs.extend(job.paths.iter().flat_map(|it| project::setup_files(it)));
            inputs.extend(
                job.app
                    .iter()
                    .flat_map(|it| project::read_files(&it.0))
                    .cloned(),
            );
        }
        inputs
    }

    pub fn run(
        &mut self,
        selection: Option<&Selection>,
        options: HappOptions,
        print: &dyn Fn(&str) -> Result<(), Error>,
    ) -> Result<Vec<Package>, Error> {
        self.sort();
        let jobs = self.jobs.iter_mut();
        jobs.map(|job| job.run(selection, options, self.log.clone(), print))
            .collect()
    }
}

impl Job {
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
        (self.app, self.passes) = (Some((app.clone(), then)), Passes::default());
        Ok(app)
    }

    fn run(
        &mut self,
        selection: Option<&Selection>,
        options: HappOptions,
        log: Option<ZomeLog>,
        print: &dyn Fn(&str) -> Result<(), Error>,
    ) -> Result<Package, Error> {
        let (started, spinner) = (Instant::now(), terminal::spinner("reading"));
        let app = self.app()?;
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
        run.on_report(move |_| {
            bar.set_message(format!(
                "{name}: {} of {all} cases",
                done.fetch_add(1, Ordering::Relaxed) + 1
            ))
        });
        let coverage = options.wants_coverage.then(|| run.coverage());
        if options.wants_coverage {
            // A case that is not played again would count for nothing.
            self.passes = Passes::default();
        }
        let (reports, unplayed) = run.play(log, &mut self.passes);
        spinner.finish_and_clear();
        let warnings = text::warnings(package.note_warnings(&reports));
        for report in reports {
            let rerun = self.rerun(report.name(), options);
            let case = Case::from(&report.with_rerun(rerun));
            print(&text::case(&case))?;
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
        words.extend(options.seeds.map(|count| format!("--seeds {count}")));
        words.push(format!("--exact --filter={}", shell_word(case)));
        words.join(" ")
    }
}
