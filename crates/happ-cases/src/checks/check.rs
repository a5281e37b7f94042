//! What defines a check.

use dance_engine::player::Checked;
use sweet_stage::Delivery;

use super::compared::ComparedStep;
use super::violation::Violation;
use crate::play::{FinishedCall, Player, SeenIncident, Write};
use crate::script::Script;
use crate::steps::StepKind;
use crate::value::Value;

/// Something that holds for nearly every hApp, and so can be checked with no model of it.
///
/// Each case gets a new value, which may remember the case's earlier steps. A check implements those
/// of the `on_` methods in which it can fail.
pub trait Check: Send {
    /// Its name, and where it applies.
    fn about(&self) -> About;

    /// A step has set off `incident`. `found` has what the step's earlier incidents have shown.
    fn on_incident(
        &mut self,
        _player: &Player,
        _incident: &SeenIncident,
        _found: &mut [Violation],
    ) -> Option<Violation> {
        None
    }

    /// A call has ended, well or not.
    fn on_call(
        &mut self,
        _player: &Player,
        _made: &FinishedCall,
        _learnt: &mut Learnt,
    ) -> Option<Violation> {
        None
    }

    /// A call with `same_for_all` has written nothing, while all agents hold the same data.
    fn on_shared_read(
        &mut self,
        _player: &mut Player,
        _made: &FinishedCall,
        _learnt: &mut Learnt,
    ) -> Checked<Option<Violation>> {
        Ok(None)
    }

    /// Writes have been delivered. `is_final` if everything has reached everyone, so that what still
    /// waits will always wait.
    fn on_delivery(
        &mut self,
        _player: &Player,
        _delivery: &Delivery,
        _is_final: bool,
        _learnt: &mut Learnt,
    ) -> Vec<Violation> {
        Vec::new()
    }

    /// Every peer has accepted a forged write.
    fn on_forgery(&mut self, _player: &Player, _forged: &Write) -> Option<Violation> {
        None
    }

    /// A step has been played on the old build and on the new, and with the case's upgrades if it has any.
    fn on_builds(&self, _step: &ComparedStep<'_>, _learnt: &mut Learnt) -> Vec<Violation> {
        Vec::new()
    }

    /// Whether it is still asked about calls once the case has a forged write. Most laws are of what
    /// the hApp's own functions write.
    fn outlasts_a_forgery(&self) -> bool {
        false
    }
}

/// A check's name, and where it applies.
#[derive(Clone, Copy)]
pub struct About {
    /// Its name in case files, in `dance.yaml` and in reports.
    pub word: &'static str,
    /// What a case must have for the check to be able to fail in it.
    pub needs: Needs,
    /// What it is about, which settles where it holds and how it is allowed.
    pub(crate) topic: Topic,
}

/// What a check is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    /// A fault. The check holds in every case, where it is shown only incidents and refused writes.
    Fault,
    /// A fault that a single case may allow, and `dance.yaml` may not.
    GraveFault,
    /// A function. The check holds in explorations.
    Function,
    /// A function and an entry type, for either of which it can be allowed. It holds in explorations.
    EntryType,
    /// A function or a callback, in two builds. The check holds in an exploration against an old one.
    Release,
}

impl About {
    pub(super) fn new(word: &'static str, topic: Topic, needs: Needs) -> Self {
        Self { word, needs, topic }
    }

    /// Whether it needs two builds.
    pub fn compares_builds(self) -> bool {
        self.topic == Topic::Release
    }

    pub(crate) fn holds_in_every_case(self) -> bool {
        matches!(self.topic, Topic::Fault | Topic::GraveFault)
    }
}

/// What checks have learnt from a step, for the explorer to build on.
#[derive(Default)]
pub struct Learnt {
    /// The entry of the call before this one, which was refused where this one's was accepted.
    pub barred: Option<Value>,
    /// Whether every agent got this result, if they were compared.
    pub is_shared: Option<bool>,
    /// Writes of the call that are worth forging with another entry, each for a check.
    pub forgeries: Vec<(&'static str, Write, Value)>,
    /// The checks that could have failed in the step.
    pub chances: Vec<&'static str>,
}

impl Learnt {
    /// Counts a chance for the check, if it `has_one`.
    pub(super) fn chance(&mut self, check: &'static str, has_one: bool) -> Option<()> {
        has_one.then(|| self.chances.push(check))
    }
}

/// What a case must have for a check to be able to fail in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// Any call.
    Call,
    /// A write, a change to it, and a look at what came of that.
    ThreeSteps,
    /// A write that reaches a peer.
    Delivery,
    /// A call that every agent makes.
    ComparedCall,
    /// A forged write.
    Forgery,
    /// A call to another agent's cell.
    CallOnAnother,
    /// Calls that are made at once.
    CallsAtOnce,
    /// Another build, and no upgrade.
    OldBuild,
    /// Another build, and an upgrade from it.
    Upgrade,
}

impl Needs {
    /// Whether a lone agent can never have it.
    pub fn takes_a_peer(self) -> bool {
        matches!(
            self,
            Self::Delivery | Self::ComparedCall | Self::Forgery | Self::CallOnAnother
        )
    }

    /// It in words, if the case lacks it.
    pub(crate) fn lacking_in(self, script: &Script) -> Option<&'static str> {
        let delivers = |it: &StepKind| {
            matches!(
                it,
                StepKind::AwaitAgreement(_) | StepKind::Deliver(_) | StepKind::Forge(_)
            )
        };
        let compares = |it: &StepKind| it.as_call().is_some_and(|it| it.is_compared());
        let (holds, what) = match self {
            Self::Call => (script.has_step(|it| it.as_call().is_some()), "a call"),
            Self::ThreeSteps => (script.steps.len() >= 3, "three steps"),
            Self::Delivery => (
                script.agents.len() > 1 && script.has_step(delivers),
                "two agents and a delivery",
            ),
            Self::Forgery => (
                script.has_step(|it| matches!(it, StepKind::Forge(_))),
                "a `forge`",
            ),
            Self::CallOnAnother => (
                script.has_step(|it| it.as_call().is_some_and(|it| it.call.on.is_some())),
                "a call that has `on`",
            ),
            Self::CallsAtOnce => (
                script.has_step(|it| matches!(it, StepKind::AtOnce(_))),
                "an `at_once`",
            ),
            Self::OldBuild => (
                script.happ.is_some() && !script.has_step(StepKind::is_an_upgrade),
                "a `happ` that names the old build, or in one with an `upgrade`",
            ),
            Self::Upgrade => (
                script.happ.is_some() && script.has_step(StepKind::is_an_upgrade),
                "a `happ` that names the old build, and an `upgrade`",
            ),
            Self::ComparedCall => (
                script.has_step(compares),
                "a call that has `same_for_all: true`",
            ),
        };
        (!holds).then_some(what)
    }
}
