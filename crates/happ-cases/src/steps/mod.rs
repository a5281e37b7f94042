//! The steps of a case on a hApp.
//!
//! A step is one implementation of [`StepDefinition`], and one line in `step_kinds!` below. Its
//! method for cases in Rust is in the module `rust`.

mod agents;
mod at_once;
mod call;
mod clock;
mod clones;
mod definition;
mod delivery;
mod expectations;
mod forge;
mod genesis;
mod partition;
mod read_call;
mod reader;
mod repeat;
#[cfg(test)]
mod tests;
mod upgrade;

use std::sync::LazyLock;
use std::time::Duration;

pub use at_once::AtOnce;
pub use call::CallStep;
pub use clock::AdvanceTime;
pub use clones::CreateClone;
pub(crate) use clones::SetClone;
use dance_engine::case_file::{AgentStep, Step as WrittenStep, StepFields, Word};
use dance_engine::player::Checked;
use dance_report::{StepReport, StepStatus};
use dance_source::Origin;
use dance_source::yaml::Node;
use definition::{StepDefinition, Writing};
pub use delivery::{AwaitAgreement, Deliver};
pub(crate) use expectations::{ExpectRefusals, ExpectSignals};
pub use forge::Forge;
pub(crate) use genesis::Genesis;
pub use genesis::Join;
pub use partition::{Heal, Partition};
pub(crate) use reader::StepReader;
pub use upgrade::Upgrade;

use crate::play::{Network, Player, or_fail};
use crate::value::NOW;

macro_rules! step_kinds {
    ($($variant:ident($step:ty),)*) => {
        /// What a step does.
        #[derive(Clone, Debug)]
        pub enum StepKind {
            $(#[doc = concat!("See `", stringify!($step), "`.")] $variant($step),)*
        }

        $(impl From<$step> for StepKind {
            fn from(step: $step) -> Self {
                Self::$variant(step)
            }
        })*

        /// Every word of a step, with its fields.
        pub(crate) static WORDS: LazyLock<Vec<Word>> = LazyLock::new(|| [$(<$step>::words(),)* &[repeat::WORD]].concat());

        impl StepKind {
            pub(crate) fn definition(&self) -> &dyn StepDefinition {
                match self {
                    $(Self::$variant(step) => step,)*
                }
            }

            fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
                $(if <$step>::words().iter().any(|it| it.0 == step.word) {
                    return <$step>::read(case, step).map(Self::$variant);
                })*
                None
            }
        }
    };
}

step_kinds! {
    Call(CallStep),
    ExpectSignals(ExpectSignals),
    ExpectRefusals(ExpectRefusals),
    AdvanceTime(AdvanceTime),
    AwaitAgreement(AwaitAgreement),
    Deliver(Deliver),
    Partition(Partition),
    Heal(Heal),
    Agent(AgentStep),
    CreateClone(CreateClone),
    SetClone(SetClone),
    AtOnce(AtOnce),
    Join(Join),
    Forge(Forge),
    Upgrade(Upgrade),
}

/// One step, and where its author wrote it.
#[derive(Clone, Debug)]
pub struct Step {
    /// The author's line.
    pub origin: Origin,
    /// What it does.
    pub kind: StepKind,
    /// Within a `repeat`, its `$i`.
    round: Option<usize>,
}

impl Step {
    /// A step of no `repeat`.
    pub fn new(origin: Origin, kind: StepKind) -> Self {
        Self {
            origin,
            kind,
            round: None,
        }
    }

    /// Reads what is written as the next step of a case, and adds all that it stands for to `steps`.
    /// It adds none once it has reported why it cannot.
    pub(crate) fn read(case: &mut StepReader<'_>, node: &Node, steps: &mut Vec<Self>) {
        let reader = case.reader;
        let read = WrittenStep::recognise(reader, node, &WORDS).and_then(|step| {
            if step.word == repeat::WORD.0 {
                return repeat::read_rounds(case, &step, |case, node| {
                    Self::read(case, node, steps)
                });
            }
            let kind = StepKind::read(case, &step)?;
            let ends = if let StepKind::AtOnce(AtOnce(calls)) = &kind {
                calls.clone()
            } else {
                Vec::new()
            };
            let ends = ends.into_iter().map(|(call, origin)| (call.into(), origin));
            for (kind, origin) in std::iter::once((kind, reader.origin(step.key))).chain(ends) {
                steps.push(Self {
                    origin,
                    kind,
                    round: case.round,
                });
                case.steps_read += 1;
            }
            Some(())
        });
        if read.is_none() {
            case.excuse(WrittenStep::texts(node));
        }
    }

    /// As a report has it before it is run.
    pub(crate) fn outline(&self) -> StepReport {
        let step = self.kind.definition();
        StepReport {
            kind: step.word().to_owned(),
            description: step.describe()
                + &self
                    .round
                    .map(|it| format!(", with $i at {it}"))
                    .unwrap_or_default(),
            origin: self.origin.clone(),
            status: StepStatus::NotRun,
            elapsed: Duration::ZERO,
            zome_calls: 0,
        }
    }

    /// Makes it the player's step in hand, and readies the network for it.
    pub fn begin(&self, player: &mut Player) -> Checked {
        let step = self.kind.definition();
        let has_own_now = player.history.names.whole(NOW).is_some();
        player.begin_step(&self.origin, step.needs_scripted_network(has_own_now))?;
        if player.network == Network::Eager && step.sees_deliveries() {
            player.catch_up()
        } else if step.waits_for_the_last_call() {
            or_fail(player.cast.pause())
        } else {
            Ok(())
        }
    }

    /// Begins it and plays it.
    pub fn play(&self, player: &mut Player) -> Checked {
        self.begin(player)?;
        self.kind.definition().play(player)
    }
}

impl StepKind {
    /// What it does, as a report says it.
    pub fn describe(&self) -> String {
        self.definition().describe()
    }

    /// Whether it says what a call is to give, or what an agent is to have had.
    pub fn expects_something(&self) -> bool {
        let is_a_check = matches!(self, Self::ExpectSignals(_) | Self::ExpectRefusals(_));
        is_a_check || self.as_call().is_some_and(|it| !it.expected.is_empty())
    }

    /// Whether it is an `upgrade`.
    pub fn is_an_upgrade(&self) -> bool {
        matches!(self, Self::Upgrade(_))
    }

    /// The step, if it is a call.
    pub fn as_call(&self) -> Option<&CallStep> {
        let Self::Call(call) = self else { return None };
        Some(call)
    }
}

/// The steps of a case with so many agents, as a case file has them.
pub fn fields_of(steps: &[StepKind], agents: usize) -> Vec<StepFields> {
    let names = Vec::from_iter(steps.iter().map(|it| it.definition().result_name()));
    let case = Writing {
        has_one_agent: agents == 1,
        result_names: &names,
    };
    steps
        .iter()
        .filter(|it| !it.as_call().is_some_and(|it| it.call.has_begun))
        .map(|it| it.definition().write(&case))
        .collect()
}
