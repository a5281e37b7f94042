//! Isolated, loopback-only Holochain conductors for any hApp, from cached templates.
