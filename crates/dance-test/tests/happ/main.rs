//! Cases on hApps, on real conductors. Each word passes where it should, and fails where it should.

mod against;
mod checks;
mod clock;
mod costs;
mod diff;
mod explore;
mod faults;
mod faulty;
mod forge;
mod genesis;
mod guidance;
mod holochain;
mod laws;
mod live;
mod next_forum;
mod rounds;
mod rules;
mod runaways;
mod rust;
mod settings;
mod setup;
mod support;
mod traces;
mod upgrade;
mod words;
