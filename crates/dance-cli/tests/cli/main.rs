//! The program as its users meet it, on the memory lane.

mod check;
mod explore;
mod new;
mod output;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod test;
