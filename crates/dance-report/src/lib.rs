//! What a run tells: one stream of events, folded into a report, and written in each form.
//!
//! A case emits [`CaseEvent`]s, and they add up to a [`CaseReport`]. The reports of a whole run
//! become a [`stored::Run`], from which the text, JSON, JUnit and HTML are written.

mod case;
mod causes;
mod core_used;
mod event;
mod failure;
mod graph;
pub mod html;
pub mod json;
pub mod junit;
mod lane;
pub mod lcov;
mod outcome;
pub mod stored;
mod suite;
mod suite_files;
mod table;
pub mod text;
pub mod timeline;
mod to_stored;
pub mod words;

pub use case::{CaseReport, STRICT_HINT, tell_uncaptured};
pub use core_used::CoreUsed;
pub use event::CaseEvent;
pub use failure::{Difference, Failure};
pub use graph::{GraphHolon, HolonGraph};
pub use lane::Lane;
pub use outcome::{StepReport, StepStatus, Verdict};
pub use suite::SuiteReport;
