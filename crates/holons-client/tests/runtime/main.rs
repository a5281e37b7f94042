//! The client runtime, against the in-memory guest and against scripted transports.

mod caches;
mod commands;
mod edits;
mod ergonomics;
mod lifecycle;
mod loads;
mod pools;
mod support;
mod trust_channel;
mod versions;
