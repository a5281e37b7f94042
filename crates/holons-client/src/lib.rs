//! The client runtime of MAP holons: commands, the trust channel and the JSON import parser.

mod command;
mod fields;
mod import;
mod load_set;
mod outcome;
mod runtime;
mod service;
mod session;
mod trust_channel;

pub use command::{HolonAction, MapCommand, MapResult, SpaceCommand, TransactionAction};
pub use import::{
    ImportError, MAX_IMPORT_DEPTH, MAX_IMPORT_HOLONS, explain_load_errors, lint_descriptors,
    parse_content_set, read_import_files,
};
pub use load_set::flatten_load_set;
pub use outcome::{CommitOutcome, LoadOutcome};
pub use runtime::Runtime;
pub use service::{client_space_manager, query_relationships};
pub use session::RuntimeSession;
pub use trust_channel::{DanceTransport, TrustChannel};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/runtime.md")]
struct Manual;
