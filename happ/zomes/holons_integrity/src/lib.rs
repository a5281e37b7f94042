//! The integrity zome of the holons hApp.
