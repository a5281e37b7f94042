//! Makes an input for a function, by its type and by what has worked in each of its places.

mod drafter;
mod hashes;
mod input;
mod numbers;
mod shapes;
mod texts;
mod things;

pub(super) use drafter::{Drafter, Wish};
pub(super) use input::{Draft, Lack};
pub(super) use numbers::SOME;
