//! Makes a call, and learns from what comes of it.

use happ_cases::inspect::Answer;
use happ_cases::play::Write;
use happ_cases::value::{Value, is_same, key_text, list_items, tells};

use super::state::{Director, Done};
use crate::act::{Act, Turn, id_in, well_formed};
use crate::draft::{Draft, SOME};
use crate::lore::{CALLER, Habits};
use crate::session::Mishap;

/// For a call that succeeds, but writes and tells nothing.
const IDLE_CREDIT: f64 = 0.12;
const LONGEST_OPENING: usize = 24;

impl Director<'_> {
    /// `draft` is None for a call that is played again from an earlier case.
    pub(super) fn make(&mut self, turn: Turn, draft: Option<&Draft>) -> Option<Done> {
        let answer = match (self.act(Act::Call(turn.clone())), draft) {
            (Ok(answer), _) => answer?,
            // It may name a part that the result had only then.
            (Err(Mishap::Impossible(_)), None) => return None,
            (Err(mishap), _) => {
                let habits = &mut self.lore.functions[turn.function];
                habits.misses += 1;
                draft.inspect(|it| it.reward(habits, 0.0));
                if matches!(mishap, Mishap::Hung) && !draft.is_some_and(|it| bound(habits, it)) {
                    habits.hangs += 1;
                }
                self.note_mishap(&turn, mishap);
                return None;
            }
        };
        let (is_new, credit) = match &answer.result {
            Ok(result) => self.learn(&turn, &answer, result),
            Err(refusal) => (
                self.lore.functions[turn.function]
                    .note_refusal(&refusal.reason, draft.is_some_and(Draft::is_usual)),
                0.0,
            ),
        };
        if let Some(draft) = draft {
            let habits = &mut self.lore.functions[turn.function];
            self.has_news |= is_new && !answer.writes.is_empty();
            let odd = Vec::from_iter(draft.picks.iter().filter(|it| it.is_odd));
            match (&answer.result, &odd[..]) {
                (Err(refusal), [pick, ..])
                    if pick.is_a_text && habits.is_usual(&refusal.reason) =>
                {
                    habits.unswept = habits.unswept.saturating_sub(1);
                }
                // Nothing tells which of them was refused, or that the others were even looked at.
                (Err(_), [_, _, ..]) => habits.note_crowded(&odd),
                (Err(refusal), [pick]) => {
                    habits.note_barred(pick, &refusal.reason);
                    draft.reward(habits, credit);
                }
                (Ok(_), _) | (Err(_), []) => draft.reward(habits, credit),
            }
            if !draft.is_odd() {
                habits.reward(CALLER, &self.ground.agents[turn.by], credit);
            }
            if !draft.is_odd() && !answer.writes.is_empty() {
                habits.builds_on.extend(self.pool.entries_in(&answer.input));
            }
            note_feeds(habits, draft, &answer.writes);
            if answer.writes.len() as u64 >= SOME {
                bound(habits, draft);
            }
        }
        if let Some((Act::Call(made), _)) = self.played.acts.last_mut() {
            let is_plain = draft.map_or(made.is_ordinary, |it| !it.is_odd() && !it.is_a_guess());
            let stands_alone = made.input.names().into_iter().all(|it| id_in(it).is_none());
            made.is_ordinary = is_plain && stands_alone && !answer.writes.is_empty();
        }
        if is_new && draft.is_some() {
            let acts = self.played.acts.iter().filter(|it| it.1);
            let acts = well_formed(&Vec::from_iter(acts.map(|it| it.0.clone())));
            if (2..=LONGEST_OPENING).contains(&acts.len()) {
                self.lore.keep_opening(acts);
            }
        }
        Some(Done {
            turn,
            answer,
            is_new,
        })
    }

    /// Gives whether it succeeded in a new way, and how far it got.
    fn learn(&mut self, turn: &Turn, answer: &Answer, result: &Value) -> (bool, f64) {
        let (has_written, has_told) = (!answer.writes.is_empty(), tells(result, &answer.input));
        let habits = &mut self.lore.functions[turn.function];
        let is_new = habits.note_success(&answer.writes) || (has_told && !habits.has_told);
        habits.has_told |= has_told;
        habits.has_listed |= !list_items(result).is_empty();
        habits.has_agreed |= has_told && answer.is_shared == Some(true);
        // With no breach, the answer changes from one call to the next.
        let breaches = self.played.breaches.last();
        let is_steady = breaches.is_some_and(|it| it.0 == self.played.acts.len());
        habits.doubts += usize::from(answer.is_shared == Some(false) && !is_steady);
        if has_told || has_written {
            habits.touches.extend(self.pool.types_behind(&answer.input));
            habits.touches.extend(self.pool.types_behind(result));
        }
        let things = self.pool.take(turn, answer, result);
        for thing in things {
            self.lore.note_sort(&thing.sort, turn.function);
        }
        if let Some((_, matters)) = self.played.acts.last_mut() {
            *matters = has_written || things.iter().any(|it| it.sort.form.hash_kind().is_some());
        }
        if has_written {
            self.undelivered.push((turn.id, turn.by));
            self.last_write = Some(turn.clone());
        }
        (
            is_new,
            if has_written || has_told {
                1.0
            } else {
                IDLE_CREDIT
            },
        )
    }
}

/// Keeps large numbers from the places that have one in `draft`, and says whether any has.
fn bound(habits: &mut Habits, draft: &Draft) -> bool {
    let before = habits.costly.len();
    let large = draft
        .literals()
        .filter(|it| it.1.as_u64().is_some_and(|it| it >= SOME));
    habits.costly.extend(large.map(|it| it.0.clone()));
    habits.costly.len() > before
}

/// Notes which field of an entry each text of the input has become.
fn note_feeds(habits: &mut Habits, draft: &Draft, writes: &[Write]) {
    let fields = || {
        writes
            .iter()
            .filter_map(|it| it.entry()?.as_map())
            .flatten()
    };
    for (place, value) in draft.literals() {
        let same = Vec::from_iter(fields().filter(|it| is_same(&it.1, value)));
        let is_telling = value.as_str().is_some_and(|it| it.len() > 1) || value.as_u64() > Some(1);
        if let ([(key, _)], true) = (&same[..], is_telling) {
            habits
                .feeds
                .entry(place.clone())
                .or_insert_with(|| key_text(key));
        }
    }
}
