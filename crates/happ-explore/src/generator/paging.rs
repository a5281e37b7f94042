//! The tactic that reads a list whole, and then page by page.

use happ_cases::checks::{has_any_word, is_named_as_a_page_number};
use happ_cases::term::Term;
use happ_cases::value::{Value, hash_in, key_text, members};
use zome_probe::Shape;

use super::growing_lists::{WIDE, limit_in};
use super::state::{Done, Generator};
use crate::knowledge::FunctionProfile;
use crate::planned_step::result_name;
use crate::term_parts::{Slot, slots, with_part};

const PAGE: u64 = 2;
/// Two pages that are full, and one that is not.
const ITEMS: usize = 5;
const MOST_PAGES: usize = 12;
const CURSORS: [&str; 11] = [
    "offset", "skip", "page", "cursor", "after", "before", "start", "from", "since", "until",
    "last",
];

impl Generator<'_> {
    pub(super) fn page_through(&mut self) -> Option<()> {
        let functions = &self.explored.functions;
        let pairs = self.pairs(FunctionProfile::only_adds).into_iter();
        let pairs = pairs.filter(|it| !cursors_in(&functions[it.1].shape).is_empty());
        let (writer, reader) = self.seldom_used(pairs.map(|it| ("pages", it.0, it.1)))?;
        let (shape, keeps_a_text) = (
            &functions[reader].shape,
            slots(&functions[reader].shape)
                .iter()
                .any(|it| *it.shape == Shape::Text && !it.is_optional),
        );
        let series = self.begin_a_series(writer, keeps_a_text)?;
        let (by, mut input) = (series.first.call.by, self.reading_of(&series, reader, WIDE));
        let (limit, cursors) = (limit_in(shape)?, cursors_in(shape));
        let cursor = self.dice.pick(&cursors)?;
        let is_a_page_number = matches!(cursor.shape, Shape::Integer { .. })
            && is_named_as_a_page_number(cursor.name());
        let (mut listed, mut start) = (self.call_with(reader, by, input.clone())?.items().len(), 0);
        if listed == 0 && is_a_page_number {
            (input, start) = (with_part(&input, &cursor.path, &Term::literal(1)), 1);
            listed = self.call_with(reader, by, input.clone())?.items().len();
        }
        (1..WIDE as usize - ITEMS).contains(&listed).then_some(())?;
        self.extend(&series, ITEMS.saturating_sub(listed).max(1 - listed % 2))?;
        self.call_with(reader, by, input.clone())?;
        input = with_part(&input, &limit.path, &Term::literal(PAGE));
        let mut page = self.call_with(reader, by, input.clone())?;
        let is_a_count = matches!(cursor.shape, Shape::Integer { name } if name != "i64" || has_any_word(cursor.name(), &["offset", "skip", "page"]));
        let is_a_count = is_a_count && !has_any_word(cursor.name(), &["before", "since", "until"]);
        let candidates = Vec::from_iter(ways_to_a_cursor(&page, cursor).into_iter().take(3));
        let way = candidates.get(
            self.dice
                .below(candidates.len())
                .min(self.dice.below(candidates.len())),
        );
        for number in 1..MOST_PAGES as u64 {
            let next = match way {
                _ if is_a_page_number => Term::literal(start + number),
                _ if is_a_count => Term::literal(number * PAGE),
                Some(way) if ways_to_a_cursor(&page, cursor).contains(way) => {
                    Term::name(result_name(page.call.id), way.clone())
                }
                Some(_) | None => break,
            };
            page = self
                .call_with(reader, by, with_part(&input, &cursor.path, &next))
                .filter(|it| !it.items().is_empty())?;
        }
        Some(())
    }
}

/// The parts of an input beside its limit that may say where a page begins. If any is named so, only those.
fn cursors_in(shape: &Shape) -> Vec<Slot<'_>> {
    let Some(limit) = limit_in(shape) else {
        return Vec::new();
    };
    let mut all = slots(shape);
    all.retain(|it| {
        it.path != limit.path
            && (matches!(it.shape, Shape::Integer { .. })
                || (it.is_optional && matches!(it.shape, Shape::Hash { .. } | Shape::Text)))
    });
    let is_named = |it: &Slot<'_>| has_any_word(it.name(), &CURSORS);
    let has_a_named_one = all.iter().any(is_named);
    all.retain(|it| is_named(it) || !has_a_named_one);
    all
}

/// The paths to the parts of a page that fit the cursor: beside its items, or in the last of them.
fn ways_to_a_cursor(page: &Done, cursor: &Slot<'_>) -> Vec<Vec<String>> {
    let fits = |value: &Value| match cursor.shape {
        Shape::Hash { name } => hash_in(value).is_some_and(|it| name.takes(it.0)),
        Shape::Integer { .. } => value.as_u64().is_some_and(|it| it > u32::MAX.into()),
        _ => value.is_str(),
    };
    let mut parts = Vec::new();
    page.answer
        .result
        .iter()
        .for_each(|it| add_parts(it, Vec::new(), &mut parts));
    parts.retain(|it| fits(&it.1));
    parts.sort_by_key(|it| it.0.len());
    parts.into_iter().map(|it| it.0).collect()
}

fn add_parts(value: &Value, path: Vec<String>, parts: &mut Vec<(Vec<String>, Value)>) {
    let within = |step: String| [&path[..], &[step]].concat();
    match (members(value), value) {
        _ if hash_in(value).is_some() => parts.push((path, value.clone())),
        (Some(fields), _) => fields
            .iter()
            .for_each(|it| add_parts(&it.1, within(key_text(&it.0)), parts)),
        (None, Value::Array(items)) => items
            .last()
            .into_iter()
            .for_each(|it| add_parts(it, within("-1".to_owned()), parts)),
        (None, _) => parts.push((path, value.clone())),
    }
}
