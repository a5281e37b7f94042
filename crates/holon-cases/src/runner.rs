//! Holon cases, as the engine plays them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use dance_engine::player::{Checked, NotPlayed, Outline, Playable, Record, RunningCase, Stopper};
use dance_engine::{player, rerun_command};
use dance_report::{
    CaseEvent, CaseReport, CoreUsed, Failure, STRICT_HINT, StepReport, StepStatus, Verdict,
};
use holons_model::HolonError;
use tracing::Span;

use crate::bootstrap::Bootstrap;
use crate::diagnosis::{cause_of, suggest_core};
use crate::exercised::Exercised;
use crate::planning::DancesTestCase;
use crate::play::{Player, preflight};
use crate::script::why_unplanned;

/// A case, or what a fixture function returns.
pub trait IntoCase {
    /// The case, or why it could not be planned.
    fn into_case(self) -> Result<DancesTestCase, HolonError>;
}

impl IntoCase for DancesTestCase {
    fn into_case(self) -> Result<DancesTestCase, HolonError> {
        Ok(self)
    }
}

impl IntoCase for Result<DancesTestCase, HolonError> {
    fn into_case(self) -> Result<DancesTestCase, HolonError> {
        self
    }
}

/// Plays a case in a space of its own. It never panics: whatever goes wrong is in the report.
pub async fn run_dance_test_case(case: impl IntoCase, bootstrap: &Bootstrap) -> CaseReport {
    let (case, bootstrap, rerun) = (case.into_case(), bootstrap.clone(), rerun_command());
    let (sender, receiver) = futures::channel::oneshot::channel();
    // Should the thread not start, the sender is dropped and the wait below ends.
    let span = Span::current();
    let report = move || span.in_scope(|| play(case, &bootstrap));
    let _ = std::thread::Builder::new().spawn(move || drop(sender.send(report())));
    let lost = |_| {
        CaseReport::unplayed(
            "a case",
            Failure::new("the runner's thread ended without a report"),
        )
    };
    receiver.await.unwrap_or_else(lost).with_rerun(rerun)
}

/// [`run_dance_test_case`] for a test that is not async. It blocks until the case ends.
pub fn play_dance_test_case(case: impl IntoCase, bootstrap: &Bootstrap) -> CaseReport {
    play(case.into_case(), bootstrap).with_rerun(rerun_command())
}

fn play(case: Result<DancesTestCase, HolonError>, bootstrap: &Bootstrap) -> CaseReport {
    let why = match case {
        Ok(case) => {
            return player::play(
                playable(case, bootstrap.clone().into()),
                &bootstrap.observers,
            );
        }
        Err(error) => why_unplanned(error),
    };
    let outline = Outline {
        name: "an unplanned case".to_owned(),
        lane: bootstrap.lane().ok(),
        ..Outline::default()
    };
    let failure = Failure::new(why).saying("the fixture could not plan its case");
    Record::begin(outline, Instant::now(), &bootstrap.observers).fail(Verdict::Failed, failure)
}

pub(super) fn playable(case: DancesTestCase, mut bootstrap: Arc<Bootstrap>) -> Arc<dyn Playable> {
    if let Some(core) = bootstrap.space_config.other_core_for(&case) {
        Arc::make_mut(&mut bootstrap).space_config.core = Some(core);
    }
    Arc::new(PlannedCase { case, bootstrap })
}

/// A case, and where it is to run.
struct PlannedCase {
    case: DancesTestCase,
    bootstrap: Arc<Bootstrap>,
}

impl PlannedCase {
    fn core(&self) -> Option<CoreUsed> {
        self.bootstrap.space_config.prepare().ok()?.core()
    }
}

impl Playable for PlannedCase {
    fn outline(&self) -> Outline {
        let steps = self.case.steps.iter().map(|step| StepReport {
            kind: step.kind().to_owned(),
            description: step.description().to_owned(),
            origin: step.origin().clone(),
            status: StepStatus::NotRun,
            elapsed: Duration::ZERO,
            zome_calls: 0,
        });
        Outline {
            name: self.case.name.clone(),
            description: self.case.description.clone(),
            lane: self.bootstrap.lane().ok(),
            steps: steps.collect(),
            core: self.core(),
        }
    }

    fn why_not_played(&self) -> Option<NotPlayed> {
        preflight(
            &self.case,
            &self.bootstrap.space_config,
            &self.bootstrap.executors,
        )
    }

    fn deadline(&self) -> Duration {
        self.case.deadline.unwrap_or(self.bootstrap.deadline)
    }

    fn open<'a>(&'a self, cancelled: &'a AtomicBool) -> Checked<Box<dyn RunningCase + 'a>> {
        let Self { case, bootstrap } = self;
        let opened = bootstrap.space_config.for_case(case).open();
        let runtime = opened.map_err(|error| Failure::new(error.to_string()))?;
        let (agents, executors) = (
            bootstrap.space_config.agents_for(case),
            &bootstrap.executors,
        );
        Ok(Box::new(PlayingCase {
            planned: self,
            exercised: Exercised::default(),
            player: Player::new(
                case,
                &agents,
                executors,
                self.deadline(),
                runtime,
                cancelled,
            ),
        }))
    }
}

struct PlayingCase<'a> {
    planned: &'a PlannedCase,
    player: Player<'a>,
    exercised: Exercised,
}

impl RunningCase for PlayingCase<'_> {
    fn stopper(&self) -> Stopper {
        let space = Arc::downgrade(&self.player.runtime.space);
        Box::new(move || {
            space.upgrade().inspect(|space| space.discard());
            Vec::new()
        })
    }

    fn step(&mut self, index: usize) -> Checked {
        let step = &self.planned.case.steps[index];
        self.player.play(step)?;
        if self.planned.bootstrap.exercised.is_some() {
            self.exercised.note_step(&self.player.holons.model, step);
        }
        Ok(())
    }

    fn zome_calls(&self) -> u64 {
        self.player.runtime.zome_calls()
    }

    fn named(&self, mut failure: Failure) -> Failure {
        // Those of a commit that was not to be rejected are still on its holons.
        let staged = self.player.runtime.context().staged_references();
        let mut findings = Vec::from_iter(staged.iter().flat_map(|it| it.findings()).flatten());
        findings.extend_from_slice(&self.player.findings);
        let cause = cause_of(&failure, &findings);
        failure.hints.extend(self.player.idle_removals());
        let failure = Failure {
            origin: None,
            cause,
            ..self.player.with_names(failure)
        };
        suggest_core(failure, self.player.runtime.prepared.core())
    }

    fn conclude(&mut self) -> Vec<CaseEvent> {
        let warnings = self.player.warnings().into_iter();
        let mut warnings = warnings.map(|it| self.player.with_names(it));
        let mut events = Vec::new();
        if self.planned.bootstrap.is_strict
            && let Some(first) = warnings.next()
        {
            let failure = first.with_hint(STRICT_HINT);
            events.push(CaseEvent::Failed { failure });
        } else if let Some(total) = &self.planned.bootstrap.exercised {
            self.exercised.note_findings(&self.player.findings);
            self.exercised.note_saved(&self.player.holons.model);
            total.lock().absorb(std::mem::take(&mut self.exercised));
        }
        events.extend(warnings.map(|warning| CaseEvent::Warned { warning }));
        events
    }

    fn final_state(&self) -> Checked<Option<CaseEvent>> {
        let is_wanted = self.planned.bootstrap.reads_graph;
        let graph = is_wanted.then(|| self.player.read_graph()).transpose()?;
        Ok(graph.map(|graph| CaseEvent::GraphRead { graph }))
    }
}
