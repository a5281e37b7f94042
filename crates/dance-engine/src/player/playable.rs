//! What the player asks of a subject.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use dance_report::{CaseEvent, CoreUsed, Failure, Lane, StepReport, Verdict};

use super::{Progress, Stopper};

/// The result of a check. Failures are large and rare.
pub type Checked<T = ()> = Result<T, Box<Failure>>;

/// A planned case, together with where it is to run.
pub trait Playable: Send + Sync {
    /// What a report shows of it before it is played.
    fn outline(&self) -> Outline;

    /// What is settled before anything boots.
    fn why_not_played(&self) -> Option<NotPlayed>;

    /// How long the steps may take in all.
    fn deadline(&self) -> Duration;

    /// Makes the case's space ready. `cancelled` is set when its time is up.
    fn open<'a>(&'a self, cancelled: &'a AtomicBool) -> Checked<Box<dyn RunningCase + 'a>>;
}

/// A case as it plays. Dropping it gives its space back.
pub trait RunningCase {
    /// What ends the case if it runs past its deadline.
    fn stopper(&self) -> Stopper;

    /// Plays the step at this place of the outline, from 0.
    fn step(&mut self, index: usize) -> Checked;

    /// How many have been made so far.
    fn zome_calls(&self) -> u64;

    /// The failure, with the author's names in place of hashes. If it has no place, it is the step's.
    fn named(&self, failure: Failure) -> Failure;

    /// What the case left in its space, if that is wanted.
    fn final_state(&self) -> Checked<Option<CaseEvent>> {
        Ok(None)
    }

    /// Whether the log has a line for every step, whatever the step logs itself.
    fn logs_each_step(&self) -> bool {
        true
    }

    /// What the last step has to tell, whether or not it passed.
    fn take_event(&mut self) -> Option<CaseEvent> {
        None
    }

    /// What can be told only once every step has passed: warnings, or a failure after all.
    fn conclude(&mut self) -> Vec<CaseEvent> {
        Vec::new()
    }

    /// Plays steps that the outline does not have, and tells `progress` of each.
    fn play_unplanned_steps(&mut self, _progress: Progress) {}
}

/// A case as reports show it, with no step run.
#[derive(Default)]
pub struct Outline {
    /// The case's name.
    pub name: String,
    /// What it shows.
    pub description: String,
    /// Where it is to run, if its subject has a choice.
    pub lane: Option<Lane>,
    /// The steps that are known beforehand.
    pub steps: Vec<StepReport>,
    /// The Core Schema that it is to run on, if it has one.
    pub core: Option<CoreUsed>,
}

/// Why the case is not played.
pub enum NotPlayed {
    /// It is skipped, or cannot run here, for this reason.
    Ignored(Verdict, String),
    /// It is wrong as it is written.
    Failed(Failure),
}
