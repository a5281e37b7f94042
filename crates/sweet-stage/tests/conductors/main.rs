//! Tests of `sweet-stage` against real conductors, in one executable because each takes long to link.

mod awaiting;
mod board;
mod bundles;
mod calls;
mod endings;
mod leases;
mod live;
mod networks;
mod processes;
mod scripted;
mod serving;
mod sharing;
mod stages;
mod support;
