//! The holons hApp and the bundled Core Schema, embedded.
