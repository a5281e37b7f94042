//! An exploration's settings.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dance_source::Origin;
use happ_cases::app::App;
use happ_cases::judge::Rule;
use happ_cases::run_context::Listener;
use happ_cases::rust::{Scene, play_apart};

/// Makes up calls by several agents from a hApp's own types, and holds them to checks that need no
/// model of it.
///
/// ```no_run
/// # mod dance_test { pub mod happ { pub use {happ_cases::App, happ_explore::*}; } }
/// use dance_test::happ::{App, Exploration};
///
/// let report = Exploration::new(App::open("examples/forum")?)
///     .cases(50)
///     .invariant("no post is listed twice", |d| {
///         let mut posts: Vec<String> = d.agent("bob").call("list_posts", ()).value();
///         posts.sort();
///         assert!(posts.windows(2).all(|pair| pair[0] != pair[1]));
///     })
///     .run()?;
/// report.assert_passed();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "an exploration does nothing until it is run"]
pub struct Exploration {
    pub(super) app: App,
    pub(super) old: Option<PathBuf>,
    pub(super) seed: u64,
    pub(super) cases: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) steps: usize,
    pub(super) agents: usize,
    pub(super) only: Vec<String>,
    pub(super) skipped: Vec<String>,
    pub(super) failures: Option<PathBuf>,
    pub(super) corpus: Option<PathBuf>,
    pub(super) threads: Option<usize>,
    pub(super) examples: Vec<PathBuf>,
    pub(super) rules: Vec<(String, Rule)>,
    pub(crate) on_set_up: Option<Listener>,
    pub(super) on_progress: Arc<dyn Fn(u64, usize) + Send + Sync>,
}

impl Exploration {
    /// Two agents and cases of 25 steps, from seed 0, for one minute.
    pub fn new(app: App) -> Self {
        Self {
            app,
            old: None,
            seed: 0,
            cases: None,
            time: None,
            steps: 25,
            agents: 2,
            only: Vec::new(),
            skipped: Vec::new(),
            failures: None,
            corpus: None,
            threads: None,
            examples: Vec::new(),
            rules: Vec::new(),
            on_set_up: None,
            on_progress: Arc::new(|_, _| ()),
        }
    }

    /// Compares the hApp with the older build at `path`, and asks no other check. Each case is played
    /// on both, and where they share a network, also with upgrades from the one to the other.
    pub fn against(mut self, path: impl Into<PathBuf>) -> Self {
        self.old = Some(path.into());
        self
    }

    /// Decides the calls. They are the same in every run.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Stops after this many cases, and not after a minute.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = Some(cases);
        self
    }

    /// Stops after this long, counted from the first generated case.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Gives each case about this many steps, from 3 to 1,000.
    pub fn steps(mut self, steps: usize) -> Self {
        self.steps = steps;
        self
    }

    /// From 1 to 8. Those that the hApp's settings name come first, then `alice`, `bob` and so on.
    pub fn agents(mut self, agents: usize) -> Self {
        self.agents = agents;
        self
    }

    /// Calls only these functions, and those of these zomes. A `*` stands for any letters.
    pub fn only(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only.extend(names.into_iter().map(Into::into));
        self
    }

    /// Never calls these, which are named as for [`only`](Self::only).
    pub fn skip(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.skipped.extend(names.into_iter().map(Into::into));
        self
    }

    /// Saves each finding as a case file in this folder, and first replays those that are there.
    pub fn failures_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.failures = Some(folder.into());
        self
    }

    /// Keeps the cases that reach new code in this folder, and goes on from those that are there.
    pub fn corpus_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.corpus = Some(folder.into());
        self
    }

    /// Plays so many cases at once, and not one more than there are cores. That changes no finding.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Learns inputs and runs of calls from a case file, or from all in a folder.
    pub fn learn_from(mut self, path: impl Into<PathBuf>) -> Self {
        self.examples.push(path.into());
        self
    }

    /// Runs `check` whenever all agents have agreed. A step that fails in it, or a panic, is a finding.
    #[track_caller]
    pub fn invariant(
        mut self,
        name: impl Into<String>,
        check: impl Fn(&Scene) + Send + Sync + 'static,
    ) -> Self {
        let origin = Origin::caller();
        let rule = move |player| play_apart(player, &origin, &check);
        self.rules.push((name.into(), Arc::new(rule)));
        self
    }

    /// Tells `listener` of each slow step before the first case.
    #[doc(hidden)]
    pub fn on_set_up(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_set_up = Some(Arc::new(listener));
        self
    }

    /// Tells `observer` after each case how many have been played, and how many findings there are.
    pub fn on_progress(mut self, observer: impl Fn(u64, usize) + Send + Sync + 'static) -> Self {
        self.on_progress = Arc::new(observer);
        self
    }
}

impl fmt::Debug for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Exploration");
        fields
            .field("app", &self.app)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
