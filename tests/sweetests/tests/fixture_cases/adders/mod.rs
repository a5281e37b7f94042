//! Fixtures on the adders, with the signatures and the habits of MAP's.

mod described;
mod load_sets;
mod setup;
mod undescribed;

pub use described::*;
pub use load_sets::*;
pub use undescribed::*;
