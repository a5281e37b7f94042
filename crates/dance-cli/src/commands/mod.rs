//! One module for each command.

pub mod check;
pub mod describe;
pub mod explore;
pub mod new;
pub mod self_test;
pub mod serve;
pub mod test;
