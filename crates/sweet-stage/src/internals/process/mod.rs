//! What belongs to the whole process: its runtime, its temporary folders and its exit.

pub(crate) mod exit;
pub(crate) mod pointer;
pub(crate) mod runtime;
pub(crate) mod scratch;
