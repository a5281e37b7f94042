//! A case's agents and history, and what all of its steps use.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::{Moment, MomentKind};
use dance_source::Origin;
use sweet_stage::{Agent, Cast, Incident, StageError, Trace};

use super::earlier_reads::EarlierReads;
use super::effects::StepEffects;
use super::history::History;
use super::past_call::PastCall;
use super::unfinished::Begun;
use crate::app::{App, Catalog};
use crate::builds::Builds;
use crate::term::{Term, TermError};
use crate::value::{Value, cut};

const TROUBLES_NAMED: usize = 4;

/// How writes travel between the agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Network {
    /// Only when a step says so.
    #[default]
    Scripted,
    /// Scripted, but all that is written or scheduled arrives and runs before the next call.
    Eager,
    /// By Holochain's own gossip.
    Live,
}

/// A step that a live network cannot play, and what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScriptedOnly {
    pub(crate) step: usize,
    pub(crate) need: &'static str,
}

/// One case's network, with all that has happened on it.
pub struct Player {
    /// The build on which the case began.
    pub app: App,
    pub(crate) builds: Arc<Builds>,
    /// By agent: the build to which it has upgraded.
    pub(crate) upgraded: BTreeMap<String, Catalog>,
    /// The build whose clients make the calls, if builds are compared. An input has the form that it takes.
    pub old_clients: Option<Catalog>,
    /// What the case has done so far.
    pub history: History,
    pub(crate) zome_calls: u64,
    /// The leased conductors.
    pub cast: Cast,
    /// The agents that write without validating.
    pub(crate) unvalidated: Vec<String>,
    /// Of the step in hand.
    pub(crate) origin: Origin,
    pub(crate) network: Network,
    /// Of the step in hand.
    pub(crate) effects: StepEffects,
    /// The first step so far that a live network cannot play.
    pub(crate) scripted_only: Option<ScriptedOnly>,
    /// The case has failed for a fault, or for something else that only a scripted network can see.
    pub(crate) has_seen_a_fault: bool,
    /// How many of the case's steps are its set-up.
    pub(crate) setup_steps: usize,
    /// Its zomes run with probes.
    pub(crate) is_probed: bool,
    /// Every step's trace is told, and not only that of a failure.
    pub(crate) tells_every_trace: bool,
    /// Of the step in hand, as far as it has been collected.
    pub(crate) trace: Trace,
    pub(crate) earlier_reads: EarlierReads,
    /// The calls that the checks of an exploration have been asked about.
    pub(crate) past: Vec<PastCall>,
    /// The calls of an `at_once` that have yet to end, and the incidents of the one that is ending.
    pub(super) begun: VecDeque<Begun>,
    pub(super) held_incidents: Vec<Incident>,
    /// Their values are put in words only when the step has named its result.
    pub(super) moments: Vec<(Moment, Option<Value>)>,
}

impl Player {
    /// The last call, if it only read, and its agent held every write.
    pub(crate) fn current_read(&self) -> Option<&PastCall> {
        self.past
            .last()
            .filter(|it| it.is_a_read() && it.is_current)
    }

    /// A player on a scripted network, which goes on from `history`.
    pub(crate) fn new(app: App, builds: Arc<Builds>, cast: Cast, history: History) -> Self {
        // If the lease has ended, the first step says so.
        let _ = cast.start_tracing();
        Self {
            setup_steps: 0,
            is_probed: false,
            tells_every_trace: false,
            trace: Trace::default(),
            earlier_reads: EarlierReads::default(),
            past: Vec::new(),
            begun: VecDeque::new(),
            held_incidents: Vec::new(),
            builds,
            upgraded: BTreeMap::new(),
            old_clients: None,
            app,
            history,
            zome_calls: 0,
            cast,
            unvalidated: Vec::new(),
            origin: Origin::default(),
            network: Network::default(),
            effects: StepEffects::default(),
            scripted_only: None,
            has_seen_a_fault: false,
            moments: Vec::new(),
        }
    }

    /// Moves on to the next step. `need` is what it does that a live network cannot.
    pub(crate) fn begin_step(&mut self, origin: &Origin, need: Option<&'static str>) -> Checked {
        self.history.step += 1;
        self.origin.clone_from(origin);
        self.effects = StepEffects::default();
        self.collect_trace();
        self.trace = Trace::default();
        need.into_iter()
            .for_each(|it| self.needs_scripted_network(it));
        self.read_the_clock()
    }

    pub(crate) fn needs_scripted_network(&mut self, need: &'static str) {
        let step = self.history.step;
        self.scripted_only
            .get_or_insert(ScriptedOnly { step, need });
    }

    pub(super) fn read_the_clock(&mut self) -> Checked {
        self.history.names.now = Some(or_fail(self.cast.now())?.as_micros());
        Ok(())
    }

    /// One that has not joined can be asked nothing, and every check of it would pass.
    pub(crate) fn joined_agent(&self, name: &str) -> Checked<Agent> {
        let late = || {
            Failure::new(format!("{name} has not joined yet"))
                .with_hint(format!("add `join: {name}` before this step"))
        };
        Ok(Some(self.agent(name)?)
            .filter(Agent::has_joined)
            .ok_or_else(late)?)
    }

    /// The zomes that this agent runs now.
    pub(crate) fn catalog_of(&self, agent: &str) -> &Catalog {
        self.upgraded.get(agent).unwrap_or(&self.app.catalog)
    }

    /// Those that have joined, in the case's order.
    pub fn agents(&self) -> Vec<Agent> {
        self.cast
            .agents()
            .into_iter()
            .filter(Agent::has_joined)
            .collect()
    }

    /// Has the zomes run with the hApp's probes from now on, if it has any.
    pub fn probe(&mut self) -> Result<(), StageError> {
        let zomes = self.app.probes.as_ref().map(|it| it.zomes());
        if let Some(zomes) = zomes.filter(|it| !it.is_empty()) {
            self.cast.probe(&zomes)?;
            self.is_probed = true;
        }
        Ok(())
    }

    pub(crate) fn collect_trace(&mut self) {
        self.keep_trace(self.cast.take_trace().unwrap_or_default());
    }

    pub(super) fn keep_trace(&mut self, more: Trace) {
        self.trace.events.extend(more.events);
        self.trace.omitted += more.omitted;
    }

    /// With the author's names in place of any hash that is spelt out.
    pub(crate) fn named(&self, mut failure: Failure) -> Failure {
        let differences = failure.differences.iter_mut().map(|it| &mut it.found);
        for text in (failure.message.iter_mut())
            .chain(&mut failure.hints)
            .chain(differences)
        {
            *text = self.history.names.in_text(text);
        }
        failure
    }

    pub(crate) fn agent(&self, name: &str) -> Checked<Agent> {
        or_fail(self.cast.agent(name))
    }

    pub(crate) fn sound<T>(&self, result: Result<T, TermError>) -> Checked<T> {
        result.map_err(|it| it.into_failure(&self.origin))
    }

    pub(crate) fn value(&self, term: &Term) -> Checked<Value> {
        Ok(self
            .sound(term.value(&self.history.names))?
            .unwrap_or(Value::Nil))
    }

    /// Takes in what each agent has been signalled, as signals of `step`. Gives who got the most.
    pub(super) fn collect_signals(&mut self, step: usize) -> Checked<(usize, String)> {
        let mut most = (0, String::new());
        for agent in self.agents() {
            let signals = or_fail(agent.signals::<Value>())?;
            most = most.max((signals.len(), agent.name().to_owned()));
            for signal in signals {
                self.note(
                    MomentKind::Signal,
                    [Some(agent.name()), None],
                    "",
                    Some(signal.clone()),
                );
                let unread = self.history.unread.entry(agent.name().to_owned());
                unread.or_default().push((step, signal));
            }
        }
        Ok(most)
    }

    /// Takes every signal that no check has taken, by agent.
    pub fn take_signals(&mut self) -> Checked<Vec<(String, Vec<Value>)>> {
        self.collect_signals(self.history.step)?;
        let unread = std::mem::take(&mut self.history.unread).into_iter();
        Ok(unread
            .map(|(agent, all)| (agent, all.into_iter().map(|it| it.1).collect()))
            .collect())
    }

    /// The failure, with what may have caused it unseen: refused writes, and faults that were allowed.
    pub(crate) fn with_troubles(&self, mut failure: Failure) -> Box<Failure> {
        let troubles = self.history.troubles.iter().rev().take(TROUBLES_NAMED);
        failure.hints.extend(troubles.map(|it| cut(it, 400)));
        failure.into()
    }
}

/// Turns an error of the conductors into the failure of the step.
pub fn or_fail<T>(result: Result<T, StageError>) -> Checked<T> {
    result.map_err(|error| Failure::new(error.to_string()).into())
}
