//! Many cases on one `Bootstrap`, each with a verdict of its own.

pub mod discovery;

use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use dance_engine::player::Checked;
use dance_engine::suite::{CaseList, Conditions, Entry};
use dance_report::{CaseReport, Failure, SuiteReport};
use dance_source::Origin;
use libtest_mimic::Arguments;

use crate::bootstrap::Bootstrap;
use crate::case_file;
use crate::case_file::find_cases;
use crate::planning::DancesTestCase;
use crate::runner::{IntoCase, playable};
use crate::script::Script;

/// Named cases that are played side by side, each in a space of its own. A fixture runs only when
/// its case is played, and whatever goes wrong in it is that case's failure.
///
/// ```
/// # use holon_cases as dance_test;
/// use dance_test::prelude::*;
///
/// let report = Suite::new(Bootstrap::in_memory())
///     .table("a title is saved", [("short", "A"), ("empty", "")], |title| {
///         Dance::plan("title", |d| {
///             let book = d.stage("Book").with("Title", *title);
///             d.commit();
///             d.expect(&book).has("Title", *title);
///         })
///     })
///     .run();
/// report.assert_passed();
/// assert_eq!(report.reports()[1].name(), "a title is saved [empty]");
/// ```
#[derive(Clone)]
#[must_use = "a suite plays nothing until `run` or `main`"]
pub struct Suite {
    bootstrap: Arc<Bootstrap>,
    cases: CaseList,
}

impl Suite {
    /// A suite with no cases yet.
    pub fn new(bootstrap: Bootstrap) -> Self {
        let cases = CaseList::new(Conditions {
            lane: bootstrap.lane().ok(),
            deadline: bootstrap.deadline,
            observers: bootstrap.observers.clone(),
        });
        let bootstrap = Arc::new(bootstrap);
        Self { bootstrap, cases }
    }

    /// Adds the case that `fixture` plans. Reports call it `name`, which no other case may have.
    #[track_caller]
    pub fn case<C: IntoCase>(
        mut self,
        name: impl Into<String>,
        fixture: impl Fn() -> C + Send + Sync + 'static,
    ) -> Self {
        self.add_fixture(name.into(), Origin::caller(), fixture);
        self
    }

    /// Adds a case for each named row, as `name [row]`. A table with no rows is a failure.
    #[track_caller]
    pub fn table<R: Send + Sync + 'static, C: IntoCase>(
        mut self,
        name: &str,
        rows: impl IntoIterator<Item = (impl fmt::Display, R)>,
        fixture: impl Fn(&R) -> C + Send + Sync + 'static,
    ) -> Self {
        let (fixture, origin, mut is_empty) = (Arc::new(fixture), Origin::caller(), true);
        for (label, row) in rows {
            let (name, fixture) = (format!("{name} [{label}]"), fixture.clone());
            self.add_fixture(name, origin.clone(), move || fixture(&row));
            is_empty = false;
        }
        if is_empty {
            let failure = Failure::new("the table has no rows").at(origin);
            self.cases.add(Entry::failing(name.to_owned(), failure));
        }
        self
    }

    /// Adds every fixture that [`dance_case!`](crate::dance_case) names in this program, in the
    /// order of their names.
    pub fn discovered(mut self) -> Self {
        for (name, origin, fixture) in discovery::fixtures() {
            self.add_fixture(name, origin, fixture);
        }
        self
    }

    /// Adds the cases of a YAML file, or of all in a folder and below it, as `file: case`. A file
    /// that cannot be read is one failed case, and so is a folder with no case file.
    #[track_caller]
    pub fn case_files(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let scripts = self
            .cases
            .take_found(path, find_cases(path), Some(Origin::caller()));
        self.scripts(scripts)
    }

    #[doc(hidden)]
    pub fn scripts(mut self, scripts: Vec<Script>) -> Self {
        for script in scripts {
            let (name, origin) = (script.name.clone(), script.origin.clone());
            self.add_planned(name, origin, move || case_file::plan(&script));
        }
        self
    }

    fn add_fixture<C: IntoCase>(
        &mut self,
        name: String,
        origin: Origin,
        fixture: impl Fn() -> C + Send + Sync + 'static,
    ) {
        let refused = |error| Failure::new(format!("the fixture could not plan its case: {error}"));
        self.add_planned(name, origin, move || {
            fixture().into_case().map_err(|error| refused(error).into())
        });
    }

    fn add_planned(
        &mut self,
        name: String,
        origin: Origin,
        plan: impl Fn() -> Checked<DancesTestCase> + Send + Sync + 'static,
    ) {
        // A fixture that hangs is left behind, and must not keep the observers alive.
        let bootstrap = Arc::downgrade(&self.bootstrap);
        self.cases
            .add(Entry::new(name.clone(), Some(origin), move || {
                let mut case = plan()?;
                case.name.clone_from(&name);
                let ended = || Failure::new("the suite has ended");
                Ok(playable(case, bootstrap.upgrade().ok_or_else(ended)?))
            }));
    }

    /// Plays only the cases whose names contain `text`. A case file that cannot be read still
    /// fails, since nobody knows what its cases are called.
    pub fn filter(mut self, text: &str) -> Self {
        self.cases.filters.push(text.to_owned());
        self
    }

    /// As [`filter`](Self::filter), for the names that `keep` accepts, of the cases added so far.
    pub fn retain(mut self, keep: impl FnMut(&str) -> bool) -> Self {
        self.cases.retain(keep);
        self
    }

    /// Plays at most this many cases at once. The default is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.cases.threads = Some(threads.max(1));
        self
    }

    /// Shows `listener` each report as its case ends, on the thread that played it.
    pub fn on_report(mut self, listener: impl Fn(&CaseReport) + Send + Sync + 'static) -> Self {
        self.cases.listeners.push(Arc::new(listener));
        self
    }

    /// Where the cases run.
    pub fn bootstrap(&self) -> &Bootstrap {
        &self.bootstrap
    }

    /// The names of the cases that would be played, in order.
    pub fn names(&self) -> Vec<&str> {
        self.cases.names().collect()
    }

    /// How many cases would be played.
    pub fn len(&self) -> usize {
        self.cases.names().count()
    }

    /// Whether no case would be played.
    pub fn is_empty(&self) -> bool {
        self.cases.names().next().is_none()
    }

    /// Plays the cases, and blocks until all have ended. The reports are in the order listed.
    pub fn run(&self) -> SuiteReport {
        self.cases.run()
    }

    /// Plays the suite as the `main` of a test target with `harness = false`. Each case is one
    /// test, with libtest's options and output. One that is skipped, or needs a conductor, shows
    /// as ignored, with its reason.
    ///
    /// The run fails if a case does, or if none passes; but a name filter that matches no case
    /// is no failure, as `cargo test NAME` gives it to every target.
    #[must_use = "return this from `main`, or a failure will not fail the run"]
    pub fn main(self) -> ExitCode {
        self.cases.main_with(Arguments::from_args())
    }
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Suite")
            .field("bootstrap", &self.bootstrap)
            .field("cases", &self.names())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    #[test]
    fn a_run_succeeds_only_if_a_case_passes_and_none_fails() {
        let empty = Suite::new(Bootstrap::in_memory());
        let suite = (empty.clone())
            .case("good", || Dance::plan("", |d| d.expect_count(1)))
            .case("bad", || Dance::plan("", |d| d.expect_count(2)))
            .case("later", || Dance::plan("", |d| d.skip("not today")));
        let log = tempfile::NamedTempFile::new().unwrap();
        let succeeds = |suite: &Suite, words: &[&str]| {
            let start = ["test", "--logfile", log.path().to_str().unwrap()];
            suite
                .cases
                .clone()
                .main_with(Arguments::from_iter(start.iter().chain(words)))
                == ExitCode::SUCCESS
        };
        assert!(succeeds(&suite, &["--skip", "bad"]));
        assert!(
            std::fs::read_to_string(&log)
                .unwrap()
                .contains("skipped: not today")
        );
        assert!(succeeds(&suite, &["of another target"]));
        assert!(!succeeds(&suite, &[]));
        assert!(!succeeds(&suite, &["later"]));
        assert!(!succeeds(&suite, &["--ignored", "--exact", "later"]));
        assert!(!succeeds(&empty, &[]));

        assert!(succeeds(
            &suite,
            &["--list", "--format", "terse", "--ignored"]
        ));
        assert_eq!(std::fs::read_to_string(&log).unwrap(), "later: test\n");
    }
}
