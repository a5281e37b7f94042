//! What an exploration has learnt of one function.

use std::collections::{BTreeMap, BTreeSet};

use happ_cases::app::TypeId;
use happ_cases::play::{Write, WriteKind};
use happ_cases::term::Term;
use sweet_stage::ProbeSet;

use super::merge::{Merge, merged};
use super::score::Score;
use crate::pick::Pick;

const REASONS_KEPT: usize = 12;
const BARRED_KEPT: usize = 24;
const SHAPES_KEPT: usize = 12;
const CLUES_KEPT: usize = 6;
/// After this many calls that did not return, a function is left alone.
const HANGS_BORNE: u32 = 2;
pub(crate) const DOUBTS_BORNE: usize = 5;

/// Of one function.
#[derive(Clone, Default)]
pub(crate) struct FunctionProfile {
    pub(crate) successes: u64,
    /// The failures since it last succeeded, or since there was something new to give it.
    pub(crate) misses: u64,
    pub(crate) writes: BTreeSet<(WriteKind, TypeId)>,
    pub(crate) has_written: bool,
    /// It has returned something that it was not given.
    pub(crate) has_told: bool,
    pub(crate) has_listed: bool,
    /// The types that it writes, or that lie behind what it takes and gives.
    pub(crate) touches: BTreeSet<TypeId>,
    /// The entry types of the hashes that it had been given when it wrote.
    pub(crate) builds_on: BTreeSet<TypeId>,
    /// How often agents have differed on it, with no sign that it is meant for all.
    pub(crate) doubts: usize,
    /// It has told every agent the same, and that was not nothing.
    pub(crate) has_agreed: bool,
    /// How many odd values its last input's places had not been given.
    pub(crate) untried: usize,
    /// Of those, the texts and numbers.
    pub(crate) unswept: usize,
    /// How often it has been given a run of them.
    pub(crate) sweeps: usize,
    /// How much it has been raced against itself, with the same input and with new values.
    pub(crate) races: [usize; 2],
    pub(crate) hangs: u32,
    /// By place in the input, and then by label.
    pub(crate) scores: BTreeMap<String, BTreeMap<String, Score>>,
    /// The places where a larger number makes more work.
    pub(crate) costly: BTreeSet<String>,
    /// By place: the field of the entry in which that value ends up.
    pub(crate) feeds: BTreeMap<String, String>,
    /// By place: what the author's cases have there.
    pub(crate) given: BTreeMap<String, Vec<Term>>,
    /// For a place and a rule: the odd choice that was refused, and how often it has been tried again.
    pub(crate) barred: BTreeMap<(String, String), (Pick, usize)>,
    /// The labels that are given to only one place at a time.
    pub(crate) lonely: BTreeSet<String>,
    /// What its refusals have spelt out.
    pub(crate) numbers: BTreeSet<u32>,
    pub(crate) quotes: BTreeSet<String>,
    /// For each guided zome, the probes that its calls have set.
    pub(crate) probes: Vec<ProbeSet>,
    /// The constants that the code which it has reached compares with.
    pub(crate) compared_numbers: BTreeSet<i64>,
    pub(crate) compared_texts: BTreeSet<String>,
    /// The entry types that it has decoded, by name.
    pub(crate) decodes: BTreeSet<String>,
    /// By place: the types of the links that it reads from the hash there.
    pub(crate) reads_links_at: BTreeMap<String, BTreeSet<TypeId>>,
    /// It has returned an error of its own.
    pub(crate) has_refused: bool,
    /// Two calls of it at once have collided, and it writes only in strict order.
    pub(crate) collides: bool,
    /// It has written in relaxed order.
    pub(crate) is_relaxed: bool,
    /// It has read the clock.
    pub(crate) reads_time: bool,
    /// A stranger has been let in to call it.
    pub(crate) is_open: bool,
    /// Each with whether a call with nothing odd in it has got it.
    reasons: BTreeMap<String, bool>,
    shapes: BTreeSet<Vec<(WriteKind, Option<TypeId>)>>,
}

impl Merge for FunctionProfile {
    fn add_change(&mut self, before: &Self, after: &Self) {
        self.misses = match after.successes > before.successes {
            true => after.misses,
            false => (self.misses + after.misses).saturating_sub(before.misses),
        };
        if (after.untried, after.unswept) != (before.untried, before.unswept) {
            (self.untried, self.unswept) = (after.untried, after.unswept);
        }
        for (place, field) in &after.feeds {
            self.feeds
                .entry(place.clone())
                .or_insert_with(|| field.clone());
        }
        for (key, (pick, count)) in &after.barred {
            let known = self
                .barred
                .entry(key.clone())
                .or_insert_with(|| (pick.clone(), 0));
            known
                .1
                .add_change(before.barred.get(key).map_or(&0, |it| &it.1), count);
        }
        (0..2).for_each(|it| self.races[it].add_change(&before.races[it], &after.races[it]));
        merged!(self, before, after:
            successes, writes, has_written, has_told, has_listed, touches, builds_on, doubts, has_agreed, sweeps, hangs,
            scores, costly, lonely, numbers, quotes, probes, compared_numbers, compared_texts, decodes, reads_links_at,
            has_refused, collides, is_relaxed, reads_time, is_open, reasons, shapes);
    }
}

impl FunctionProfile {
    /// In how many ways it has succeeded or failed.
    pub(super) fn outcomes(&self) -> usize {
        self.reasons.len() + self.shapes.len() + usize::from(self.has_told)
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.hangs >= HANGS_BORNE
    }

    /// Its answer is taken to depend on who asks, or on when.
    pub(crate) fn is_personal(&self) -> bool {
        self.doubts >= DOUBTS_BORNE
    }

    pub(crate) fn set_personal(&mut self) {
        self.doubts = DOUBTS_BORNE;
    }

    pub(crate) fn is_a_read(&self) -> bool {
        self.successes > 0 && !self.has_written
    }

    /// Whether it has written new entries or links, and nothing else.
    pub(crate) fn only_adds(&self) -> bool {
        let is_new =
            |it: &(WriteKind, _)| matches!(it.0, WriteKind::Create | WriteKind::CreateLink);
        !self.writes.is_empty() && self.writes.iter().all(is_new)
    }

    pub(crate) fn does(&self, kind: WriteKind, subject: &TypeId) -> bool {
        self.writes.contains(&(kind, subject.clone()))
    }

    /// The types of the things that it has changed, or built on.
    pub(crate) fn works_on(&self) -> BTreeSet<TypeId> {
        let changes = self
            .writes
            .iter()
            .filter(|it| !matches!(it.0, WriteKind::Create | WriteKind::CreateLink));
        let mut types = BTreeSet::from_iter(changes.map(|it| it.1.clone()));
        // Links that go with an entry are reached through that.
        if types.iter().any(|it| !it.is_link) {
            types.retain(|it| !it.is_link);
        }
        &types | &self.builds_on
    }

    /// How often it is called, against the others.
    pub(crate) fn weight(&self) -> usize {
        let usual = match (self.successes, self.has_written) {
            _ if self.is_retired() => return 0,
            (0, _) => return 1 + (400 / (8 + self.misses)) as usize,
            (1..=2, _) => 40,
            (_, true) => 12,
            (_, false) => 4,
        };
        usual + 2 * self.untried.min(10)
    }

    pub(crate) fn score(&self, place: &str, label: &str) -> Score {
        let scores = self.scores.get(place);
        scores
            .and_then(|it| it.get(label))
            .copied()
            .unwrap_or_default()
    }

    pub(crate) fn reward(&mut self, place: &str, label: &str, credit: f64) {
        let scores = self.scores.entry(place.to_owned()).or_default();
        let score = scores.entry(label.to_owned()).or_default();
        (score.tries, score.credit) = (score.tries.saturating_add(1), score.credit + credit);
        score.has_got_somewhere |= credit >= 1.0;
    }

    /// Says whether it had not succeeded in this way before.
    pub(crate) fn note_success(&mut self, writes: &[Write]) -> bool {
        (self.successes, self.misses) = (self.successes + 1, 0);
        self.has_written |= !writes.is_empty();
        let mut shape = Vec::from_iter(
            writes
                .iter()
                .map(|it| (it.content.kind, it.content.subject.clone())),
        );
        shape.sort();
        shape.dedup();
        for (kind, subject) in &shape {
            self.touches.extend(subject.clone());
            self.writes.extend(subject.clone().map(|it| (*kind, it)));
        }
        self.shapes.len() < SHAPES_KEPT && self.shapes.insert(shape)
    }

    /// These odd choices were refused together, so from now on each is made alone.
    pub(crate) fn note_crowded(&mut self, picks: &[&Pick]) {
        self.lonely.extend(picks.iter().map(|it| it.label.clone()));
    }

    pub(crate) fn note_barred(
        &mut self,
        pick: &Pick,
        reason: &str,
        is_refused_by_the_function: bool,
    ) {
        if self.barred.len() < BARRED_KEPT {
            let term = pick.term.clone().filter(|it| it.names().is_empty());
            // One reason may cover several rules, as "1 to 40 letters" does.
            let rule = if pick.is_a_plain_value() {
                &pick.label
            } else {
                reason
            };
            let key = (pick.place.clone(), rule.to_owned());
            self.barred.entry(key).or_insert((
                Pick {
                    term,
                    is_refused_by_the_function,
                    ..pick.clone()
                },
                0,
            ));
        }
    }

    /// Whether a refusal says nothing of the odd value that it came for.
    pub(crate) fn is_usual(&self, reason: &str) -> bool {
        self.reasons.get(reason) == Some(&true)
    }

    /// Says whether the reason is new.
    pub(crate) fn note_refusal(&mut self, reason: &str, is_usual: bool) -> bool {
        self.misses += 1;
        let is_new = self.reasons.len() < REASONS_KEPT && !self.reasons.contains_key(reason);
        if is_new || self.reasons.contains_key(reason) {
            *self.reasons.entry(reason.to_owned()).or_default() |= is_usual;
        }
        if is_new {
            let numbers = reason.split(|it: char| !it.is_ascii_digit());
            let room = CLUES_KEPT.saturating_sub(self.numbers.len());
            (self.numbers).extend(numbers.filter_map(|it| it.parse::<u32>().ok()).take(room));
            let quotes = reason.split(['\'', '"', '`']).skip(1).step_by(2);
            let quotes =
                quotes.filter(|it| (1..=24).contains(&it.len()) && !it.contains([' ', '…']));
            let room = CLUES_KEPT.saturating_sub(self.quotes.len());
            self.quotes.extend(quotes.map(str::to_owned).take(room));
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_gives_its_numbers_and_quoted_words_as_clues() {
        let mut profile = FunctionProfile::default();
        assert!(profile.note_refusal("a mood is 'calm' or \"wild\", of 3 to 40 letters", false));
        assert_eq!(Vec::from_iter(profile.numbers.clone()), [3, 40]);
        assert_eq!(Vec::from_iter(&profile.quotes), ["calm", "wild"]);
        assert!(!profile.note_refusal("a mood is 'calm' or \"wild\", of 3 to 40 letters", false));
    }

    #[test]
    fn what_only_fails_is_called_ever_less_and_kept_within_limits() {
        let (mut failing, mut working) = (FunctionProfile::default(), FunctionProfile::default());
        (0..3).for_each(|_| _ = working.note_success(&[]));
        assert!(failing.weight() > working.weight());
        (0..1000).for_each(|it| _ = failing.note_refusal(&format!("no {it}"), true));
        assert_eq!((failing.weight(), working.weight()), (1, 4));
        assert_eq!(
            (failing.reasons.len(), failing.numbers.len()),
            (REASONS_KEPT, CLUES_KEPT)
        );
    }
}
