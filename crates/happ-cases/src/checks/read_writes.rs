//! `read_writes`: a function that is named as a read writes.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::is_named_as_a_read;
use super::violation::Violation;
use crate::play::{FinishedCall, Player};

const WORD: &str = "read_writes";

pub(super) struct ReadWrites;

impl Check for ReadWrites {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (function, writes) = (&made.call.function, player.history.writes_of(made.step));
        learnt.chance(WORD, made.result.is_ok() && is_named_as_a_read(function))?;
        if writes.is_empty() {
            return None;
        }
        let sentence = format!(
            "{function} is named as a read but writes, so reading grows the chain, and can make another call fail."
        );
        let detail = format!("it wrote: {}", player.listed(writes));
        Some(Violation::new(WORD, function, sentence).detail(detail))
    }
}
