//! MAP holons as a subject: their steps, the model that predicts them, and their generator.

pub(crate) mod bootstrap;
pub(crate) mod case_file;
pub(crate) mod concise;
pub(crate) mod coverage;
mod diagnosis;
pub(crate) mod explore;
pub mod inspect;
pub(crate) mod language;
mod model;
pub(crate) mod package;
pub(crate) mod play;
pub(crate) mod runner;
mod script;
mod seen;
mod steps;
pub(crate) mod suite;
pub(crate) mod venue;
