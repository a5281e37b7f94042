//! Cases on hApps, on real conductors. Each word passes where it should, and fails where it should.

mod checks;
mod clock;
mod explore;
mod faults;
mod faulty;
mod holochain;
mod live;
mod rules;
mod runaways;
mod rust;
mod settings;
mod setup;
mod support;
mod words;
