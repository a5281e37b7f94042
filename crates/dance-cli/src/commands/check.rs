//! `dance check` and `dance test`: load each package, then run its cases.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use dance_engine::interrupt;
use dance_report::Lane;
use dance_report::words::counted;
use happ_paths::happ_of_cases;
use holon_cases::prelude::{Bootstrap, Suite};
use holon_schema::coverage::CoverageRecorder;
use holon_schema::package::PackageSet;
use indicatif::ProgressBar;

use crate::args::{BuildArg, HappOptions, Selection, SpaceArgs, require_paths};
use crate::exit::{Error, Exit};
use crate::happ::Jobs;
use crate::launcher::Need;
use crate::report::{self, Case, Package, Policy, ReportArgs, Run, Verdicts, text};
use crate::terminal::{self, plain, shell_path, shell_word};

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Package folders or import files; with --happ, case files or their folders. `dance test`
    /// takes `.` if there is none, or with --happ `tests`
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Play the cases on this .happ, .dna or .webhapp, happ.yaml or dna.yaml, or project's folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["core", "lane"])]
    pub happ: Option<PathBuf>,
    #[command(flatten)]
    space: SpaceArgs,
    /// Play each case of a hApp under this many seeds, to find those that hold only by luck
    #[arg(long, value_name = "N", conflicts_with = "live_network", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    seeds: Option<u64>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Show all that a hApp's zomes do in each step, of the cases that pass too
    #[arg(long, conflicts_with = "live_network")]
    trace: bool,
    /// Show what each function of a hApp costs: instructions, host calls, reads and writes
    #[arg(long, conflicts_with = "live_network")]
    costs: bool,
    #[command(flatten)]
    pub build: BuildArg,
    #[command(flatten)]
    pub reports: ReportArgs,
    /// Only `dance test` asks for it.
    #[arg(skip)]
    pub wants_coverage: bool,
}

pub fn run(mut args: Args) -> Result<Exit, Error> {
    if args.paths.is_empty() && args.happ.is_none() {
        return Err(Error::Usage(
            "name a package's folder: dance check <PATH>...".into(),
        ));
    }
    let mut happs = args.take_happs()?;
    args.build(&mut happs)?;
    args.run_once(None, &mut happs)
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        self.need_for(&self.paths)
    }

    /// What the command needs if it is given these paths.
    pub fn need_for(&self, paths: &[PathBuf]) -> Result<Need, Error> {
        require_paths(paths.iter().chain(&self.space.core.core).chain(&self.happ))?;
        let happs = Vec::from_iter(paths.iter().filter_map(|it| happ_of_cases(it)));
        Ok(match &self.happ {
            Some(happ) => Need::Happs(vec![happ.clone()]),
            None if self.space.has_conductors() && happs.len() < paths.len() => Need::Holons,
            None => Need::of_happs(happs),
        })
    }

    /// Leaves in `paths` only the packages of holons.
    pub fn take_happs(&mut self) -> Result<Jobs, Error> {
        let happs = Jobs::take(self.happ.as_deref(), &mut self.paths)?;
        if self.paths.is_empty() && self.space.core.core.is_some() {
            return Err(Error::Usage(
                "--core is for schema packages, and this is a hApp".into(),
            ));
        }
        let for_a_happ = [
            ("--seeds is", self.seeds.is_some()),
            ("--trace is", self.trace),
            ("--costs is", self.costs),
            ("--lcov and --fail-under are", self.reports.needs_lines()),
        ];
        if let Some((flag, _)) = for_a_happ.iter().find(|it| it.1 && happs.is_empty()) {
            return Err(Error::Usage(format!(
                "{flag} for a hApp, and this is a schema package"
            )));
        }
        crate::interrupt::listen()?;
        Ok(happs)
    }

    /// Builds the zomes of each hApp, unless that is not wanted.
    pub fn build(&self, happs: &mut Jobs) -> Result<(), Error> {
        self.reports.check(&[])?;
        match self.build.no_build {
            true => Ok(()),
            false => happs.build(),
        }
    }

    /// The packages' own files and folders, and the Core that was asked for.
    pub fn inputs(&self, mut own: Vec<PathBuf>) -> Vec<PathBuf> {
        own.extend(self.space.core.core.clone());
        own
    }

    /// One whole run: of `dance test` if there is a selection, or else of `dance check`.
    pub fn run_once(&self, selection: Option<&Selection>, happs: &mut Jobs) -> Result<Exit, Error> {
        let started = Instant::now();
        let is_of_happs = self.paths.is_empty() && !happs.is_empty();
        let mut packages = match is_of_happs {
            true => self.reports.check(&[]).map(|()| Vec::new())?,
            false => self.run_packages(selection)?,
        };
        let options = HappOptions {
            is_strict: self.strict,
            is_live: self.space.live_network,
            seeds: self.seeds,
            wants_coverage: self.wants_coverage || self.reports.needs_lines(),
            needs_lines: self.reports.needs_lines(),
            wants_costs: self.costs,
            wants_traces: self.trace,
            builds: !self.build.no_build,
            prints: !self.reports.takes_stdout(),
        };
        packages.extend(happs.run(selection, options)?);
        let policy = Policy {
            needs_cases: selection.is_some() || is_of_happs,
            filter: selection.and_then(|it| it.filter.as_deref()),
        };
        let command = if selection.is_some() { "test" } else { "check" };
        let mut run = Run::new(
            command,
            if is_of_happs {
                Lane::Conductor
            } else {
                self.space.lane()
            },
            packages,
            policy,
            started.elapsed(),
        );
        let problem = interruption(&run).or_else(|| self.reports.shortfall(&run));
        problem.into_iter().for_each(|it| run.fail_for(it));
        self.print(&text::conclusion(&run))?;
        self.reports.write(&run)?;
        Ok(Exit::of(run.passed))
    }

    fn run_packages(&self, selection: Option<&Selection>) -> Result<Vec<Package>, Error> {
        let mut bootstrap = self.space.bootstrap()?;
        if self.reports.needs_graphs() {
            bootstrap = bootstrap.with_graph();
        }
        if self.strict {
            bootstrap = bootstrap.strict();
        }
        let spinner = terminal::spinner("reading");
        let set = PackageSet::read(&self.paths);
        spinner.finish_and_clear();
        self.reports.check(&self.inputs(set.package_paths()))?;
        let packages = (0..set.len()).map(|it| self.run_package(&set, it, &bootstrap, selection));
        packages.collect()
    }

    fn run_package(
        &self,
        set: &PackageSet,
        index: usize,
        bootstrap: &Bootstrap,
        selection: Option<&Selection>,
    ) -> Result<Package, Error> {
        let started = Instant::now();
        let spinner = terminal::spinner(&format!("loading {}", set.name(index)));
        let recorder = self.wants_coverage.then(CoverageRecorder::default);
        let watched = recorder.as_ref().map(|it| it.watch(bootstrap));
        let checked = set.check(index, watched.as_ref().unwrap_or(bootstrap));
        let mut package = report::checked(&checked, self.strict, started.elapsed());
        spinner.suspend(|| self.print(&text::package(&package)))?;

        let suite = checked
            .suite()
            .retain(|name| selection.is_none_or(|it| it.has(name)));
        let verdicts = Verdicts {
            prints: !self.reports.takes_stdout(),
            has_traces: false,
        };
        let reports = with_progress(suite, &package.name, &spinner, verdicts).run();
        spinner.finish_and_clear();
        let warnings = text::warnings(package.note_warnings(reports.reports()));
        for report in reports.into_reports() {
            let rerun = self.rerun(&checked, report.name());
            let case = Case::from(&report.with_rerun(rerun));
            verdicts.at_the_end(&case)?;
            package.cases.push(case);
        }
        if !warnings.is_empty() {
            self.print(&warnings)?;
        }
        if let Some((recorder, loaded)) = recorder.zip(checked.bootstrap()) {
            let coverage = recorder
                .coverage(loaded)
                .map_err(|it| Error::Packages(it.to_string()))?;
            self.print(&format!("\n{}", package.coverage.insert(coverage)))?;
        }
        Ok(package)
    }

    fn print(&self, text: &str) -> Result<(), Error> {
        match self.reports.takes_stdout() {
            true => Ok(()),
            false => terminal::print(text),
        }
    }

    /// The command that runs one case again, from the same folder.
    fn rerun(&self, package: &holon_schema::package::Package, case: &str) -> String {
        let mut words = vec!["dance test".to_owned(), shell_path(package.path())];
        let used = package.core().and_then(|it| it.path.as_deref());
        let mut others = self.paths.iter().filter(|it| *it != package.path());
        let given = others.find(|it| used.is_some_and(|used| *it == Path::new(used)));
        let core = self.space.core.core.as_ref().or(given);
        words.extend(core.map(|folder| format!("--core {}", shell_path(folder))));
        words.extend(self.strict.then(|| "--strict".to_owned()));
        if self.space.lane() != Lane::Memory {
            words.push(format!("--lane {}", self.space.lane()));
        }
        words.extend(self.space.live_network.then(|| "--live-network".to_owned()));
        words.push(format!("--exact --filter={}", shell_word(case)));
        words.join(" ")
    }
}

fn interruption(run: &Run) -> Option<String> {
    let cases = run.packages.iter().flat_map(|it| &it.cases);
    let unfinished = cases
        .filter(|it| it.reason.as_deref() == Some(interrupt::REASON))
        .count();
    (unfinished > 0).then(|| {
        format!(
            "{}, so {} did not run to the end",
            interrupt::REASON,
            counted(unfinished, "case")
        )
    })
}

fn with_progress(suite: Suite, package: &str, spinner: &ProgressBar, verdicts: Verdicts) -> Suite {
    let (package, all, spinner) = (plain(package).into_owned(), suite.len(), spinner.clone());
    let bar = spinner.clone();
    let show = move |done| spinner.set_message(format!("{package}: {done} of {all} cases"));
    show(0);
    let done = AtomicUsize::new(0);
    suite.on_report(move |report| {
        bar.suspend(|| verdicts.when_known(report));
        show(done.fetch_add(1, Ordering::Relaxed) + 1)
    })
}
