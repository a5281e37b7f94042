//! The two schemas that are compared.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::inspect::schema::{HolonType, Schema};

/// By an old target and a new one, a type that fitted the first and does not fit the second.
pub(super) type Misfits = RefCell<HashMap<[String; 2], Option<String>>>;

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) old: &'a Schema,
    pub(super) new: &'a Schema,
    /// Whether they stand on different releases of Core, or one on the bundled Core and one on another.
    pub(super) is_across_cores: bool,
    pub(super) misfits: &'a Misfits,
}

impl<'a> Pair<'a> {
    /// What the holon extends in both, nearest first.
    pub(super) fn kept_ancestors(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let ancestors = |it: &'a Schema| it.entry(key).map_or(&[][..], |it| &it.ancestors);
        let (old, new) = (ancestors(self.old), ancestors(self.new));
        new.iter().filter(|it| old.contains(it)).map(String::as_str)
    }

    /// A type whose instances fitted the target `was`, and do not fit `is`.
    pub(super) fn misfit(&self, was: &str, is: &str) -> Option<String> {
        let is_lost = |old: &&HolonType| {
            let mut lineage = self.new.holon_type(&old.key).unwrap_or(old).lineage();
            lineage.all(|it| it != is)
        };
        // The package's own types come last, and make the best example.
        let find = || {
            Some(
                self.old
                    .concrete_types(was)
                    .rev()
                    .find(is_lost)?
                    .key
                    .clone(),
            )
        };
        let mut known = self.misfits.borrow_mut();
        known
            .entry([was, is].map(str::to_owned))
            .or_insert_with(find)
            .clone()
    }

    /// The furthest of a type and its ancestors whose two versions differ in this way, since that
    /// is the one that was edited.
    pub(super) fn origin(
        &self,
        key: &'a str,
        differs: impl Fn(&HolonType, &HolonType) -> bool,
    ) -> &'a str {
        let has_it = |key: &&str| {
            let both = self.old.holon_type(key).zip(self.new.holon_type(key));
            both.is_some_and(|(old, new)| differs(old, new))
        };
        self.kept_ancestors(key)
            .filter(has_it)
            .last()
            .unwrap_or(key)
    }
}
