//! Dance cases and direct-zome conductor tests.
