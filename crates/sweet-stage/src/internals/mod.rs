//! All that reaches below Holochain's public conductor API, and all unsafe code. A new release of
//! Holochain is most likely to break something here.
//!
//! Each module imports only those before it: `process`, `keys`, `probes`, `compiler`, `cache`, `conductor`,
//! `compiled`, `ribosome`, `call_errors`, `routing`.

pub(crate) mod cache;
pub(crate) mod call_errors;
pub(crate) mod compiled;
pub(crate) mod compiler;
pub(crate) mod conductor;
pub(crate) mod keys;
pub(crate) mod probes;
pub(crate) mod process;
pub(crate) mod ribosome;
pub(crate) mod routing;
