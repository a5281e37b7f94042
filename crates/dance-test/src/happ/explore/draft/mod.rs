//! Makes an input for a function, by its type and by what has worked in each of its places.

mod drafter;
mod hashes;
mod numbers;
mod picks;
mod shapes;
mod texts;
mod things;

pub(super) use drafter::{Drafter, Wish};
pub(super) use numbers::SOME;
pub(super) use picks::{Draft, Lack, Pick};
