//! Dance cases and direct-zome conductor tests.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/development.md")]
struct Manual;
