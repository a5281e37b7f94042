//! Adds up results in the order of the cases, and says when to stop.

use std::path::PathBuf;

use crate::judge::Fault;
use crate::report::Halt;
use crate::signs::Sign;
use crate::{Counterexample, Reached};

/// How far the repeats of told failures may outnumber the passes.
const MOST_REPEATS: u64 = 50;

/// A distinct failure.
struct Told {
    counterexample: Counterexample,
    /// Later cases with any of these are taken to have the same cause.
    signs: Vec<Sign>,
    repeats: u64,
}

impl Told {
    fn is_in(&self, fault: &Fault) -> bool {
        self.signs.iter().any(|it| fault.signs.contains(it))
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// Generated cases.
    pub(super) played: u64,
    pub(super) passed: u64,
    /// Those that passed before anything failed.
    pub(super) passed_first: u64,
    pub(super) reached: Reached,
    /// Saved failures that pass, and that do not.
    pub(super) replayed: u64,
    pub(super) unmended: u64,
    /// The saved failures that this lane cannot play.
    pub(super) unplayable: Vec<PathBuf>,
    pub(super) halt: Option<Halt>,
    told: Vec<Told>,
    /// By how many the repeats outnumber the passes, since the last new failure.
    excess: u64,
}

impl Tally {
    pub(super) fn note_pass(&mut self, reached: Reached) {
        self.played += 1;
        self.passed += 1;
        self.passed_first += u64::from(self.told.is_empty());
        self.reached.absorb(reached);
        self.excess = self.excess.saturating_sub(1);
    }

    /// Counts a generated case that failed, against the failures told so far.
    pub(super) fn note_fault(&mut self, fault: &Fault) {
        self.played += 1;
        self.note_repeat(fault);
        self.excess += u64::from(self.news(fault).is_none());
        if fault.has_timed_out() {
            self.halt = Some(Halt::Timeout);
        } else if self.excess >= MOST_REPEATS {
            self.halt = Some(Halt::Repeats);
        }
    }

    pub(super) fn note_repeat(&mut self, fault: &Fault) {
        for told in &mut self.told {
            told.repeats += u64::from(told.is_in(fault));
        }
    }

    /// Whether a shrunk case still shows a told failure. If so its other signs cannot be had
    /// without that one, and are taken to have the same cause.
    pub(super) fn absorbs(&mut self, shrunk: &Fault) -> bool {
        let told = self.told.iter_mut().find(|told| told.is_in(shrunk));
        told.map(|it| it.signs.extend_from_slice(&shrunk.signs))
            .is_some()
    }

    /// The first of the fault's signs that no told failure has.
    pub(super) fn news<'a>(&self, fault: &'a Fault) -> Option<&'a Sign> {
        let is_told = |sign| self.told.iter().any(|told| told.signs.contains(sign));
        fault.signs.iter().find(|sign| !is_told(sign))
    }

    /// Keeps a distinct failure, and halts if that makes `most`.
    pub(super) fn tell(&mut self, counterexample: Counterexample, signs: Vec<Sign>, most: usize) {
        self.told.push(Told {
            counterexample,
            signs,
            repeats: 0,
        });
        self.excess = 0;
        if self.told.len() >= most {
            self.halt = Some(Halt::Enough);
        }
    }

    pub(super) fn take_counterexamples(&mut self) -> Vec<Counterexample> {
        let with_repeats = |told: Told| {
            let mut found = told.counterexample;
            found.notes.extend(match told.repeats {
                0 => None,
                1 => Some("1 later case failed in the same way".to_owned()),
                many => Some(format!("{many} later cases failed in the same way")),
            });
            found
        };
        self.told.drain(..).map(with_repeats).collect()
    }
}
