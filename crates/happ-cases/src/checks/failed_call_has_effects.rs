//! `failed_call_has_effects`: a call fails after it has sent a signal, or written in another cell.

use sweet_stage::CallError;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player};

const WORD: &str = "failed_call_has_effects";

pub(super) struct FailedCallHasEffects;

impl Check for FailedCallHasEffects {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let error = made.result.as_ref().err()?;
        // That is for `trap` to tell.
        if matches!(error, CallError::Trap { .. }) {
            return None;
        }
        learnt.chance(WORD, true);
        let (function, signalled) = (&made.call.function, player.history.signalled());
        let (what, harm, detail) = match (player.history.writes_of(made.step), &signalled[..]) {
            ([], []) => return None,
            ([], agents) => (
                "has sent a signal",
                "a client is told of something that did not happen",
                format!("it signalled {}", agents.join(" and ")),
            ),
            (writes, _) => (
                "has written in another cell",
                "a client that tries again writes that twice",
                format!("it wrote: {}", player.listed(writes)),
            ),
        };
        let sentence = format!("{function} fails after it {what}, so {harm}.");
        let violation = Violation::new(WORD, function, sentence);
        Some(violation.detail(detail).detail(made.describe(error)))
    }
}
