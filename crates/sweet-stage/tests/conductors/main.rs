//! Tests of `sweet-stage` against real conductors, in one executable because each takes long to link.

mod bundles;
mod calls;
mod endings;
mod leases;
mod networks;
mod processes;
mod serving;
mod stages;
mod support;
