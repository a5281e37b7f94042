//! The words of a case on a hApp.

use std::time::Duration;

use dance_report::{StepReport, StepStatus};
use dance_source::Origin;
use sweet_stage::holochain::prelude::Timestamp;

use crate::term::Term;

/// The agent of a case that names none.
pub(crate) const FIRST_AGENT: &str = "alice";
/// The kinds of action that a call can write.
pub(crate) const WRITES: [&str; 7] = [
    "create",
    "update",
    "delete",
    "create_link",
    "delete_link",
    "open_chain",
    "close_chain",
];

/// A case, with no conductor yet.
#[derive(Clone, Debug)]
pub struct Script {
    pub name: String,
    pub description: String,
    pub origin: Origin,
    pub skip_reason: Option<String>,
    pub deadline: Option<Duration>,
    pub agents: Vec<String>,
    pub unvalidated: Vec<String>,
    /// The check, or the invariant, that judges the case. Its calls may then fail.
    pub check: Option<String>,
    /// The checks, invariants and warnings that the case breaks on purpose.
    pub allowed: Vec<(String, Origin)>,
    pub starts_at: Option<Timestamp>,
    pub seed: Option<u64>,
    pub steps: Vec<Step>,
    /// How many of the steps, from the first, are the file's set-up.
    pub setup: usize,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub origin: Origin,
    pub word: Word,
}

#[derive(Clone, Debug)]
pub enum Word {
    /// With the name for its result.
    Call(Box<Call>, Vec<Expect>, Option<String>),
    ExpectSignals {
        agent: String,
        received: Term,
    },
    ExpectRefusals {
        agent: String,
        count: usize,
        /// Only refusals whose reason has this text count.
        reason: Option<String>,
    },
    AdvanceTime(Duration),
    AwaitAgreement,
    /// `only` has the numbers of steps, from 1.
    Deliver {
        from: String,
        to: String,
        only: Option<Vec<usize>>,
    },
    Partition(Vec<Vec<String>>),
    Heal,
    ActAs(String),
    GoOffline(String),
    GoOnline(String),
    Restart(String),
    CreateClone(Box<NewClone>),
    SetClone {
        agent: String,
        clone: Term,
        is_enabled: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub function: String,
    pub zome: Option<String>,
    /// A role's name, a clone's id, or a result that is a clone.
    pub role: Option<Term>,
    pub by: String,
    /// The agent whose cell is called, if not the caller.
    pub on: Option<String>,
    pub secret: Option<Term>,
    pub input: Option<Term>,
    /// It is run from the agent's schedule, which gives it its input.
    pub is_scheduled: bool,
    /// The name for the list of what it writes.
    pub writes_name: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Expect {
    /// Where a call may otherwise fail, as in a case that names a check.
    Success,
    Ending(Ending),
    Returns(Term),
    Writes(Term),
    Signals(Term),
    /// Every other agent makes the call too, and gets the same.
    SameForAll,
}

/// How a call is to fail, perhaps with a part of its reason.
#[derive(Clone, Debug)]
pub enum Ending {
    Rejected(Option<String>),
    Fails(Option<String>),
    Unauthorized,
}

#[derive(Clone, Debug)]
pub struct NewClone {
    pub(crate) agent: String,
    pub(crate) role: String,
    pub(crate) seed: String,
    pub(crate) properties: Option<Term>,
    pub(crate) membrane_proof: Option<Term>,
    pub(crate) name: Option<String>,
}

impl Script {
    pub fn new(name: String, origin: Origin) -> Self {
        Self {
            name,
            description: String::new(),
            origin,
            skip_reason: None,
            deadline: None,
            agents: vec![FIRST_AGENT.to_owned()],
            unvalidated: Vec::new(),
            check: None,
            allowed: Vec::new(),
            starts_at: None,
            seed: None,
            steps: Vec::new(),
            setup: 0,
        }
    }
}

impl Step {
    /// As a report has it before it is run.
    pub(crate) fn outline(&self) -> StepReport {
        let (kind, description) = self.word.described();
        StepReport {
            kind: kind.to_owned(),
            description,
            origin: self.origin.clone(),
            status: StepStatus::NotRun,
            elapsed: Duration::ZERO,
            zome_calls: 0,
        }
    }
}

impl Word {
    /// Its word in a case file, and what it does.
    pub fn described(&self) -> (&'static str, String) {
        match self {
            Self::Call(call, ..) => match (&call.by, &call.function, &call.on, call.is_scheduled) {
                (by, function, _, true) => {
                    ("run_scheduled", format!("{by}'s schedule runs {function}"))
                }
                (by, function, Some(on), false) => {
                    ("call", format!("{by} calls {on}'s {function}"))
                }
                (by, function, None, false) => ("call", format!("{by} calls {function}")),
            },
            Self::ExpectSignals { agent, .. } => {
                ("expect_signals", format!("check {agent}'s signals"))
            }
            Self::ExpectRefusals { agent, .. } => {
                ("expect_refusals", format!("count what {agent} has refused"))
            }
            Self::AdvanceTime(by) => ("advance_time", format!("move the clock by {}", spelt(*by))),
            Self::AwaitAgreement => ("await_agreement", "deliver everything".to_owned()),
            Self::Deliver { from, to, only } => {
                let part = if only.is_some() { "some of " } else { "" };
                ("deliver", format!("deliver {part}{from}'s writes to {to}"))
            }
            Self::Partition(groups) => {
                let groups = Vec::from_iter(groups.iter().map(|it| it.join(", ")));
                ("partition", format!("partition {}", groups.join(" | ")))
            }
            Self::Heal => ("heal", "heal the network".to_owned()),
            Self::ActAs(agent) => ("act_as", format!("act as {agent}")),
            Self::GoOffline(agent) => ("go_offline", format!("{agent} goes offline")),
            Self::GoOnline(agent) => ("go_online", format!("{agent} goes online")),
            Self::Restart(agent) => ("restart", format!("{agent} restarts")),
            Self::CreateClone(it) => ("create_clone", format!("{} clones {}", it.agent, it.role)),
            Self::SetClone {
                agent,
                is_enabled: true,
                ..
            } => ("enable_clone", format!("{agent} enables a clone")),
            Self::SetClone {
                agent,
                is_enabled: false,
                ..
            } => ("disable_clone", format!("{agent} disables a clone")),
        }
    }
}

/// In the largest unit that it is a whole number of.
fn spelt(time: Duration) -> String {
    let units = [("d", 86_400), ("h", 3600), ("m", 60)];
    let is_whole =
        |it: &(&str, u64)| time.subsec_nanos() == 0 && time.as_secs().is_multiple_of(it.1);
    let unit = units.into_iter().find(is_whole);
    unit.map_or(format!("{time:?}"), |(name, size)| {
        format!("{}{name}", time.as_secs() / size)
    })
}
