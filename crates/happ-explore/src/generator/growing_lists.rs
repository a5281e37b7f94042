//! The tactics that call one writer many times, and watch what reads cost and in what order they list.

use happ_cases::checks::has_any_word;
use happ_cases::term::Term;
use zome_probe::Shape;

use super::prerequisites::about;
use super::state::{Done, Generator};
use super::timing::{DAY, HOUR};
use crate::input::{Draft, InputHints};
use crate::knowledge::FunctionProfile;
use crate::term_parts::{Slot, places, slots, with_part};

/// A limit that takes any list of a case, and that few hApps refuse.
pub(super) const WIDE: u64 = 20;
const READERS: usize = 4;
/// From midnight on the first of January, these reach an hour, a day and a month of one digit and
/// then of two, and then the next year.
const LEAPS: [u64; 8] = [
    9 * HOUR,
    HOUR,
    14 * HOUR,
    7 * DAY,
    DAY,
    23 * DAY,
    250 * DAY,
    100 * DAY,
];
const LIMITS: [&str; 11] = [
    "limit", "size", "count", "max", "per", "n", "take", "first", "num", "amount", "length",
];

/// A writer that has been called once.
pub(super) struct Series {
    draft: Draft,
    keeps_a_text: bool,
    pub(super) first: Done,
}

/// The number of an input that says how many items are wanted, if any may.
pub(super) fn limit_in(shape: &Shape) -> Option<Slot<'_>> {
    let mut numbers = slots(shape);
    numbers.retain(|it| matches!(it.shape, Shape::Integer { .. }));
    let named = numbers
        .iter()
        .position(|it| !it.path.is_empty() && has_any_word(it.name(), &LIMITS));
    Some(numbers.swap_remove(named.or((numbers.len() == 1).then_some(0))?))
}

impl Generator<'_> {
    pub(super) fn begin_a_series(&mut self, writer: usize, keeps_a_text: bool) -> Option<Series> {
        let by = self.agent_for(&[writer]);
        let draft = self.prepare(writer, by, InputHints::default(), 0);
        let first = self
            .make(self.plan_call(writer, by, &draft), Some(&draft))
            .filter(Done::has_written)?;
        self.catch_up();
        Some(Series {
            draft,
            keeps_a_text,
            first,
        })
    }

    /// Calls the writer so many times more, about the same things.
    pub(super) fn extend(&mut self, series: &Series, count: usize) -> Option<()> {
        let call = &series.first.call;
        (0..count).try_for_each(|_| {
            // The first text may be what the list goes by, or may have to be new.
            let mut kept = series.draft.picks.clone();
            let texts = kept.iter_mut().filter(|it| it.is_a_text);
            texts
                .skip(usize::from(series.keeps_a_text))
                .for_each(|it| it.term = None);
            let input = self
                .draft(
                    call.function,
                    call.by,
                    &InputHints {
                        kept,
                        ..InputHints::default()
                    },
                )
                .input;
            self.call_with(call.function, call.by, input)
                .filter(Done::has_written)
                .map(drop)
        })
    }

    /// An input with which `reader` lists up to `limit` of what the series writes, from the beginning.
    pub(super) fn reading_of(&mut self, series: &Series, reader: usize, limit: u64) -> Term {
        let (call, shape) = (&series.first.call, &self.explored.functions[reader].shape);
        let mut input = self
            .draft(
                reader,
                call.by,
                &InputHints {
                    is_unfiltered: true,
                    ..about(call.id)
                },
            )
            .input;
        let mut own = places(&call.input, String::new())
            .into_iter()
            .map(|it| it.1);
        let own_text = own
            .find(|it| it.as_literal().is_some_and(|it| it.is_str()))
            .cloned();
        for slot in slots(shape).iter().filter(|it| !it.is_optional) {
            let is_a_start = has_any_word(
                slot.name(),
                &[
                    "offset", "skip", "page", "start", "from", "since", "after", "cursor", "index",
                ],
            );
            match slot.shape {
                Shape::Integer { .. } if is_a_start => {
                    input = with_part(&input, &slot.path, &Term::literal(0))
                }
                Shape::Hash {
                    name: zome_probe::HashKind::AgentPubKey,
                } if self.dice.percent(70) => {
                    input = with_part(&input, &slot.path, &self.pool.agent_term(call.by));
                }
                Shape::Text if series.keeps_a_text => own_text
                    .iter()
                    .for_each(|it| input = with_part(&input, &slot.path, it)),
                _ => {}
            }
        }
        limit_in(shape).map_or(input.clone(), |it| {
            with_part(&input, &it.path, &Term::literal(limit))
        })
    }

    /// Reads after one call of a writer, after three and after five.
    pub(super) fn watch_costs(&mut self) -> Option<()> {
        let writers = self.knowledge.those(FunctionProfile::only_adds);
        let (writer, _) = self.seldom_used(writers.into_iter().map(|it| ("costs", it, 0)))?;
        let series = self.begin_a_series(writer, false)?;
        let (by, readers) = (
            series.first.call.by,
            self.some_of(self.readers_of(writer), READERS),
        );
        let inputs = Vec::from_iter(
            readers
                .into_iter()
                .map(|it| (it, self.reading_of(&series, it, 1))),
        );
        let reads = Vec::from_iter(
            inputs
                .into_iter()
                .filter_map(|(it, input)| self.call_with(it, by, input)),
        );
        reads.first()?;
        for _ in 0..2 {
            self.extend(&series, 2)?;
            reads.iter().for_each(|it| _ = self.again(&it.call));
        }
        Some(())
    }

    /// Makes one call seven times, and then again after each leap of the clock.
    pub(super) fn watch_order(&mut self) -> Option<()> {
        let pairs = self
            .pairs(FunctionProfile::only_adds)
            .into_iter()
            .filter(|it| self.knowledge.functions[it.1].has_listed);
        let pairs = Vec::from_iter(pairs.filter(|it| {
            self.knowledge.functions[it.0].reads_time || self.knowledge.functions[it.1].reads_time
        }));
        (!self.knowledge.has_schedules).then_some(())?;
        let (writer, reader) =
            self.seldom_used(pairs.into_iter().map(|it| ("order", it.0, it.1)))?;
        let series = self.begin_a_series(writer, true)?;
        let (call, input) = (&series.first.call, self.reading_of(&series, reader, WIDE));
        self.again(call).filter(Done::has_written)?;
        let read = self
            .call_with(reader, call.by, input)
            .filter(|it| it.items().len() > 1)?
            .call;
        (0..5).try_for_each(|_| self.again(call).map(drop))?;
        self.again(&read)?;
        for seconds in LEAPS {
            self.advance(seconds)?;
            self.again(call)?;
            self.again(&read)?;
        }
        self.is_over = true;
        Some(())
    }
}
