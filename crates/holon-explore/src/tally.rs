//! Adds up results in the order of the cases, and says when to stop.

use std::path::PathBuf;

use crate::lanes::Fault;
use crate::report::Halt;
use crate::symptoms::Symptom;
use crate::{Counterexample, Reached};

/// How far the repeats of known failures may outnumber the passes.
const MOST_REPEATS: u64 = 50;

/// A distinct failure.
struct KnownFailure {
    counterexample: Counterexample,
    /// Later cases with any of these are taken to have the same cause.
    symptoms: Vec<Symptom>,
    repeats: u64,
}

impl KnownFailure {
    fn is_in(&self, fault: &Fault) -> bool {
        self.symptoms.iter().any(|it| fault.symptoms.contains(it))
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
    known: Vec<KnownFailure>,
    /// By how many the repeats outnumber the passes, since the last new failure.
    excess: u64,
}

impl Tally {
    pub(super) fn note_pass(&mut self, reached: Reached) {
        self.played += 1;
        self.passed += 1;
        self.passed_first += u64::from(self.known.is_empty());
        self.reached.absorb(reached);
        self.excess = self.excess.saturating_sub(1);
    }

    /// Counts a generated case that failed, against the failures that are known.
    pub(super) fn note_fault(&mut self, fault: &Fault) {
        self.played += 1;
        self.note_repeat(fault);
        self.excess += u64::from(self.new_symptom(fault).is_none());
        if fault.has_timed_out() {
            self.halt = Some(Halt::Timeout);
        } else if self.excess >= MOST_REPEATS {
            self.halt = Some(Halt::Repeats);
        }
    }

    pub(super) fn note_repeat(&mut self, fault: &Fault) {
        for known in &mut self.known {
            known.repeats += u64::from(known.is_in(fault));
        }
    }

    /// Whether a shrunk case still shows a known failure. If so its other symptoms cannot be had
    /// without that one, and are taken to have the same cause.
    pub(super) fn absorbs(&mut self, shrunk: &Fault) -> bool {
        let known = self.known.iter_mut().find(|known| known.is_in(shrunk));
        known
            .map(|it| it.symptoms.extend_from_slice(&shrunk.symptoms))
            .is_some()
    }

    /// The first of the fault's symptoms that no known failure has.
    pub(super) fn new_symptom<'a>(&self, fault: &'a Fault) -> Option<&'a Symptom> {
        let is_known = |symptom| {
            self.known
                .iter()
                .any(|known| known.symptoms.contains(symptom))
        };
        fault.symptoms.iter().find(|symptom| !is_known(symptom))
    }

    /// Keeps a distinct failure, and halts if that makes `most`.
    pub(super) fn keep(
        &mut self,
        counterexample: Counterexample,
        symptoms: Vec<Symptom>,
        most: usize,
    ) {
        self.known.push(KnownFailure {
            counterexample,
            symptoms,
            repeats: 0,
        });
        self.excess = 0;
        if self.known.len() >= most {
            self.halt = Some(Halt::Enough);
        }
    }

    pub(super) fn take_counterexamples(&mut self) -> Vec<Counterexample> {
        let with_repeats = |known: KnownFailure| {
            let mut found = known.counterexample;
            found.notes.extend(match known.repeats {
                0 => None,
                1 => Some("1 later case failed in the same way".to_owned()),
                many => Some(format!("{many} later cases failed in the same way")),
            });
            found
        };
        self.known.drain(..).map(with_repeats).collect()
    }
}
