//! What an exploration has learnt of a hApp from its earlier calls. All of it has a limit, and is
//! kept in order, so that one seed gives the same calls.

mod merge;
mod overall;
mod profile;
mod score;

pub(crate) use overall::{CALLER, Knowledge, TacticKey, rarity};
pub(crate) use profile::{DOUBTS_BORNE, FunctionProfile};
