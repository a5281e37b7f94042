//! Plays a case's steps on its network.

mod aftermath;
mod call;
mod clones;
mod control;
mod expect;
mod incidents;
mod init;
mod live;
mod network;
mod player;
mod refusal;
mod story;
mod write;

pub(crate) use aftermath::Sighting;
pub use call::Made;
pub(crate) use control::{Control, control_in};
use dance_engine::player::Checked;
pub use player::{Network, Player, staged};
pub(crate) use refusal::{Refusal, gist};
pub use story::Story;
pub use write::{Write, WriteKind};

use crate::step::{Expect, Step, Word};

impl Player {
    /// Plays the next step.
    pub fn play(&mut self, step: &Step) -> Checked {
        self.turn_to(step)?;
        match &step.word {
            Word::Call(call, expected, name) => {
                let made = self.call(call)?;
                self.name_all(&made, name.as_deref());
                if !expected.iter().any(|it| matches!(it, Expect::Ending(_))) {
                    self.require_success(&made)?;
                }
                expected.iter().try_for_each(|it| self.expect(&made, it))
            }
            Word::ExpectSignals { agent, received } => self.expect_signals(agent, None, received),
            Word::ExpectRefusals {
                agent,
                count,
                reason,
            } => self.expect_refusals(agent, *count, reason.as_deref()),
            Word::AdvanceTime(by) => self.advance_time(*by),
            Word::AwaitAgreement => self.await_agreement(),
            Word::Deliver { from, to, only } => self.deliver(from, to, only.as_deref()).map(drop),
            Word::Partition(groups) => self.partition(groups),
            Word::Heal => self.heal(),
            Word::ActAs(_) => Ok(()),
            Word::GoOffline(agent) => self.set_online(agent, false),
            Word::GoOnline(agent) => self.set_online(agent, true),
            Word::Restart(agent) => self.restart(agent),
            Word::CreateClone(clone) => self.create_clone(clone).map(drop),
            Word::SetClone {
                agent,
                clone,
                is_enabled,
            } => self.set_clone(agent, clone, *is_enabled),
        }
    }
}
