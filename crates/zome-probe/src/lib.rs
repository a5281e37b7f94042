//! What a zome's WASM tells of itself, with no source and no conductor.
//!
//! A zome has no schema, but the HDK logs why an input did not decode. So each function is offered
//! inputs in an interpreter, and its input's type is put together from the complaints. Nothing here
//! is an interface for other programs.

mod complaint;
mod learn;
mod probe;
mod sandbox;
mod shape;

#[doc(hidden)]
pub use complaint::Source;
#[doc(hidden)]
pub use probe::{EntryType, Probe};
#[doc(hidden)]
pub use sandbox::ProbeError;
#[doc(hidden)]
pub use shape::{Field, HashKind, Shape, Tagging, Variant};
