//! The checks that need no model of the hApp. The [`Judge`] holds every case to those on faults.
//! Exploring, shrinking and a saved case go through the [`Inspector`], which has them all.

mod answers;
mod arrivals;
mod breach;
mod calls;
mod family;
mod incidents;
mod inspector;
mod invariants;
mod judge;
mod lists;
mod naming;
mod updates;

pub use breach::{Breach, allowance_line};
pub use inspector::{Answer, Inspector, Seen};
pub use invariants::Rule;
pub(crate) use invariants::Rules;
pub(crate) use judge::{Ahead, Judge};
pub use naming::{is_named_as_personal, mentions, words};
