//! Named cases that are played side by side, each with a verdict of its own.

mod entry;
mod harness;
mod queue;

use std::collections::HashSet;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use dance_report::{CaseReport, Failure, SuiteReport, tell_uncaptured};
use dance_source::Origin;
pub use entry::{Conditions, Entry};
use parking_lot::Mutex;
use queue::CaseQueue;

use crate::case_file::Found;
use crate::rerun_command;

type Listener = Arc<dyn Fn(&CaseReport) + Send + Sync>;

/// The cases of a suite, whatever their subject.
#[derive(Clone)]
pub struct CaseList {
    conditions: Conditions,
    entries: Vec<Entry>,
    taken: HashSet<String>,
    /// A case is played only if its name contains each of these.
    pub filters: Vec<String>,
    /// How many cases play at once. The default is one for each core.
    pub threads: Option<usize>,
    /// Each is given every report, as its case ends.
    pub listeners: Vec<Listener>,
}

impl CaseList {
    /// A list with no cases yet.
    pub fn new(conditions: Conditions) -> Self {
        Self {
            conditions,
            entries: Vec::new(),
            taken: HashSet::new(),
            filters: Vec::new(),
            threads: None,
            listeners: Vec::new(),
        }
    }

    /// Adds a case. It fails if an earlier one has its name.
    pub fn add(&mut self, mut entry: Entry) {
        if !self.taken.insert(entry.name.clone()) {
            let mut failure = Failure::new("an earlier case of the suite has the same name");
            failure.origin = entry.origin;
            entry = Entry::failing(entry.name, failure);
        }
        self.entries.push(entry);
    }

    /// Adds a failure for each file that cannot be read, or for a folder with no case file, tells
    /// of set-up files that nothing uses, and gives the cases that were found at `path`.
    pub fn take_found<C>(
        &mut self,
        path: &Path,
        found: Found<C>,
        origin: Option<Origin>,
    ) -> Vec<C> {
        if found.cases.is_empty() && found.broken.is_empty() {
            let mut failure = Failure::new("the folder has no case files (*.yaml or *.yml)");
            failure.origin = origin;
            self.add(Entry::failing(path.to_string_lossy().into_owned(), failure));
        }
        for (name, error) in found.broken {
            let mut entry = Entry::failing(name, Failure::new(error.to_string()));
            entry.hides_cases = true;
            self.add(entry);
        }
        found.warnings.iter().for_each(tell_uncaptured);
        found.cases
    }

    /// Keeps the cases of these names, and each that stands for a file that cannot be read.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.entries.retain(|it| it.hides_cases || keep(&it.name));
    }

    /// Of the cases that would be played, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.chosen().map(|it| it.name.as_str())
    }

    fn chosen(&self) -> impl Iterator<Item = &Entry> {
        let matches = |it: &Entry| self.filters.iter().all(|text| it.name.contains(text));
        (self.entries.iter()).filter(move |it| it.hides_cases || matches(it))
    }

    /// Plays the cases, and gives their reports in the order listed.
    pub fn run(&self) -> SuiteReport {
        let entries: Vec<_> = self.chosen().collect();
        let reports: Vec<_> = entries.iter().map(|_| OnceLock::new()).collect();
        let (queue, rerun) = (
            Mutex::new(CaseQueue::new(entries.iter().map(|it| &*it.group))),
            rerun_command(),
        );
        let work = || {
            let mut group = None;
            let mut next = || queue.lock().next(&mut group);
            while let Some(index) = next() {
                let entry = entries[index];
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
        let report = entry.play(&self.conditions).with_rerun(rerun);
        self.listeners.iter().for_each(|listener| listener(&report));
        report
    }
}
