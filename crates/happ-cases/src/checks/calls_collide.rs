//! `calls_collide`: calls that succeed one after another fail when they are made at once.
//!
//! Writes in strict order always collide, and a client that makes one call at a time never sees that.
//! So this is a fault only in a function that shows, by a relaxed write, that it is meant to overlap.

use sweet_stage::CallError;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player};

const WORD: &str = "calls_collide";

pub(super) struct CallsCollide;

impl Check for CallsCollide {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::CallsAtOnce)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let call = player.past.last()?;
        learnt.chance(WORD, made.call.has_begun && call.observed.is_relaxed);
        let has_collided = |it: &PastCall| {
            it.result == Err(CallError::HeadMoved) && it.observed.is_relaxed && it.repeats(call)
        };
        (call.has_written && !made.call.has_begun && player.past.iter().any(has_collided))
            .then_some(())?;
        let function = &call.function;
        let sentence = format!(
            "{function} fails when it is called twice at once, and succeeds alone. It makes some writes in relaxed order, but one in strict order undoes that."
        );
        let cure = "make every write with `ChainTopOrdering::Relaxed`; `Path::ensure` and `delete_link` are strict";
        Some(Violation::new(WORD, function, sentence).detail(cure.to_owned()))
    }
}
