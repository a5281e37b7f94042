//! All that is the same on each release of Holochain.

mod access;
mod messages;
mod posts;
mod rules;
mod timers;
