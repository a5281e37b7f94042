//! What generating and shrinking cases take, whatever their subject.

mod dice;
mod shrink;

pub use dice::Dice;
pub use shrink::{Attempt, Explorable, shrink};
