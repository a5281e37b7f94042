//! Isolated, loopback-only Holochain conductors for any hApp, from cached templates.
//!
//! A [`Stage`] describes a hApp and its agents. Its set-up closure runs once, and the state that
//! it leaves becomes a [`Template`] on disk. Each test takes a [`Lease`] that starts from that
//! state and is invisible to every other.
//!
//! ```no_run
//! use sweet_stage::holochain::prelude::ActionHash;
//! use sweet_stage::{Happ, Stage};
//!
//! # fn main() -> Result<(), sweet_stage::BoxError> {
//! let template = Stage::new(Happ::from_path("notes.happ")?).set_up(|cast| {
//!     Ok(cast.zome("notes").call::<_, ActionHash>("add_note", "Welcome")?)
//! })?;
//!
//! let lease = template.lease()?;
//! let notes = lease.zome("notes");
//! let text: Option<String> = notes.call("read_note", lease.output())?;
//! assert_eq!(text.as_deref(), Some("Welcome"));
//! notes.attempt("add_note", "").assert_rejected("a note is never empty");
//! # Ok(()) }
//! ```
//!
//! Methods block. Conductors have a runtime of their own, so blocking is safe on any thread, in an
//! async test too; the methods named `*_async` yield instead.

#![recursion_limit = "256"]

#[doc(hidden)]
pub mod __private;
mod bundle;
mod cache;
mod call;
mod call_error;
mod cast;
mod compiled;
mod compiler;
mod conductor;
mod delivery;
mod disagreement;
mod error;
mod exit;
mod happ;
mod identity;
mod incident;
mod limits;
mod manifest;
mod plan;
mod project;
mod release;
mod ribosome;
mod runtime;
mod scratch;
mod sorting;
mod stage;
mod switchboard;
mod template;
mod troupe;
mod wasm;

pub use call::{Outcome, RaisedAt};
pub use call_error::CallError;
pub use cast::{Agent, Cast, Counts, Endpoint, NewClone, Origins, Zome};
pub use delivery::{Arrival, Delivery, Verdict};
pub use disagreement::{Disagreement, Missing};
pub use error::{BoxError, StageError};
pub use happ::Happ;
pub use holochain;
pub use identity::{key_of, sign_as};
pub use incident::{Incident, IncidentKind, Site};
pub use limits::Limits;
pub use runtime::block_on;
pub use stage::Stage;
pub use switchboard::CallbackFailure;
pub use template::{Lease, Template};
pub use wasm::{Coordinator, ZomeCode, exported_functions};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sweet-stage.md")]
struct Manual;
