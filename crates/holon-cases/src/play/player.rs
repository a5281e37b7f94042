//! The state of one case as it plays, and what all executors share.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use dance_report::{Difference, Failure};
use dance_source::suggest;
use holons_client::{CommitOutcome, HolonAction, MapCommand, MapResult, TransactionAction};
use holons_core::HolonReference;
use holons_model::{CommitStatus, Finding, HolonError};

use super::compare::figure;
use super::slip_state::SlipState;
use super::{Checked, ExecutionHolons, Executors, agree};
use crate::model::{NameKind, Node, Phase};
use crate::planning::DancesTestCase;
use crate::space::TestRuntime;
use crate::steps::{DanceTestStep, TestReference, any_step};

pub(crate) struct Player<'a> {
    pub(super) case: &'a DancesTestCase,
    pub(super) executors: &'a Executors,
    pub(super) deadline: Duration,
    pub(crate) runtime: TestRuntime,
    pub(crate) holons: ExecutionHolons,
    pub(super) cancelled: &'a AtomicBool,
    pub(super) last_commit: Option<CommitOutcome>,
    pub(super) started: Instant,
    /// How many actions had been written before this step, if it may have to write none.
    pub(super) written_before: Option<u64>,
    /// Every finding of a rejected commit or load so far.
    pub(crate) findings: Vec<Finding>,
    pub(super) slip_state: SlipState,
}

impl<'a> Player<'a> {
    pub(crate) fn new(
        case: &'a DancesTestCase,
        agents: &[String],
        executors: &'a Executors,
        deadline: Duration,
        runtime: TestRuntime,
        cancelled: &'a AtomicBool,
    ) -> Self {
        let mut holons = ExecutionHolons::new(
            runtime.prepared.model().clone(),
            runtime.provisioned.clone(),
        );
        holons.model.form_network(agents);
        // What only a later step makes may rightly be expected absent before it.
        for step in &case.steps {
            holons.model.note_names(step);
        }
        Self {
            case,
            executors,
            deadline,
            runtime,
            holons,
            cancelled,
            last_commit: None,
            started: Instant::now(),
            written_before: None,
            findings: Vec::new(),
            slip_state: SlipState::default(),
        }
    }

    /// The holon that a step acts on, in the model and for real.
    pub(super) fn subject(&self, step_token: &TestReference) -> Checked<(Node, HolonReference)> {
        let node = self.holons.head(step_token.source.holon)?;
        Ok((node, self.holons.reference(node, self.runtime.context())?))
    }

    pub(super) fn resolve_all(&self, tokens: &[TestReference]) -> Checked<Vec<HolonReference>> {
        tokens
            .iter()
            .map(|token| Ok(self.holons.resolve(token, self.runtime.context())?))
            .collect()
    }

    pub(super) fn transact(&self, action: TransactionAction) -> Result<MapResult, HolonError> {
        self.runtime
            .runtime()
            .execute_command(MapCommand::transaction(self.runtime.context(), action))
    }

    pub(super) fn act_on(
        &self,
        holon: &HolonReference,
        action: HolonAction,
    ) -> Result<MapResult, HolonError> {
        self.runtime.runtime().execute_command(MapCommand::holon(
            self.runtime.context(),
            holon.clone(),
            action,
        ))
    }

    /// Holds what the runtime answered against what the step expects. Only results of the runtime
    /// come here, so that no error of the harness can pass for an expected one.
    ///
    /// Gives the value of a success. After an expected error it gives `None`, once it has seen
    /// that nothing changed.
    pub(super) fn settle<T>(
        &mut self,
        step: &DanceTestStep,
        result: Result<T, HolonError>,
    ) -> Checked<Option<T>> {
        let expected = step.expected_error();
        let wanted = || expected.map_or("success", |kind| kind.as_str());
        match result {
            Ok(value) if expected.is_none() => Ok(Some(value)),
            Ok(_) => Err(Failure::mismatch("outcome", wanted(), "success").into()),
            Err(error) if expected == Some(error.kind()) => {
                self.holons.model.apply(step);
                self.check_unchanged("the error came, but something changed")?;
                Ok(None)
            }
            Err(error) => {
                let failure =
                    Failure::mismatch("outcome", wanted(), error.kind()).explained_by([&error]);
                Err(self.advise(failure, step, error.kind()).into())
            }
        }
    }

    /// Counts the actions written so far, if `step` reaches the space and may leave it as it is.
    pub(super) fn count_before(&mut self, step: &DanceTestStep) -> Checked {
        use DanceTestStep as Step;
        let may_write_nothing = match step {
            Step::Commit {
                expected_status: CommitStatus::Rejected,
                ..
            }
            | Step::LoadFiles { .. }
            | Step::LoadHolonsInternal { .. }
            | Step::CallZome { .. }
            | Step::Dance { .. }
            | Step::Custom { .. } => true,
            Step::Commit { .. } | Step::DeleteHolon { .. } => step.expected_error().is_some(),
            any_step!(
                making
                    | editing
                    | checking
                    | networking
                    | BeginTransaction
                    | QueryRelationships
                    | LoadCoreSchema
            ) => false,
        };
        let count = may_write_nothing.then(|| self.runtime.actions_written());
        self.written_before = count.transpose()?;
        Ok(())
    }

    /// How many actions the step has written, if they were counted before it.
    pub(super) fn written_in_step(&self) -> Checked<u64> {
        Ok(match self.written_before {
            Some(before) => self.runtime.actions_written()?.abs_diff(before),
            None => 0,
        })
    }

    /// Checks that the transaction is still as the model has it, and that nothing was written.
    pub(super) fn check_unchanged(&self, complaint: &str) -> Checked {
        let mut differences = self.transaction_differences()?;
        let model = &self.holons.model;
        if self.written_before.is_some() && !model.has_blind_spots && !model.has_writes_in_flight()
        {
            differences.extend(self.saved_differences(true)?);
        }
        if differences.is_empty() {
            differences.extend(figure("actions written", 0, self.written_in_step()?));
        }
        agree(differences).map_err(|failure| failure.saying(complaint).into())
    }

    /// Compares every holon of the active transaction, and whether it is open.
    pub(super) fn transaction_differences(&self) -> Checked<Vec<Difference>> {
        let (model, context) = (&self.holons.model, self.runtime.context());
        let mut differences = Vec::new();
        for draft in (0..model.drafts.len()).filter(|it| model.drafts[*it].tx == model.tx) {
            differences.extend(self.holons.draft_differences(draft)?);
        }
        let state = |is_open: bool| if is_open { "open" } else { "closed" };
        differences.extend(figure(
            "transaction",
            state(model.is_open),
            state(context.is_open()),
        ));
        let is_live =
            |it: &usize| matches!(model.drafts[*it].phase, Phase::Live | Phase::Unchanged(_));
        let staged = context.staged_references();
        let live = staged
            .iter()
            .filter(|it| it.staged_state().is_ok_and(|state| state.is_live()))
            .count();
        differences.extend(figure(
            "live staged holons",
            model.nursery().filter(is_live).count(),
            live,
        ));
        Ok(differences)
    }

    /// Whether a schema, a step or a loaded file has the name.
    pub(super) fn is_known(&self, kind: NameKind, name: &str) -> bool {
        let model = &self.holons.model;
        let quoted = serde_json::Value::from(name).to_string();
        // A file that does not parse may break off at the end of a key.
        let unclosed = quoted.strip_suffix('"').filter(|_| model.has_unread_keys);
        let has_it = |text: &str| {
            text.contains(&quoted) || unclosed.is_some_and(|it| text.trim_end().ends_with(it))
        };
        let is_in_a_load = |step: &DanceTestStep| {
            matches!(step, DanceTestStep::LoadFiles { content_set, .. }
                if content_set.files_to_load.iter().any(|it| has_it(&it.raw_contents)))
        };
        model.names(kind).any(|known| known == name) || self.case.steps.iter().any(is_in_a_load)
    }

    /// Refuses a name that nothing declares or uses: saying that it is absent could never fail.
    pub(super) fn require_known(&self, kind: NameKind, name: &str) -> Checked {
        let model = &self.holons.model;
        if model.has_blind_spots || self.is_known(kind, name) {
            return Ok(());
        }
        let failure = Failure::new(format!(
            "no schema or step has the {kind} {name:?}, so this check could never fail"
        ));
        Err(failure.suggesting(suggest(name, model.names(kind))).into())
    }

    pub(crate) fn with_names(&self, mut failure: Failure) -> Failure {
        let found = failure
            .differences
            .iter_mut()
            .flat_map(|it| [&mut it.expected, &mut it.found]);
        let words = failure.message.iter_mut().chain(&mut failure.hints);
        for text in words.chain(found) {
            *text = self.holons.with_names(text);
        }
        failure
    }
}
