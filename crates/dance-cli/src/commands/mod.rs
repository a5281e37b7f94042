//! One module for each command.

pub mod check;
pub mod describe;
pub mod diff;
pub mod explore;
mod inspecting;
pub mod install;
pub mod new;
pub mod self_test;
pub mod serve;
pub mod test;
