//! `dance check` and `dance test`: load each package, then run its cases.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use dance_test::{Bootstrap, Lane, PackageSet, Suite};
use indicatif::ProgressBar;

use crate::args::{SpaceArgs, require_paths};
use crate::exit::{Error, Exit};
use crate::report::{self, Case, Package, Policy, ReportArgs, Run, text};
use crate::terminal::{self, plain, shell_path, shell_word};

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Package folders or import files
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    space: SpaceArgs,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub reports: ReportArgs,
}

/// The cases that `dance test` runs.
#[derive(clap::Args, Clone, Debug)]
pub struct Selection {
    /// Run only the cases whose name contains this text
    #[arg(long, short = 'k', value_name = "TEXT")]
    filter: Option<String>,
    /// Take the filter as a whole name
    #[arg(long, requires = "filter")]
    exact: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    args.require_paths()?;
    args.run_once(None)
}

impl Args {
    pub fn require_paths(&self) -> Result<(), Error> {
        require_paths(self.paths.iter().chain(&self.space.core.core))
    }

    /// The files and folders that a run of `set` reads.
    pub fn inputs(&self, set: &PackageSet) -> Vec<PathBuf> {
        let mut inputs = set.watched_paths();
        inputs.extend(self.space.core.core.clone());
        inputs
    }

    /// One whole run: of `dance test` if there is a selection, or else of `dance check`.
    pub fn run_once(&self, selection: Option<&Selection>) -> Result<Exit, Error> {
        let started = Instant::now();
        let mut bootstrap = self.space.bootstrap()?;
        if self.reports.needs_graphs() {
            bootstrap = bootstrap.with_graph();
        }
        let spinner = terminal::spinner("reading");
        let set = PackageSet::read(&self.paths);
        spinner.finish_and_clear();
        self.reports.check(&self.inputs(&set))?;
        let packages = (0..set.len()).map(|it| self.run_package(&set, it, &bootstrap, selection));
        let packages = packages.collect::<Result<_, _>>()?;
        let policy = Policy {
            needs_cases: selection.is_some(),
            filter: selection.and_then(|it| it.filter.as_deref()),
        };
        let command = if selection.is_some() { "test" } else { "check" };
        let run = Run::new(
            command,
            self.space.lane(),
            packages,
            policy,
            started.elapsed(),
        );
        self.print(&text::conclusion(&run))?;
        self.reports.write(&run)?;
        Ok(Exit::of(run.passed))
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
        let checked = set.check(index, bootstrap);
        let mut package = report::checked(&checked, self.strict, started.elapsed());
        spinner.suspend(|| self.print(&text::package(&package)))?;

        let suite = match selection {
            Some(selection) => selection.apply(checked.suite()),
            None => checked.suite(),
        };
        let reports = with_progress(suite, &package.name, &spinner).run();
        spinner.finish_and_clear();
        for report in reports.into_reports() {
            let rerun = self.rerun(checked.path(), report.name());
            let case = Case::from(&report.with_rerun(rerun));
            self.print(&text::case(&case))?;
            package.cases.push(case);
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
    fn rerun(&self, package: &Path, case: &str) -> String {
        let mut words = vec!["dance test".to_owned(), shell_path(package)];
        let core = self.space.core.core.iter();
        words.extend(core.map(|folder| format!("--core {}", shell_path(folder))));
        if self.space.lane() != Lane::Memory {
            words.push(format!("--lane {}", self.space.lane()));
        }
        words.extend(self.space.live_network.then(|| "--live-network".to_owned()));
        words.push(format!("--exact --filter={}", shell_word(case)));
        words.join(" ")
    }
}

impl Selection {
    fn apply(&self, suite: Suite) -> Suite {
        match &self.filter {
            Some(name) if self.exact => suite.retain(|it| it == name),
            Some(text) => suite.filter(text),
            None => suite,
        }
    }
}

fn with_progress(suite: Suite, package: &str, spinner: &ProgressBar) -> Suite {
    let (package, all, spinner) = (plain(package).into_owned(), suite.len(), spinner.clone());
    let show = move |done| spinner.set_message(format!("{package}: {done} of {all} cases"));
    show(0);
    let done = AtomicUsize::new(0);
    suite.on_report(move |_| show(done.fetch_add(1, Ordering::Relaxed) + 1))
}
