//! Reports as a person reads them: one case in plain text, and a whole run in colour.

pub(crate) mod case;
mod run;
pub mod style;
pub(crate) mod trace;

pub use run::{case, conclusion, package, warnings};
pub use trace::trace;
