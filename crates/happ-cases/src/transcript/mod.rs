//! What the steps of a case come to on one build, in a form that is the same on every build that behaves alike.

mod differences;
mod lenient;
mod neutral;
mod recorder;

pub(crate) use differences::{Difference, differences};
pub(crate) use lenient::{Side, play_leniently};
pub(crate) use recorder::{Part, StepRecord, Transcript};
