//! Cases on MAP holons: their steps, the model that predicts them, and the spaces that they play in.

pub mod bootstrap;
pub mod case_file;
pub mod concise;
pub mod diagnosis;
pub mod exercised;
pub mod model;
pub mod planning;
pub mod play;
pub mod prelude;
pub mod runner;
pub mod script;
pub mod space;
pub mod steps;
pub mod suite;
