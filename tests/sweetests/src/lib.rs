//! Dance cases and direct-zome conductor tests.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/choosing-a-test.md")]
struct ChoosingATest;
