//! Generated cases on a hApp: drawn from its types, steered by what its calls give, and shrunk if
//! they break a check.

mod act;
mod audience;
pub mod conformance;
mod director;
mod draft;
mod error;
mod examples;
mod finding;
mod ground;
mod inquiry;
mod lore;
mod parts;
mod pick;
mod pool;
mod prepare;
mod replay;
mod report;
mod run;
mod samples;
mod saved;
mod session;
mod settings;
mod shrink;
mod sort;
pub mod tools;
mod write;

pub use error::ExploreError;
pub use finding::Finding;
pub use report::ExplorationReport;
pub use settings::Exploration;
