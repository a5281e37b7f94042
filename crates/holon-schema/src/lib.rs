//! MAP schema packages: loading and checking them, their coverage, `dance describe` and `dance diff`.

pub mod coverage;
pub mod describe;
pub mod diff;
pub mod inspect;
pub mod package;
