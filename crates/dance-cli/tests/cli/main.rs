//! The program as its users meet it, on the memory lane.

mod bootstrap_folder;
mod causes;
mod check;
mod cores;
mod coverage;
mod describe;
mod diff;
mod diff_kinds;
mod explore;
mod fleet;
mod formats;
#[path = "../support/holons.rs"]
mod holons;
mod new;
mod output;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod test;
mod todays_mistakes;
mod unevaluated;
