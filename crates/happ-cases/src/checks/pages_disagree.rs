//! `pages_disagree`: the pages of a list, joined, are not the list.
//!
//! It judges calls of one function that follow each other: one whose limit takes the whole list, the
//! same with a small limit, and then calls in which one other field moves on as a client would move it.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::differences::{Change, only_change};
use super::naming::{has_any_word, is_named_as_a_page_number};
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player};
use crate::value::{Value, is_among, leaves, shown_leaves};

const WORD: &str = "pages_disagree";

pub(super) struct PagesDisagree;

impl Check for PagesDisagree {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let now = player.past.last()?;
        let is_of_the_run = |it: &&PastCall| {
            it.is_a_read()
                && it.is_like(now)
                && it.writes_before == now.writes_before
                && it.is_current
        };
        let count = player.past.iter().rev().take_while(is_of_the_run).count();
        let run = &player.past[player.past.len() - count..];
        let walk =
            (0..count.saturating_sub(2)).find_map(|it| Walk::of(&run[it], &run[it + 1..]))?;
        learnt.chance(WORD, true);
        let (function, fault) = (&now.function, walk.fault()?);
        let sentence = format!(
            "The pages of {function}, joined, are not its list: {fault}, so users who page through it do not see what there is."
        );
        let place = |item: &Value| {
            walk.whole
                .iter()
                .position(|it| it == item)
                .map_or("?".to_owned(), |it| (it + 1).to_string())
        };
        let pages = walk
            .pages
            .iter()
            .map(|page| format!("[{}]", Vec::from_iter(page.iter().map(place)).join(", ")));
        let detail = format!(
            "the list has {} items, and the pages have {}",
            walk.whole.len(),
            Vec::from_iter(pages).join(", ")
        );
        Some(Violation::new(WORD, function, sentence).detail(detail))
    }
}

/// The items of a whole list, and those of its pages so far.
struct Walk {
    whole: Vec<Value>,
    pages: Vec<Vec<Value>>,
}

impl Walk {
    fn of(whole: &PastCall, calls: &[PastCall]) -> Option<Self> {
        let limit = only_change(&whole.input, &calls[0].input)?;
        let (most, size) = (limit.from.as_u64()?, limit.to.as_u64()?);
        let mut walk = Self {
            whole: whole.items(),
            pages: calls.iter().map(PastCall::items).collect(),
        };
        let count = walk.whole.len() as u64;
        ((1..count).contains(&size) && count < most && walk.pages[0].len() as u64 <= size)
            .then_some(())?;
        let moves = calls
            .windows(2)
            .map(|it| only_change(&it[0].input, &it[1].input))
            .collect::<Option<Vec<_>>>()?;
        let field = moves[0].field.clone().unwrap_or_default();
        moves
            .iter()
            .all(|it| it.field == moves[0].field && it.field != limit.field)
            .then_some(())?;
        let is_a_page_number = is_named_as_a_page_number(&field);
        let step = if is_a_page_number { 1 } else { size };
        let counts =
            |it: &Change<'_>| it.to.as_u64() == it.from.as_u64().unwrap_or(0).checked_add(step);
        if moves.iter().all(counts) {
            // Where pages are counted from 1, page 0 is often taken for that.
            if is_a_page_number && moves[0].to.as_u64() == Some(1) && walk.pages[0] == walk.pages[1]
            {
                walk.pages.remove(0);
            }
            let is_named = is_a_page_number || has_any_word(&field, &["offset", "skip"]);
            return (is_named || walk.moves_on()).then_some(walk);
        }
        let follows = |(change, call): (&Change<'_>, &PastCall)| is_a_cursor_of(change.to, call);
        (moves.iter().zip(calls).all(follows) && walk.moves_on()).then_some(())?;
        let overlaps = walk
            .pages
            .windows(2)
            .all(|it| !it[1].is_empty() && it[0].last() == it[1].first());
        if overlaps && !has_any_word(&field, &["after", "before"]) {
            walk.pages[1..].iter_mut().for_each(|it| _ = it.remove(0));
        }
        Some(walk)
    }

    /// Whether the first page is the list's beginning, and the second goes on from it.
    fn moves_on(&self) -> bool {
        let [first, second, ..] = &self.pages[..] else {
            return false;
        };
        self.whole.starts_with(first)
            && second
                .last()
                .is_some_and(|it| self.whole[first.len()..].contains(it))
    }

    fn fault(&self) -> Option<&'static str> {
        let joined = self.pages.concat();
        let count = |all: &[Value], item: &Value| all.iter().filter(|it| *it == item).count();
        if self
            .whole
            .iter()
            .any(|it| count(&joined, it) > count(&self.whole, it))
        {
            return Some("an item comes twice");
        }
        let has_ended = self.pages.len() > 1 && self.pages.last()?.is_empty();
        (has_ended && self.whole.iter().any(|it| !joined.contains(it)))
            .then_some("an item is on no page")
    }
}

/// Whether it is a part of the page's last item, or of what the result has beside its items.
fn is_a_cursor_of(cursor: &Value, page: &PastCall) -> bool {
    let items = page.items();
    let is_in = |item: &Value| is_among(cursor, &shown_leaves(item));
    let is_of_the_last = items.last().is_some_and(|it| is_among(cursor, &leaves(it)));
    is_of_the_last || (is_among(cursor, &page.shown) && !items.iter().any(is_in))
}
