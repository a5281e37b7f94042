//! What the cases of one run share, and the templates on which they are played.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use dance_engine::case_file::DEFAULT_DEADLINE;
use parking_lot::Mutex;
use sweet_stage::{BoxError, Cast, Stage, StageError, Template};

use crate::app::App;
use crate::builds::Builds;
use crate::checks::Violation;
use crate::coverage::CoverageCounter;
use crate::judge::{Ahead, FaultJudge, Rules};
use crate::play::{History, Network, Player};
use crate::preflight::agents_names;
use crate::queue::Queue;
use crate::script::Script;
use crate::settings::open_build;
use crate::steps::{Step, StepKind};
use crate::value::to_json;

/// Changes whenever the same steps would leave another [`History`].
const HISTORY_FORMAT: u32 = 11;
const SET_UP_STACK_BYTES: usize = 16 << 20;

/// Is told of each slow step before a case can start.
pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;
/// Gives the lines that any zome has logged since it was last called.
pub(crate) type ZomeLog = Arc<dyn Fn() -> Vec<String> + Send + Sync>;
type Obtained = Result<Template<History>, String>;
type Slot = Arc<OnceLock<Obtained>>;

/// What the cases of one run share: the hApp, the options, the templates and the coverage.
pub struct RunContext {
    /// The hApp under test.
    pub app: App,
    pub(crate) builds: Arc<Builds>,
    /// Is told while a template is built.
    pub progress: Mutex<Option<Listener>>,
    /// What Holochain's own ribosome prints, as on a live network. It is set only while cases are
    /// played one at a time, since such a line does not say whose it is.
    pub(crate) log: Mutex<Option<ZomeLog>>,
    /// The invariants in Rust that a case's `check` may name.
    pub rules: Rules,
    /// Under how many seeds each case is played, if more than its own.
    pub(crate) seeds: AtomicU64,
    /// Whether a warning fails its case.
    pub(crate) is_strict: AtomicBool,
    /// Whether every step's trace is told.
    pub(crate) is_traced: AtomicBool,
    /// Whether what each function costs is told.
    pub(crate) wants_costs: AtomicBool,
    pub(crate) queue: Arc<Queue>,
    /// The identities of the set-ups that have been played with probes.
    pub(crate) probed_setups: Mutex<HashSet<String>>,
    /// What the cases have reached so far.
    pub coverage_counter: Mutex<CoverageCounter>,
    /// What the checks of cases have found, allowed or not.
    pub violations: Mutex<Vec<Violation>>,
    /// By identity, and whether they are live. Failures too, so that each is met once.
    templates: Mutex<HashMap<(String, bool), Slot>>,
}

/// The steps of a case's set-up that a template can hold: those that leave nothing but writes,
/// results and signals. The rest are played in each case.
pub(crate) fn lasting_steps(script: &Script) -> &[Step] {
    let lasts = |step: &&Step| step.kind.definition().fits_in_a_template();
    let steps = &script.steps[..script.steps[..script.setup]
        .iter()
        .take_while(lasts)
        .count()];
    // A template's set-up is always validated, and no check watches it.
    let is_worth_it = script.unvalidated.is_empty()
        && script.check.is_none()
        && steps.iter().any(|it| it.kind.as_call().is_some());
    if is_worth_it { steps } else { &[] }
}

/// The same for cases that can start from one template.
pub(crate) fn identity(script: &Script, steps: &[Step]) -> String {
    let kinds = Vec::from_iter(steps.iter().map(|it| &it.kind));
    let seed = script.seed.filter(|_| !steps.is_empty());
    format!(
        "{:?}",
        (
            script.build(),
            &script.agents,
            &script.unvalidated,
            &script.late,
            &script.properties,
            script.starts_at,
            seed,
            kinds
        )
    )
}

impl RunContext {
    /// With default options, and no template yet.
    pub fn new(app: App) -> Self {
        Self {
            builds: Arc::new(Builds::new(app.clone(), open_build)),
            app,
            progress: Mutex::default(),
            log: Mutex::default(),
            rules: Rules::default(),
            seeds: AtomicU64::new(1),
            is_strict: AtomicBool::new(false),
            is_traced: AtomicBool::new(false),
            wants_costs: AtomicBool::new(false),
            queue: Arc::default(),
            probed_setups: Mutex::default(),
            coverage_counter: Mutex::default(),
            violations: Mutex::default(),
            templates: Mutex::default(),
        }
    }

    /// The build at `path`, or else the one under test, with the settings of the run.
    pub fn build_at(&self, path: Option<&Path>) -> Result<App, String> {
        self.builds.get(path)
    }

    pub(crate) fn seed_of(&self, script: &Script) -> u64 {
        script.seed.unwrap_or(self.app.seed)
    }

    /// A set-up that fails, or shows a fault, is left to its cases, which each judge it at the step's
    /// own line.
    pub fn template(&self, script: &Script, shares_setup: bool, network: Network) -> Obtained {
        // A template keeps no trace of its set-up.
        let is_shared =
            shares_setup && network == Network::Scripted && !self.is_traced.load(Ordering::Relaxed);
        let steps = if is_shared {
            lasting_steps(script)
        } else {
            &[]
        };
        let is_live = network == Network::Live;
        (self.obtain(script, steps, is_live)).or_else(|_| self.obtain(script, &[], is_live))
    }

    /// A player on a new lease, which goes on from where the template's set-up ended.
    pub fn player(
        &self,
        script: &Script,
        cast: Cast,
        history: History,
        network: Network,
    ) -> Result<Player, StageError> {
        if history.step == 0 && network != Network::Live {
            cast.reseed(self.seed_of(script))?;
        }
        let app = self.build_at(script.build()).map_err(StageError::Invalid)?;
        let mut player = Player::new(app, self.builds.clone(), cast, history);
        player.unvalidated.clone_from(&script.unvalidated);
        (player.network, player.setup_steps) = (network, script.setup);
        player.tells_every_trace = self.is_traced.load(Ordering::Relaxed);
        Ok(player)
    }

    /// Says why no call could succeed for these agents, if a conductor or an `init` fails.
    pub fn try_out(&self, script: &Script) -> Result<(), String> {
        let template = self.template(script, false, Network::Scripted)?;
        let lease = template.lease().map_err(|it| it.to_string())?;
        let player = self.player(
            script,
            lease.cast(),
            lease.output().clone(),
            Network::Scripted,
        );
        let mut player = player.map_err(|it| it.to_string())?;
        let trying = move || player.initialise_all(&player.agents(), &[]);
        match in_time(DEFAULT_DEADLINE, trying).map_err(|_| "an `init` does not end")? {
            Ok(error) => error.map_or(Ok(()), Err),
            Err(failure) => Err(failure.message.unwrap_or_default()),
        }
    }

    fn obtain(&self, script: &Script, steps: &[Step], is_live: bool) -> Obtained {
        let key = (identity(script, steps), is_live);
        let slot = self.templates.lock().entry(key).or_default().clone();
        slot.get_or_init(|| self.build(script, steps, is_live))
            .clone()
    }

    fn build(&self, script: &Script, steps: &[Step], is_live: bool) -> Obtained {
        let (app, kinds) = (
            &self.build_at(script.build())?,
            Vec::from_iter(steps.iter().map(|it| &it.kind)),
        );
        // These decide how the steps go, and whether they pass.
        let rules = (!steps.is_empty()).then(|| {
            let invariants = app.invariants.iter().map(|it| (&it.call, &it.expected));
            let allowances = app.allowances.iter().map(|it| (it.check, &it.name));
            (
                self.seed_of(script),
                Vec::from_iter(invariants),
                Vec::from_iter(allowances),
            )
        });
        let fingerprint = (
            HISTORY_FORMAT,
            env!("CARGO_PKG_VERSION"),
            &app.mentioned,
            &kinds,
            rules,
            // A call counts for coverage only if it is of the build under test.
            Vec::from_iter(app.catalog.zomes.iter().map(|it| self.app.catalog.has(it))),
        );
        let stage = app
            .stage(&script.agents)
            .fingerprint(format!("{fingerprint:?}"));
        let mut stage = match script.starts_at.or(app.starts_at) {
            _ if is_live => stage.stock_network(),
            Some(time) => stage.scripted().starts_at(time),
            None => stage.scripted(),
        };
        stage =
            (script.unvalidated.iter()).fold(stage, |stage, it| stage.without_self_validation(it));
        stage = script.late.iter().fold(stage, Stage::joins_late);
        let names = agents_names(app, &script.agents);
        for (role, properties) in &script.properties {
            let value = properties.value(&names).map_err(|it| it.message)?;
            let value = value
                .ok_or("`properties` can name only agents, since they come before every step")?;
            stage = stage.properties(role, to_json(&value));
        }
        // An invariant's call may write.
        let is_delivered = |it: &&&StepKind| {
            matches!(it, StepKind::AwaitAgreement(_)) && app.invariants.is_empty()
        };
        let mut since_agreement = kinds.iter().rev().take_while(|it| !is_delivered(it));
        if script.agents.len() > 1 && since_agreement.any(|it| it.definition().may_write()) {
            stage = stage.leave_undelivered();
        }
        let progress = self.progress.lock().clone();
        if let Some(listener) = progress.clone() {
            stage = stage.on_progress(move |doing| listener(doing));
        }
        let built = stage.set_up(|cast| {
            if let Some((listener, first)) = progress.zip(steps.first()) {
                listener(&format!("playing the set-up of {}", first.origin.file));
            }
            self.set_up(cast, script, steps, is_live)
        });
        built.map_err(|error| error.to_string())
    }

    fn set_up(
        &self,
        cast: &Cast,
        script: &Script,
        steps: &[Step],
        is_live: bool,
    ) -> Result<History, BoxError> {
        let deadline = script.deadline.unwrap_or(DEFAULT_DEADLINE);
        let mut history = History::new(agents_names(&self.app, &script.agents));
        if is_live {
            cast.wait_until_agreed(DEFAULT_DEADLINE)?;
        }
        for agent in cast.agents().iter().filter(|it| it.has_joined()) {
            history.has_refused_genesis |= !agent.refused_actions()?.is_empty();
        }
        if steps.is_empty() {
            return Ok(history);
        }
        let mut player = self.player(script, cast.clone(), history, Network::Scripted)?;
        let (steps, mut judge) = (steps.to_vec(), FaultJudge::new(Vec::new()));
        let playing = move || {
            let has_passed = steps.iter().all(|step| {
                let played = step.play(&mut player);
                judge.step(&mut player, played, Ahead::OtherSteps).is_ok()
            });
            has_passed.then(|| player.into_history())
        };
        Ok(in_time(deadline, playing)?.ok_or("a step failed")?)
    }
}

/// On a thread of its own, so that a call that never returns is given up.
pub(crate) fn in_time<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, BoxError> {
    let (sender, receiver) = channel();
    let thread = std::thread::Builder::new().stack_size(SET_UP_STACK_BYTES);
    thread.spawn(move || drop(sender.send(work())))?;
    Ok(receiver.recv_timeout(limit)?)
}
