//! Many cases on one `Bootstrap`, each with a verdict of its own.

mod discovery;
mod entry;
mod harness;
mod report;

use std::collections::HashSet;
use std::fmt;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub use discovery::DiscoveredCase;
use entry::Entry;
pub use report::SuiteReport;

use crate::bootstrap::Bootstrap;
use crate::case_file::{self, find_cases};
use crate::language::Origin;
use crate::play::IntoCase;
use crate::report::{CaseReport, Failure, rerun_command};
use crate::script::Script;

type Listener = Arc<dyn Fn(&CaseReport) + Send + Sync>;

/// Named cases that are played side by side, each in a space of its own. A fixture runs only when
/// its case is played, and whatever goes wrong in it is that case's failure.
///
/// ```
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
    bootstrap: Bootstrap,
    entries: Vec<Entry>,
    taken: HashSet<String>,
    filters: Vec<String>,
    threads: Option<usize>,
    listeners: Vec<Listener>,
}

impl Suite {
    /// A suite with no cases yet.
    pub fn new(bootstrap: Bootstrap) -> Self {
        Self {
            bootstrap,
            entries: Vec::new(),
            taken: HashSet::new(),
            filters: Vec::new(),
            threads: None,
            listeners: Vec::new(),
        }
    }

    /// Adds the case that `fixture` plans. Reports call it `name`, which no other case may have.
    #[track_caller]
    pub fn case<C: IntoCase>(
        mut self,
        name: impl Into<String>,
        fixture: impl Fn() -> C + Send + Sync + 'static,
    ) -> Self {
        self.add(Entry::of_fixture(name.into(), Origin::caller(), fixture));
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
        let (fixture, origin, before) = (Arc::new(fixture), Origin::caller(), self.entries.len());
        for (label, row) in rows {
            let (name, fixture) = (format!("{name} [{label}]"), fixture.clone());
            self.add(Entry::of_fixture(name, origin.clone(), move || {
                fixture(&row)
            }));
        }
        if self.entries.len() == before {
            let failure = Failure::new("the table has no rows").at(origin);
            self.add(Entry::failing(name.to_owned(), failure));
        }
        self
    }

    /// Adds every fixture that [`dance_case!`](crate::dance_case) names in this program, in the
    /// order of their names.
    pub fn discovered(mut self) -> Self {
        discovery::entries().into_iter().for_each(|it| self.add(it));
        self
    }

    /// Adds the cases of a YAML file, or of all in a folder and below it, as `file: case`. A file
    /// that cannot be read is one failed case, and so is a folder with no case file.
    #[track_caller]
    pub fn case_files(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let found = find_cases(path);
        if found.scripts.is_empty() && found.broken.is_empty() {
            let failure = Failure::new("the folder has no case files (*.yaml or *.yml)");
            let name = path.to_string_lossy().into_owned();
            self.add(Entry::failing(name, failure.at(Origin::caller())));
        }
        for (name, error) in found.broken {
            let mut entry = Entry::failing(name, Failure::new(error.to_string()));
            entry.hides_cases = true;
            self.add(entry);
        }
        self.scripts(found.scripts)
    }

    pub(crate) fn scripts(mut self, scripts: Vec<Script>) -> Self {
        for script in scripts {
            let (name, origin) = (script.name.clone(), Some(script.origin.clone()));
            self.add(Entry::new(name, origin, move || case_file::plan(&script)));
        }
        self
    }

    fn add(&mut self, mut entry: Entry) {
        if !self.taken.insert(entry.name.clone()) {
            let mut failure = Failure::new("an earlier case of the suite has the same name");
            failure.origin = entry.origin;
            entry = Entry::failing(entry.name, failure);
        }
        self.entries.push(entry);
    }

    /// Plays only the cases whose names contain `text`. A case file that cannot be read still
    /// fails, since nobody knows what its cases are called.
    pub fn filter(mut self, text: &str) -> Self {
        self.filters.push(text.to_owned());
        self
    }

    /// As [`filter`](Self::filter), for the names that `keep` accepts, of the cases added so far.
    pub fn retain(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.entries.retain(|it| it.hides_cases || keep(&it.name));
        self
    }

    /// Plays at most this many cases at once. The default is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Shows `listener` each report as its case ends, on the thread that played it.
    pub fn on_report(mut self, listener: impl Fn(&CaseReport) + Send + Sync + 'static) -> Self {
        self.listeners.push(Arc::new(listener));
        self
    }

    /// Where the cases run.
    pub fn bootstrap(&self) -> &Bootstrap {
        &self.bootstrap
    }

    /// The names of the cases that would be played, in order.
    pub fn names(&self) -> Vec<&str> {
        self.chosen().map(|it| it.name.as_str()).collect()
    }

    /// How many cases would be played.
    pub fn len(&self) -> usize {
        self.chosen().count()
    }

    /// Whether no case would be played.
    pub fn is_empty(&self) -> bool {
        self.chosen().next().is_none()
    }

    fn chosen(&self) -> impl Iterator<Item = &Entry> {
        let matches = |it: &Entry| self.filters.iter().all(|text| it.name.contains(text));
        (self.entries.iter()).filter(move |it| it.hides_cases || matches(it))
    }

    /// Plays the cases, and blocks until all have ended. The reports are in the order listed.
    pub fn run(&self) -> SuiteReport {
        let entries: Vec<_> = self.chosen().collect();
        let reports: Vec<_> = entries.iter().map(|_| OnceLock::new()).collect();
        let (next, rerun) = (AtomicUsize::new(0), rerun_command());
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(entry) = entries.get(index) else {
                    return;
                };
                // A listener or an observer that panics leaves its case with no verdict.
                let played = catch_unwind(AssertUnwindSafe(|| self.play(entry, &rerun)));
                if let Ok(report) = played {
                    reports[index].get_or_init(|| report);
                }
            }
        };
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        std::thread::scope(|scope| {
            for _ in 1..self.threads.unwrap_or_else(cores).min(entries.len()) {
                // Should a thread not start, the others do its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        let lost = |entry: &Entry| {
            CaseReport::unplayed(&entry.name, Failure::new("the case ended with no verdict"))
        };
        (reports.into_iter().zip(entries))
            .map(|(report, entry)| report.into_inner().unwrap_or_else(|| lost(entry)))
            .collect()
    }

    fn play(&self, entry: &Entry, rerun: &str) -> CaseReport {
        let report = entry.play(&self.bootstrap).with_rerun(rerun);
        self.listeners.iter().for_each(|listener| listener(&report));
        report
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
