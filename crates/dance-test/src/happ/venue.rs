//! The templates on which a hApp's cases are played.

use std::collections::HashMap;
use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use sweet_stage::{BoxError, Cast, Template};

use super::app::App;
use super::check::agents_names;
use super::coverage::Tally;
use super::inspect::{Breach, Rules};
use super::play::{Player, Story};
use super::queue::Queue;
use super::step::{Script, Step, Word};
use crate::engine::case_file::DEFAULT_DEADLINE;

/// Changes whenever the same steps would leave another [`Story`].
const STORY_FORMAT: u32 = 4;
const SET_UP_STACK_BYTES: usize = 16 << 20;

pub(crate) type Listener = Arc<dyn Fn(&str) + Send + Sync>;
/// Gives the lines that any zome has logged since it was last called.
pub(crate) type ZomeLog = Arc<dyn Fn() -> Vec<String> + Send + Sync>;
type Obtained = Result<Stock, String>;

/// A template, and the queue for its networks.
#[derive(Clone)]
pub(crate) struct Stock {
    pub(crate) template: Template<Story>,
    pub(crate) queue: Arc<Queue>,
}

pub(crate) struct Venue {
    pub(crate) app: App,
    pub(crate) progress: Mutex<Option<Listener>>,
    /// Set only while cases are played one at a time, since a line does not say whose it is.
    pub(crate) log: Mutex<Option<ZomeLog>>,
    /// The invariants in Rust that a case's `check` may name.
    pub(crate) rules: Rules,
    pub(crate) tally: Mutex<Tally>,
    /// What the checks of cases have found, allowed or not.
    pub(crate) breaches: Mutex<Vec<Breach>>,
    /// Failures too, so that each is met once.
    templates: Mutex<HashMap<String, Arc<OnceLock<Obtained>>>>,
}

/// The steps of a case's set-up that a template can hold: those that leave nothing but writes,
/// results and signals. The rest are played in each case.
pub(crate) fn lasting_steps(script: &Script) -> &[Step] {
    let lasts = |step: &&Step| match &step.word {
        Word::Call(..) | Word::ExpectSignals { .. } | Word::AwaitAgreement | Word::ActAs(_) => true,
        Word::ExpectRefusals { .. }
        | Word::Deliver { .. }
        | Word::Partition(_)
        | Word::Heal
        | Word::GoOffline(_)
        | Word::GoOnline(_)
        | Word::Restart(_)
        | Word::CreateClone(_)
        | Word::SetClone { .. } => false,
    };
    let steps = &script.steps[..script.steps[..script.setup]
        .iter()
        .take_while(lasts)
        .count()];
    // A template's set-up is always validated, and no check watches it.
    let is_worth_it = script.unvalidated.is_empty()
        && script.check.is_none()
        && steps.iter().any(|it| matches!(it.word, Word::Call(..)));
    if is_worth_it { steps } else { &[] }
}

/// The same for cases that can start from one template.
pub(crate) fn identity(script: &Script, steps: &[Step]) -> String {
    let words = Vec::from_iter(steps.iter().map(|it| &it.word));
    format!("{:?}", (&script.agents, &script.unvalidated, words))
}

impl Venue {
    pub(crate) fn new(app: App) -> Self {
        Self {
            app,
            progress: Mutex::default(),
            log: Mutex::default(),
            rules: Rules::default(),
            tally: Mutex::default(),
            breaches: Mutex::default(),
            templates: Mutex::default(),
        }
    }

    /// A set-up that fails is left to its cases, each of which then fails at the step's own line.
    pub(crate) fn template(&self, script: &Script, shares_setup: bool) -> Obtained {
        let steps = if shares_setup {
            lasting_steps(script)
        } else {
            &[]
        };
        self.obtain(script, steps)
            .or_else(|_| self.obtain(script, &[]))
    }

    fn obtain(&self, script: &Script, steps: &[Step]) -> Obtained {
        let slot = self
            .templates
            .lock()
            .entry(identity(script, steps))
            .or_default()
            .clone();
        slot.get_or_init(|| self.build(script, steps)).clone()
    }

    fn build(&self, script: &Script, steps: &[Step]) -> Obtained {
        let words = Vec::from_iter(steps.iter().map(|it| &it.word));
        let fingerprint = format!(
            "{:?}",
            (
                STORY_FORMAT,
                env!("CARGO_PKG_VERSION"),
                &self.app.mentioned,
                &words
            )
        );
        let mut stage = self.app.stage(&script.agents).fingerprint(fingerprint);
        stage = script
            .unvalidated
            .iter()
            .fold(stage, |stage, it| stage.without_self_validation(it));
        let mut since_agreement = words
            .iter()
            .rev()
            .take_while(|it| !matches!(it, Word::AwaitAgreement));
        if script.agents.len() > 1 && since_agreement.any(|it| matches!(it, Word::Call(..))) {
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
            self.set_up(cast, script, steps)
        });
        let (template, queue) = (built.map_err(|error| error.to_string())?, Arc::default());
        Ok(Stock { template, queue })
    }

    /// On a thread of its own, so that a call that never returns is given up.
    fn set_up(&self, cast: &Cast, script: &Script, steps: &[Step]) -> Result<Story, BoxError> {
        // A lease begins without the signals of `init`.
        for agent in cast.agents() {
            agent.signals::<serde::de::IgnoredAny>()?;
        }
        let story = Story::new(agents_names(&self.app, &script.agents));
        let mut player = Player::new(self.app.clone(), cast.clone(), story);
        let (steps, (sender, receiver)) = (steps.to_vec(), channel());
        std::thread::Builder::new()
            .stack_size(SET_UP_STACK_BYTES)
            .spawn(move || {
                let has_passed = steps.iter().all(|step| player.play(step).is_ok());
                let _ = sender.send(has_passed.then(|| player.into_story()));
            })?;
        let story = receiver.recv_timeout(script.deadline.unwrap_or(DEFAULT_DEADLINE))?;
        Ok(story.ok_or("a step failed")?)
    }
}
