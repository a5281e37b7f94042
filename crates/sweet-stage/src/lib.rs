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
#![deny(unsafe_code)]

// The layers, from the bottom. Each imports only those before it:
//   data, error, release, happ, plan   values and descriptions, which start nothing
//   internals                          whatever reaches below Holochain's public conductor API
//   group                              the running conductors of one lease
//   call                               one zome call on them
//   cast                               the handles that a test holds
//   template, stage                    building, caching and leasing
//   open                               a network on pooled conductors, for clients in other processes
mod call;
mod cast;
mod data;
mod error;
mod group;
mod happ;
#[allow(unsafe_code)]
mod internals;
mod open;
mod plan;
mod release;
mod stage;
mod template;

pub use call::Outcome;
pub use cast::{Agent, BegunCall, Cast, Counts, Endpoint, NewClone, Origins, Zome};
pub use data::*;
pub use error::{BoxError, StageError};
pub use happ::{Coordinator, Happ, ZomeCode, exported_functions};
pub use holochain;
pub use internals::conductor::stopped_conductors;
pub use internals::keys::{key_of, sign_as};
pub use internals::probes::{ProbePlace, ProbeSet};
pub use internals::process::runtime::block_on;
pub use internals::ribosome::{ProbedZome, Reached};
#[doc(hidden)]
pub use open::{Effect, Installation, Member, OpenNetwork};
#[doc(hidden)]
pub use plan::cache_folder;
pub use stage::Stage;
pub use template::{Lease, Template};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sweet-stage.md")]
struct Manual;
