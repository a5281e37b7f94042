//! The program as its users meet it, on the memory lane.

mod causes;
mod check;
mod cores;
mod coverage;
mod describe;
mod diff;
mod diff_kinds;
mod explore;
mod fleet;
mod new;
mod output;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod test;
