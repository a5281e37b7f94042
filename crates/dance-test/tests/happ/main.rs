//! Cases on hApps, on real conductors. Each word passes where it should, and fails where it should.

mod checks;
mod clock;
mod costs;
mod explore;
mod faults;
mod faulty;
mod forge;
mod genesis;
mod guidance;
mod holochain;
mod laws;
mod live;
mod rounds;
mod rules;
mod runaways;
mod rust;
mod settings;
mod setup;
mod support;
mod traces;
mod words;
