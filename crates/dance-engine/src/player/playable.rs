//! What the player asks of a subject.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use dance_report::{CaseEvent, CoreUsed, Failure, HolonGraph, Lane, StepReport, Verdict};

use super::{Progress, Stopper};

/// The result of a check. Failures are large and rare.
pub type Checked<T = ()> = Result<T, Box<Failure>>;

/// A planned case, together with where it is to run.
pub trait Playable: Send + Sync {
    fn outline(&self) -> Outline;

    /// What is settled before anything boots.
    fn refusal(&self) -> Option<Refusal>;

    /// How long the steps may take in all.
    fn deadline(&self) -> Duration;

    /// Makes the case's space ready. `cancelled` is set when its time is up.
    fn open<'a>(&'a self, cancelled: &'a AtomicBool) -> Checked<Box<dyn Performance + 'a>>;
}

/// A case as it plays. Dropping it gives its space back.
pub trait Performance {
    fn stopper(&self) -> Stopper;

    /// Plays the step at this place of the outline, from 0.
    fn step(&mut self, index: usize) -> Checked;

    /// How many have been made so far.
    fn zome_calls(&self) -> u64;

    /// The failure, with the author's names in place of hashes. If it has no place, it is the step's.
    fn named(&self, failure: Failure) -> Failure;

    /// What the case left in its space, if that is wanted.
    fn graph(&self) -> Checked<Option<HolonGraph>> {
        Ok(None)
    }

    /// Whether the log has a line for every step, whatever the step logs itself.
    fn heads_the_log(&self) -> bool {
        true
    }

    /// What the last step has to tell, whether or not it passed.
    fn news(&mut self) -> Option<CaseEvent> {
        None
    }

    /// What can be told only once every step has passed: warnings, or a failure after all.
    fn conclude(&mut self) -> Vec<CaseEvent> {
        Vec::new()
    }

    /// Plays steps that the outline does not have, and tells `progress` of each.
    fn improvise(&mut self, _progress: Progress) {}
}

/// A case as reports show it, with no step run.
#[derive(Default)]
pub struct Outline {
    pub name: String,
    pub description: String,
    pub lane: Option<Lane>,
    pub steps: Vec<StepReport>,
    pub core: Option<CoreUsed>,
}

/// Why the case is not played.
pub enum Refusal {
    Unplayed(Verdict, String),
    Failed(Failure),
}
