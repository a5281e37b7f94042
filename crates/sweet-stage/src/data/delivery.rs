//! What became of delivered actions, and assertions over that.

use std::fmt;

use holochain::prelude::{Action, ActionHash, AnyDhtHash};

const LINES_SHOWN: usize = 20;

/// What the receivers of a delivery made of it.
///
/// Each assertion panics at the caller's line, with all that happened instead.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Delivery {
    /// Each action that arrived, or had been waiting, for each receiver. Ordered by receiver, and
    /// then by when the action was written.
    pub arrivals: Vec<Arrival>,
}

/// One action at one receiver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The name of the receiver.
    pub agent: String,
    /// The name of the agent that wrote the action.
    pub author: String,
    /// The action's hash.
    pub action_hash: ActionHash,
    /// The action.
    pub action: Action,
    /// What the receiver made of it.
    pub verdict: PeerValidation,
}

/// What an agent made of an action. Each op of the action is validated, and the worst counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PeerValidation {
    /// It is valid.
    Accepted,
    /// An integrity zome or Holochain's own rules refused it.
    #[non_exhaustive]
    Refused {
        /// The zome's own text, or Holochain's.
        reason: String,
    },
    /// It is judged in the delivery that brings what it needs.
    #[non_exhaustive]
    Waiting {
        /// Actions and entries. An agent's key, which prints as an entry's hash here, stands for a
        /// part of that agent's chain.
        needs: Vec<AnyDhtHash>,
    },
    /// `validate` gave no answer, as when it panics. The action stays unjudged.
    #[non_exhaustive]
    Failed {
        /// Holochain's text.
        message: String,
    },
}

impl Delivery {
    /// The arrivals that were accepted.
    pub fn accepted(&self) -> Vec<&Arrival> {
        self.those(|verdict| *verdict == PeerValidation::Accepted)
    }

    /// The arrivals that were refused.
    pub fn refused(&self) -> Vec<&Arrival> {
        self.those(|verdict| matches!(verdict, PeerValidation::Refused { .. }))
    }

    /// The arrivals that are not judged yet: those that wait, and those whose validation failed.
    pub fn unjudged(&self) -> Vec<&Arrival> {
        self.those(|verdict| {
            matches!(
                verdict,
                PeerValidation::Waiting { .. } | PeerValidation::Failed { .. }
            )
        })
    }

    /// Asserts that something arrived, and that all of it was accepted.
    #[track_caller]
    pub fn assert_accepted(&self) -> &Self {
        let holds = !self.arrivals.is_empty() && self.accepted().len() == self.arrivals.len();
        self.require(holds, "arrivals, all of them accepted")
    }

    /// Asserts that `action` arrived, and that each of its receivers refused it with this reason.
    #[track_caller]
    pub fn assert_refused(&self, action: &ActionHash, reason: &str) -> &Self {
        let reason = reason.to_owned();
        let expected = PeerValidation::Refused { reason };
        let holds = self.all_on(action, |verdict| *verdict == expected);
        self.require(holds, &format!("{action} {expected}"))
    }

    /// Asserts that `action` arrived, and that at each of its receivers it waits for `dependency`.
    #[track_caller]
    pub fn assert_waits(&self, action: &ActionHash, dependency: impl Into<AnyDhtHash>) -> &Self {
        let wanted = dependency.into();
        let waits =
            |it: &_| matches!(it, PeerValidation::Waiting { needs } if needs.contains(&wanted));
        let expected = format!("{action} waiting for {wanted}");
        self.require(self.all_on(action, waits), &expected)
    }

    fn those(&self, is_wanted: impl Fn(&PeerValidation) -> bool) -> Vec<&Arrival> {
        let arrivals = self.arrivals.iter();
        arrivals.filter(|it| is_wanted(&it.verdict)).collect()
    }

    fn all_on(&self, action: &ActionHash, holds: impl Fn(&PeerValidation) -> bool) -> bool {
        let arrivals = || self.arrivals.iter().filter(|it| it.action_hash == *action);
        arrivals().next().is_some() && arrivals().all(|it| holds(&it.verdict))
    }

    #[track_caller]
    fn require(&self, holds: bool, expected: &str) -> &Self {
        let found = || self.to_string().replace('\n', "\n            ");
        assert!(
            holds,
            "a delivery\n  expected  {expected}\n  found     {}",
            found()
        );
        self
    }
}

/// One line for each arrival, with those that were accepted last.
impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrivals = [self.refused(), self.unjudged(), self.accepted()].concat();
        let shown = arrivals.iter().take(LINES_SHOWN);
        let mut lines: Vec<_> = shown.map(ToString::to_string).collect();
        match arrivals.len() {
            0 => lines.push("nothing arrived".into()),
            1..=LINES_SHOWN => {}
            count => lines.push(format!("and {} more", count - LINES_SHOWN)),
        }
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Display for Arrival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (agent, author, hash) = (&self.agent, &self.author, &self.action_hash);
        let (kind, position) = (self.action.action_type(), self.action.action_seq());
        let verdict = &self.verdict;
        write!(
            f,
            "at {agent}, {author}'s {kind:?} #{position} ({hash}) is {verdict}"
        )
    }
}

impl fmt::Display for PeerValidation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.write_str("accepted"),
            Self::Refused { reason } => write!(f, "refused: {reason}"),
            Self::Waiting { needs } => {
                let needs: Vec<_> = needs.iter().map(ToString::to_string).collect();
                write!(f, "waiting for {}", needs.join(", "))
            }
            Self::Failed { message } => write!(f, "unjudged, as validation failed: {message}"),
        }
    }
}
