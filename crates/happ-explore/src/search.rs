//! Plays cases side by side, so that what comes of them does not depend on how many threads do.
//!
//! A case begins with what the cases up to a fixed number before it have learnt, and what it learns is
//! taken in when all before it have been.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use sweet_stage::StageError;

use crate::generator::Played;
use crate::knowledge::Knowledge;

/// The most cases that can be under way at once.
pub(super) const WIDEST: u64 = 64;

/// How many cases have taught the one of this number, from 1. Early ones have most to teach.
fn taught_by(number: u64) -> u64 {
    number.saturating_sub((2 + number / 6).min(WIDEST))
}

/// What is done with the cases of one search.
pub(super) trait Cases: Sync {
    /// Whether the case of this number is still to begin.
    fn goes_on(&self, number: u64, knowledge: &Knowledge) -> bool;

    /// Plays it, and has it add to `knowledge`.
    fn play(&self, number: u64, knowledge: &mut Knowledge) -> Result<Played, StageError>;

    /// Is given the cases in order, each with whether it reached anything that none before it had.
    fn take(&self, number: u64, played: Played, is_new: bool, knowledge: &mut Knowledge);
}

struct State {
    begun: u64,
    taken: u64,
    /// What was known after each of the last cases that were taken, the latest last.
    known: VecDeque<Arc<Knowledge>>,
    /// Those that have ended before an earlier one, each with what was known before and after it.
    ended: BTreeMap<u64, (Played, Arc<Knowledge>, Knowledge)>,
    error: Option<StageError>,
    is_over: bool,
}

impl State {
    fn known_after(&self, number: u64) -> Arc<Knowledge> {
        self.known[self.known.len() - 1 - (self.taken - number) as usize].clone()
    }

    fn take_ended(&mut self, cases: &dyn Cases) {
        while let Some((played, before, after)) = self.ended.remove(&(self.taken + 1)) {
            let mut knowledge = Knowledge::clone(&self.known_after(self.taken));
            let is_new = knowledge.take_in(&before, &after);
            self.taken += 1;
            cases.take(self.taken, played, is_new, &mut knowledge);
            self.known.push_back(Arc::new(knowledge));
            self.known
                .drain(..self.known.len().saturating_sub(1 + WIDEST as usize));
        }
    }
}

/// Ends the search when its thread does, by a panic too, so that no other waits for ever.
struct Ending<'a>(&'a Mutex<State>, &'a Condvar);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.lock().is_over = true;
        self.1.notify_all();
    }
}

/// Gives what is known at the end.
pub(super) fn search(
    cases: &dyn Cases,
    knowledge: Knowledge,
    threads: usize,
) -> Result<Arc<Knowledge>, StageError> {
    let (known, changed) = (VecDeque::from([Arc::new(knowledge)]), Condvar::new());
    let state = Mutex::new(State {
        begun: 0,
        taken: 0,
        known,
        ended: BTreeMap::new(),
        error: None,
        is_over: false,
    });
    let next = || {
        let mut state = state.lock();
        changed.wait_while(&mut state, |it| {
            !it.is_over && it.taken < taught_by(it.begun + 1)
        });
        let number = state.begun + 1;
        let before = (!state.is_over).then(|| state.known_after(taught_by(number)));
        let before = before.filter(|it| cases.goes_on(number, it))?;
        state.begun = number;
        Some((number, before))
    };
    let work = || {
        let _ending = Ending(&state, &changed);
        while let Some((number, before)) = next() {
            let mut after = Knowledge::clone(&before);
            let (played, mut state) = (cases.play(number, &mut after), state.lock());
            match played {
                Ok(played) => drop(state.ended.insert(number, (played, before, after))),
                Err(error) => {
                    state.error.get_or_insert(error);
                    return;
                }
            }
            state.take_ended(cases);
            changed.notify_all();
        }
    };
    std::thread::scope(|scope| {
        (0..threads.min(WIDEST as usize)).for_each(|_| _ = scope.spawn(work))
    });
    let state = state.into_inner();
    let known = state.known_after(state.taken);
    state.error.map_or(Ok(known), Err)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::remarks::Remarks;

    /// Each case notes how many it has learnt from, and takes a time of its own.
    #[derive(Default)]
    struct Counting(Mutex<Vec<(u64, String)>>);

    impl Cases for Counting {
        fn goes_on(&self, number: u64, _: &Knowledge) -> bool {
            number <= 40
        }

        fn play(&self, number: u64, knowledge: &mut Knowledge) -> Result<Played, StageError> {
            std::thread::sleep(Duration::from_millis(number * 7 % 5));
            let troubles = vec![(knowledge.functions[0].successes.to_string(), String::new())];
            knowledge.functions[0].successes += 1;
            Ok(Played {
                remarks: Remarks {
                    troubles,
                    ..Remarks::default()
                },
                ..Played::default()
            })
        }

        fn take(&self, number: u64, mut played: Played, _: bool, _: &mut Knowledge) {
            self.0
                .lock()
                .push((number, played.remarks.troubles.remove(0).0));
        }
    }

    #[test]
    fn each_case_learns_from_the_same_ones_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let cases = Counting::default();
            let known = search(&cases, Knowledge::new(1), threads).unwrap();
            let expected = Vec::from_iter((1..=40).map(|it| (it, taught_by(it).to_string())));
            assert_eq!(
                (cases.0.into_inner(), known.functions[0].successes),
                (expected, 40)
            );
        }
    }
}
