//! Cases on hApps, on real conductors. Each word passes where it should, and fails where it should.

mod rust;
mod settings;
mod setup;
mod support;
mod words;
