//! The server behind the npm package `dance-tryorama`.
//!
//! Each connection to the [`Server`] is one scenario, with a scripted network of its own. What a
//! client sees as a conductor is a set of websockets that speak Holochain's protocol. Behind them,
//! each of its apps has a real conductor from the pool.

mod admin;
mod app;
mod conductor;
mod error;
mod faults;
mod happs;
mod network;
mod scenario;
mod server;
mod tokens;
mod wire;

pub use server::Server;
