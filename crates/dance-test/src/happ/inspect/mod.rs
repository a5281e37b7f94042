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

pub(crate) use breach::{Breach, allowance_line};
pub(crate) use inspector::{Answer, Inspector, Seen};
pub(crate) use invariants::{Rule, Rules};
pub(crate) use judge::{Ahead, Judge};
pub(crate) use naming::{is_named_as_personal, mentions, words};
