//! The coordinator zome of the holons hApp.
