//! What generating and shrinking cases take, whatever their subject.

mod dice;
mod shrink;

pub(crate) use dice::Dice;
pub(crate) use shrink::{Attempt, Explorable, shrink};
