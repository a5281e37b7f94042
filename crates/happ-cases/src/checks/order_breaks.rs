//! `order_breaks`: a list that is in the order of time loses that order when the clock moves on.
//!
//! Only calls with one and the same input are looked at, so that nothing but time can order them.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::has_any_word;
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player};
use crate::value::{Value, shown_leaves};

const WORD: &str = "order_breaks";
/// So many hashes are in the order of time, or its reverse, once in 2,520 times.
const ITEMS_AS_PROOF: usize = 7;
const ITEMS_WITH_A_HINT: usize = 3;
const HINTS: [&str; 7] = [
    "recent",
    "latest",
    "newest",
    "oldest",
    "feed",
    "timeline",
    "chronological",
];
const MINUTE_MICROS: i64 = 60_000_000;

pub(super) struct OrderBreaks;

impl Check for OrderBreaks {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let now = player.past.last().filter(|it| it.is_a_read())?;
        let writer = player.past.iter().rfind(|it| it.has_written)?;
        let series = Vec::from_iter(
            player
                .past
                .iter()
                .filter(|it| it.has_written && it.repeats(writer)),
        );
        let least = if has_any_word(&now.function, &HINTS) {
            ITEMS_WITH_A_HINT
        } else {
            ITEMS_AS_PROOF
        };
        (series.len() > least && writer.time - series[0].time >= MINUTE_MICROS).then_some(())?;
        let order_of = |read: &PastCall| {
            Vec::from_iter(
                read.items()
                    .iter()
                    .filter_map(|it| rank(player, &series, it)),
            )
        };
        let has_only_these_since = |read: &PastCall| {
            player
                .past
                .iter()
                .all(|it| it.step < read.step || !it.has_written || it.repeats(writer))
        };
        let mut earlier = player
            .past
            .iter()
            .filter(|it| it.step < now.step && it.repeats(now) && has_only_these_since(it));
        let is_newest_first = earlier
            .find_map(|it| direction(&order_of(it)).filter(|_| order_of(it).len() >= least))?;
        learnt.chance(WORD, true);
        let order = order_of(now);
        let is_in_order =
            |pair: &[usize]| pair[0] == pair[1] || (pair[0] > pair[1]) == is_newest_first;
        (!order.windows(2).all(is_in_order)).then_some(())?;
        let (function, first) = (
            &now.function,
            if is_newest_first { "newest" } else { "oldest" },
        );
        let sentence = format!(
            "{function} lists what {} wrote {first} first, and no longer does once the clock has moved, so its order depends on the hour or the day.",
            writer.function
        );
        let order = Vec::from_iter(order.iter().map(|it| (it + 1).to_string())).join(", ");
        Some(Violation::new(WORD, function, sentence).detail(format!(
            "counted from the oldest, the items come as {order}"
        )))
    }
}

/// The place in `series` of the call that wrote the item.
fn rank(player: &Player, series: &[&PastCall], item: &Value) -> Option<usize> {
    let parts = shown_leaves(item);
    series.iter().rposition(|call| {
        let mut writes = player.history.writes_of(call.step).iter();
        writes.any(|it| parts.contains(&it.hash.get_raw_39().into()))
    })
}

/// Whether each is newer than the next, or each older.
fn direction(order: &[usize]) -> Option<bool> {
    [true, false].into_iter().find(|falls| {
        order
            .windows(2)
            .all(|it| it[0] != it[1] && (it[0] > it[1]) == *falls)
    })
}
