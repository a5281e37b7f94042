//! Guests that are wrong in one way each, built only on `Bootstrap`'s public wrappers.
//!
//! No fault knows any name outside Core, so a case over any schema can meet it.

pub mod dances;
pub mod doubles;
mod storage;

use dance_test::Bootstrap;

/// One faulty guest.
#[derive(Clone, Copy)]
pub struct Sabotage {
    /// What is wrong with it.
    pub name: &'static str,
    /// Puts it in place of the honest guest, on the memory lane.
    pub apply: fn(Bootstrap) -> Bootstrap,
}

/// Every faulty guest.
pub fn catalogue() -> Vec<Sabotage> {
    [
        storage::NODES,
        storage::LINKS,
        storage::INDEXES,
        dances::COMMITS,
        dances::READS,
        dances::OTHERS,
    ]
    .concat()
    .into_iter()
    .map(|(name, apply)| Sabotage { name, apply })
    .collect()
}

type Entries = &'static [(&'static str, fn(Bootstrap) -> Bootstrap)];
