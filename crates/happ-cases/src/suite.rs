//! Many cases on one hApp, each with a verdict of its own.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use dance_engine::case_file::{DEFAULT_DEADLINE, Found, find_cases};
use dance_engine::player::Playable;
use dance_engine::rerun_command;
use dance_engine::suite::{CaseList, Conditions, Entry};
use dance_report::{CaseReport, Failure, SuiteReport};
use dance_source::Origin;
use libtest_mimic::Arguments;

use crate::app::App;
use crate::run_context::{RunContext, identity, lasting_steps};
use crate::runner::PlannedCase;
use crate::rust::Case;
use crate::script::Script;
use crate::verdict::play_for_verdict;

/// Cases that are played side by side, each on a network of its own.
///
/// ```no_run
/// # mod dance_test { pub use happ_cases as happ; }
/// use dance_test::happ::{App, AppError, Case, Suite};
///
/// fn main() -> Result<std::process::ExitCode, AppError> {
///     let case = Case::new("nothing is listed at first").steps(|d| {
///         d.agent("alice").call("list_posts", ()).returns([(); 0]);
///     });
///     Ok(Suite::new(App::open(".")?).case(case).case_files("tests").main())
/// }
/// ```
#[derive(Clone)]
#[must_use = "a suite plays nothing until `run` or `main`"]
pub struct Suite {
    pub(crate) context: Arc<RunContext>,
    pub(crate) cases: CaseList,
    pub(crate) planned_cases: Vec<PlannedCase>,
}

impl App {
    /// Plays one case, and blocks until it has ended. It never panics: whatever goes wrong is in
    /// the report.
    pub fn play(&self, case: Case) -> CaseReport {
        let planned = case.planned(Arc::new(RunContext::new(self.clone())));
        play_for_verdict(&planned).with_rerun(rerun_command())
    }
}

impl Suite {
    /// A suite with no cases yet. It has a failure for each DNA hash that is not as `dance.yaml` pins it.
    pub fn new(app: App) -> Self {
        let mut cases = CaseList::new(Conditions {
            lane: None,
            deadline: DEFAULT_DEADLINE,
            observers: Vec::new(),
        });
        for (error, number) in app.broken_pins().iter().zip(1..) {
            cases.add(Entry::failing(
                format!("pinned DNA hash {number}"),
                Failure::new(error.to_string()),
            ));
        }
        Self {
            context: Arc::new(RunContext::new(app)),
            cases,
            planned_cases: Vec::new(),
        }
    }

    /// Adds a case. No other may have its name.
    pub fn case(mut self, case: Case) -> Self {
        self.add(case.planned(self.context.clone()));
        self
    }

    /// Adds the cases of a YAML file, or of all in a folder and below it, as `file: case`. A file
    /// that cannot be read is one failed case, and so is a folder with no case file.
    #[track_caller]
    pub fn case_files(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let scripts = self
            .cases
            .take_found(path, find_scripts(path), Some(Origin::caller()));
        self.scripts(scripts)
    }

    /// Plays only the cases whose names contain `text`. A case file that cannot be read still
    /// fails, since nobody knows what its cases are called.
    pub fn filter(mut self, text: &str) -> Self {
        self.cases.filters.push(text.to_owned());
        self
    }

    /// Plays at most this many cases at once. The default is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.cases.threads = Some(threads.max(1));
        self
    }

    /// Plays each case under this many seeds, from its own on, so that one which holds only by luck
    /// fails. A live network has no seeds.
    pub fn seeds(self, count: u64) -> Self {
        self.context.seeds.store(count.max(1), Ordering::Relaxed);
        self
    }

    /// Plays the cases, and blocks until all have ended. The reports are in the order listed.
    pub fn run(&self) -> SuiteReport {
        self.cases.run()
    }

    /// Plays the suite as the `main` of a test target with `harness = false`. Each case is one
    /// test, with libtest's options and output. The run fails if a case does, or if none passes.
    #[must_use = "return this from `main`, or a failure will not fail the run"]
    pub fn main(self) -> ExitCode {
        self.cases.main_with(Arguments::from_args())
    }

    /// A set-up gets a template if two cases have it.
    pub(crate) fn scripts(mut self, scripts: Vec<Script>) -> Self {
        let identities = Vec::from_iter(scripts.iter().map(|it| identity(it, lasting_steps(it))));
        let mut uses: HashMap<&str, usize> = HashMap::new();
        identities
            .iter()
            .for_each(|it| *uses.entry(it).or_default() += 1);
        for (script, identity) in scripts.into_iter().zip(&identities) {
            self.add(PlannedCase {
                shares_setup: uses[identity.as_str()] > 1,
                ..PlannedCase::new(self.context.clone(), script)
            });
        }
        self
    }

    /// The first case that would start a conductor.
    pub(crate) fn first_playable(&self) -> Option<&PlannedCase> {
        let chosen: HashSet<&str> = self.cases.names().collect();
        (self.planned_cases.iter())
            .find(|it| chosen.contains(&*it.script.name) && it.why_not_played().is_none())
    }

    fn add(&mut self, planned: PlannedCase) {
        let (name, origin) = (planned.script.name.clone(), planned.script.origin.clone());
        let steps = if planned.shares_setup {
            lasting_steps(&planned.script)
        } else {
            &[]
        };
        let group = identity(&planned.script, steps);
        self.planned_cases.push(planned.clone());
        let playable: Arc<dyn Playable> = Arc::new(planned.clone());
        let entry = Entry::new(name, Some(origin), move || Ok(playable.clone()));
        (self.cases).add(
            entry
                .in_group(group)
                .played_by(move || play_for_verdict(&planned)),
        );
    }
}

/// Each case is named `file: case`.
pub fn find_scripts(path: &Path) -> Found<Script> {
    find_cases(path, |script: Script, file| Script {
        name: format!("{file}: {}", script.name),
        ..script
    })
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Suite");
        fields.field("app", &self.context.app);
        fields
            .field("cases", &Vec::from_iter(self.cases.names()))
            .finish()
    }
}
