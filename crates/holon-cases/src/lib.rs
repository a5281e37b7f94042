//! Cases on MAP holons: their steps, the model that predicts them, and the spaces that they play in.

pub mod bootstrap;
pub mod case_file;
pub mod concise;
pub mod diagnosis;
pub mod language;
pub mod model;
pub mod play;
pub mod prelude;
pub mod runner;
pub mod script;
pub mod seen;
pub mod space;
pub mod steps;
pub mod suite;
