//! `writes_race`: two things that Holochain runs side by side write to one chain in strict order.

use sweet_stage::IncidentKind;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, SeenIncident};

const WORD: &str = "writes_race";

pub(super) struct WritesRace;

impl Check for WritesRace {
    fn about(&self) -> About {
        About::new(WORD, Topic::Fault, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let last = player.history.callback_writes.last()?;
        learnt.chance(WORD, last.step == made.step && last.function != "init");
        None
    }

    fn on_incident(
        &mut self,
        player: &Player,
        seen: &SeenIncident,
        _: &mut [Violation],
    ) -> Option<Violation> {
        let IncidentKind::RacesWith(rival) = &seen.kind else {
            return None;
        };
        let site = seen.site();
        let pair = match rival.to_string() == site {
            true => format!("Two runs of {site}"),
            false => format!("{rival} and then {site}"),
        };
        let sentence = format!(
            "{pair} write to one chain in strict order. Holochain runs them side by side, so one finds that the chain's head has moved, and its writes are lost."
        );
        let cure =
            "have both write with `ChainTopOrdering::Relaxed`, or make all the writes in one call";
        let mut violation = Violation::new(WORD, &rival.function, sentence).detail(cure.to_owned());
        violation.source = player.app.catalog.line_of(&rival.zome, &rival.function);
        Some(violation)
    }
}
