//! Generated cases on a hApp: drawn from its types, steered by what its calls give, and shrunk if
//! they break a check.

mod against;
mod campaign;
mod confirmed;
pub mod conformance;
mod corpus;
mod error;
mod examples;
mod explored_app;
mod finding;
mod generator;
mod input;
mod knowledge;
mod old_build;
mod parts;
mod pick;
mod planned_step;
mod prepare;
mod remarks;
mod replay;
mod report;
mod run;
mod samples;
mod saved;
mod search;
mod session;
mod settings;
mod shared_reads;
mod shortest;
mod shrink;
mod summary;
mod term_parts;
mod triage;
mod upgrades;
mod value_kind;
mod value_pool;
mod write;
mod written_cases;

pub use error::ExploreError;
pub use finding::Finding;
pub use report::ExplorationReport;
pub use settings::Exploration;
