//! `callback_failed`: `post_commit`, `recv_remote_signal` or a scheduled function fails, or does not exist.

use sweet_stage::{CallError, IncidentKind};

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, SeenIncident};
use crate::value::cut;

const ERROR_LETTERS: usize = 1000;
pub(crate) const WORD: &str = "callback_failed";

pub(super) struct CallbackFailed;

impl Check for CallbackFailed {
    fn about(&self) -> About {
        About::new(WORD, Topic::Fault, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        learnt.chance(WORD, player.past.last()?.observed.has_run_a_callback);
        None
    }

    fn on_incident(
        &mut self,
        _: &Player,
        seen: &SeenIncident,
        _: &mut [Violation],
    ) -> Option<Violation> {
        let IncidentKind::CallbackFailed(error) = &seen.kind else {
            return None;
        };
        let site = seen.site();
        let after = seen
            .call
            .as_ref()
            .map(|it| format!(" after {it}"))
            .unwrap_or_default();
        let (what, cure) = match error {
            // That is for `trap` to tell.
            CallError::Trap { .. } => return None,
            CallError::UnknownFunction { .. } => {
                (format!("is to run{after}, and does not exist"), None)
            }
            CallError::Unauthorized { .. } => (
                format!("is not let in{after}"),
                Some("`init` must grant everyone access to `recv_remote_signal`"),
            ),
            _ => (format!("fails{after}"), None),
        };
        let sentence = format!(
            "{site} {what}, so its work is lost. Holochain only logs that, and no client is told."
        );
        let error = match error {
            CallError::BadInput { .. } => "it could not decode its input".to_owned(),
            _ => cut(&error.to_string(), ERROR_LETTERS),
        };
        let mut violation = Violation::new(WORD, &seen.function, sentence).detail(error);
        violation.details.extend(cure.map(str::to_owned));
        Some(violation)
    }
}
