//! Plays steps under the checks that need no model of the hApp. Exploring, shrinking and a saved
//! case all go through here, so they judge alike.

mod answers;
mod arrivals;
mod breach;
mod calls;
mod family;
mod inspector;
mod invariants;
mod lists;
mod naming;
mod updates;

pub(crate) use breach::{Breach, allowance_line};
pub(crate) use inspector::{Answer, Inspector, Seen};
pub(crate) use invariants::{Rule, Rules};
pub(crate) use naming::{is_named_as_personal, mentions, words};
