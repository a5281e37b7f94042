//! Leads from a zome's WASM to the lines of its source, and reads what that source says.
//!
//! A [`LineMap`] comes from the debug information of a module. A [`Source`] comes from Rust files,
//! and knows their functions, their texts and their [`Refusal`]s. The [`Branch`]es of a
//! module need neither. Nothing here runs a zome.

mod branches;
mod callers;
mod comparisons;
mod line_map;
mod outline;
mod refusal;
mod source;
mod texts;

pub use branches::{Branch, branches_of};
pub use comparisons::Operand;
pub use line_map::{Instruction, LineMap, LineMapError, Position};
pub use refusal::Refusal;
pub use source::{Source, SourceFile};
pub use texts::texts_in;
