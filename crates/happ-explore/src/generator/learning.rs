//! Makes a call, and learns from what comes of it.

use happ_cases::judge::Answer;
use happ_cases::play::Write;
use happ_cases::term::Term;
use happ_cases::value::{Value, is_same, key_text, list_items, tells};

use sweet_stage::CallError;

use super::state::{Done, Generator};
use crate::input::{Draft, SOME};
use crate::knowledge::{CALLER, FunctionProfile};
use crate::planned_step::{PlannedCall, PlannedStep, id_in};
use crate::session::StepError;

/// For a call that succeeds, but writes and tells nothing.
const IDLE_CREDIT: f64 = 0.12;

impl Generator<'_> {
    /// `draft` is None for a call that is played again from an earlier case.
    pub(super) fn make(&mut self, call: PlannedCall, draft: Option<&Draft>) -> Option<Done> {
        let answer = match (self.play(PlannedStep::Call(call.clone())), draft) {
            (Ok(seen), _) => seen.answer?,
            // It may name a part that the result had only then.
            (Err(StepError::Impossible(_)), None) => return None,
            (Err(error), _) => {
                let profile = &mut self.knowledge.functions[call.function];
                profile.misses += 1;
                draft.inspect(|it| it.reward(profile, 0.0));
                if matches!(error, StepError::Hung) && !draft.is_some_and(|it| bound(profile, it)) {
                    profile.hangs += 1;
                }
                self.note_error(&call, error);
                return None;
            }
        };
        let has_new_probes = self.take_feedback(&call, &answer, draft);
        let (is_new, credit) = match &answer.result {
            Ok(result) => self.learn(&call, &answer, result),
            Err(refusal) => (
                self.knowledge.functions[call.function]
                    .note_refusal(&refusal.reason, draft.is_some_and(Draft::is_usual)),
                0.0,
            ),
        };
        if let Some(draft) = draft {
            let profile = &mut self.knowledge.functions[call.function];
            self.has_news |= is_new && !answer.writes.is_empty();
            let odd = Vec::from_iter(draft.picks.iter().filter(|it| it.is_odd));
            match (&answer.result, &odd[..]) {
                (Err(refusal), [pick, ..])
                    if pick.is_a_text && profile.is_usual(&refusal.reason) =>
                {
                    profile.unswept = profile.unswept.saturating_sub(1);
                }
                // Nothing tells which of them was refused, or that the others were even looked at.
                (Err(_), [_, _, ..]) => profile.note_crowded(&odd),
                (Err(refusal), [pick]) => {
                    profile.note_barred(
                        pick,
                        &refusal.reason,
                        matches!(answer.error, Some(CallError::Guest { .. })),
                    );
                    draft.reward(profile, credit);
                }
                (Ok(_), _) | (Err(_), []) => draft.reward(profile, credit),
            }
            if !draft.is_odd() {
                profile.reward(CALLER, &self.explored.agents[call.by], credit);
            }
            if !draft.is_odd() && !answer.writes.is_empty() {
                profile
                    .builds_on
                    .extend(self.pool.entries_in(&answer.input));
            }
            note_feeds(profile, draft, &answer.writes);
            if answer.writes.len() as u64 >= SOME {
                bound(profile, draft);
            }
        }
        if let Some((PlannedStep::Call(made), _)) = self.played.plan.last_mut() {
            let is_plain = draft.map_or(made.is_ordinary, |it| !it.is_odd() && !it.is_a_guess());
            let stands_alone = made.input.names().into_iter().all(|it| id_in(it).is_none());
            made.is_ordinary = is_plain && stands_alone && !answer.writes.is_empty();
        }
        if is_new || has_new_probes {
            self.novelties.push(self.played.plan.len() - 1);
        }
        self.note_writes(&call, &answer);
        let done = Done {
            call,
            answer,
            is_new: is_new || has_new_probes,
        };
        draft
            .and_then(|_| self.sign_and_call_again(&done))
            .or(Some(done))
    }

    /// Makes a call of this case once more.
    pub(super) fn again(&mut self, call: &PlannedCall) -> Option<Done> {
        self.make(
            PlannedCall {
                id: self.next_id(),
                ..call.clone()
            },
            None,
        )
    }

    /// Makes a call whose input was not drafted as it stands.
    pub(super) fn call_with(&mut self, function: usize, by: usize, input: Term) -> Option<Done> {
        self.make(self.plan_with(function, by, input), None)
    }

    /// Gives whether it succeeded in a new way, and how far it got.
    fn learn(&mut self, call: &PlannedCall, answer: &Answer, result: &Value) -> (bool, f64) {
        let (has_written, has_told) = (!answer.writes.is_empty(), tells(result, &answer.input));
        let profile = &mut self.knowledge.functions[call.function];
        let is_new = profile.note_success(&answer.writes) || (has_told && !profile.has_told);
        profile.has_told |= has_told;
        profile.has_listed |= !list_items(result).is_empty();
        profile.has_agreed |= has_told && answer.learnt.is_shared == Some(true);
        profile.doubts += usize::from(answer.learnt.is_shared == Some(false));
        if has_told || has_written {
            profile
                .touches
                .extend(self.pool.types_behind(&answer.input));
            profile.touches.extend(self.pool.types_behind(result));
        }
        let known_values = self.pool.take(call, answer, result);
        for known_value in known_values {
            self.knowledge
                .note_value_kind(&known_value.value_kind, call.function);
        }
        if let Some((_, matters)) = self.played.plan.last_mut() {
            *matters = has_written
                || known_values
                    .iter()
                    .any(|it| it.value_kind.form.hash_kind().is_some());
        }
        if has_written {
            self.undelivered.push((call.id, call.by));
            self.last_write = Some(call.clone());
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
fn bound(profile: &mut FunctionProfile, draft: &Draft) -> bool {
    let before = profile.costly.len();
    let large = draft
        .literals()
        .filter(|it| it.1.as_u64().is_some_and(|it| it >= SOME));
    profile.costly.extend(large.map(|it| it.0.clone()));
    profile.costly.len() > before
}

/// Notes which field of an entry each text of the input has become.
fn note_feeds(profile: &mut FunctionProfile, draft: &Draft, writes: &[Write]) {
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
            profile
                .feeds
                .entry(place.clone())
                .or_insert_with(|| key_text(key));
        }
    }
}
