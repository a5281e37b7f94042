//! A scripted network that behaves as a live one, for clients in other processes.
//!
//! Agents join at any time, each with its own hApp. Calls run side by side, writes are delivered in
//! the background, and the clock is the system's.

mod background;
mod installation;
mod member;
mod membership;
mod network;
mod shared;

pub use installation::Installation;
pub use member::{Effect, Member};
pub use network::OpenNetwork;
