//! Fast, isolated scenario tests for MAP holons on Holochain.
