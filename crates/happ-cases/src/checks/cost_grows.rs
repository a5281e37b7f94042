//! `cost_grows`: a read's result keeps its size while its cost grows with the data.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::has_any_word;
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player};
use crate::value::is_among;

const WORD: &str = "cost_grows";
/// A function that is named so has to look at everything.
const SCANNING: [&str; 16] = [
    "search",
    "find",
    "filter",
    "count",
    "total",
    "sum",
    "average",
    "mean",
    "stats",
    "statistics",
    "summary",
    "tally",
    "top",
    "best",
    "highest",
    "lowest",
];
const NEWEST: [&str; 4] = ["latest", "last", "newest", "recent"];
/// Between one reading and the next.
const LEAST_CALLS: usize = 2;

pub(super) struct CostGrows;

impl Check for CostGrows {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let now = player
            .past
            .last()
            .filter(|it| it.is_a_read() && !has_any_word(&it.function, &SCANNING))?;
        let mut readings = Vec::from_iter(
            player
                .past
                .iter()
                .filter(|it| it.is_a_read() && it.is_current && it.repeats(now)),
        );
        readings.dedup_by_key(|it| it.writes_before);
        let [.., first, second, third] = readings[..] else {
            return None;
        };
        let writers = |from: &PastCall, to: &PastCall| {
            Vec::from_iter(
                player
                    .past
                    .iter()
                    .filter(|it| it.has_written && (from.step..to.step).contains(&it.step)),
            )
        };
        let all = writers(first, third);
        let only_adds = player.history.writes[first.writes_before..]
            .iter()
            .all(|it| it.original.is_none());
        let is_a_series = all.iter().all(|it| it.function == all[0].function);
        let counts = [writers(first, second).len(), writers(second, third).len()];
        learnt.chance(
            WORD,
            third.step == now.step
                && only_adds
                && is_a_series
                && counts.iter().all(|it| *it >= LEAST_CALLS),
        )?;
        let grows = second.reads >= first.reads + counts[0] as u64
            && third.reads >= second.reads + counts[1] as u64;
        let is_a_list = !now.items().is_empty();
        let keeps_its_size = |it: &&PastCall| match is_a_list {
            true => it.items().len() == now.items().len(),
            false => it.shown.len() == now.shown.len(),
        };
        // A result that is worked out from a thing's own parts may well need them all.
        let is_of_its_parts = now
            .given
            .iter()
            .any(|it| it.is_bin() && is_among(it, &all[0].given))
            || now.given.iter().all(|it| it.is_nil());
        let is_empty = now.result.as_ref().is_ok_and(|it| it.is_array());
        let may_need_all = (is_of_its_parts || (is_empty && !is_a_list))
            && !(is_a_list && now.given.iter().any(|it| it.is_number()))
            && !has_any_word(&now.function, &NEWEST);
        (grows && [first, second].iter().all(keeps_its_size) && !may_need_all).then_some(())?;
        let (function, writer) = (&now.function, &all[0].function);
        let sentence = format!(
            "{function} reads more with each call of {writer}, though its result does not grow, so it slows down for as long as the hApp is used."
        );
        let figures = format!(
            "it made {} reads, then {}, and then {}",
            first.reads, second.reads, third.reads
        );
        Some(Violation::new(WORD, function, sentence).detail(figures))
    }
}
