//! Adds what one case has learnt to what others have learnt meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use sweet_stage::ProbeSet;

pub(super) trait Merge {
    /// Takes in the change from `before` to `after`.
    fn add_change(&mut self, before: &Self, after: &Self);
}

macro_rules! merged {
    ($own:ident, $before:ident, $after:ident: $($field:ident),*) => {
        $($own.$field.add_change(&$before.$field, &$after.$field);)*
    };
}
pub(super) use merged;

macro_rules! counts {
    ($($number:ty),*) => {$(
        impl Merge for $number {
            fn add_change(&mut self, before: &Self, after: &Self) {
                *self = self.saturating_add(after.saturating_sub(*before));
            }
        }
    )*};
}
counts!(u32, u64, usize);

impl Merge for f64 {
    fn add_change(&mut self, before: &Self, after: &Self) {
        *self += after - before;
    }
}

impl Merge for bool {
    fn add_change(&mut self, _: &Self, after: &Self) {
        *self |= after;
    }
}

impl<T: Ord + Clone> Merge for BTreeSet<T> {
    fn add_change(&mut self, before: &Self, after: &Self) {
        self.extend(after.difference(before).cloned());
    }
}

impl<K: Ord + Clone, V: Merge + Default> Merge for BTreeMap<K, V> {
    fn add_change(&mut self, before: &Self, after: &Self) {
        let nothing = V::default();
        for (key, value) in after {
            self.entry(key.clone())
                .or_default()
                .add_change(before.get(key).unwrap_or(&nothing), value);
        }
    }
}

impl Merge for Vec<ProbeSet> {
    fn add_change(&mut self, _: &Self, after: &Self) {
        self.resize(self.len().max(after.len()), ProbeSet::default());
        self.iter_mut()
            .zip(after)
            .for_each(|(own, more)| own.add(more));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_cases_that_began_from_the_same_counts_both_count() {
        let before = BTreeMap::from([("a", 3_usize)]);
        let mut all = before.clone();
        all.add_change(&before, &BTreeMap::from([("a", 5), ("b", 1)]));
        all.add_change(&before, &BTreeMap::from([("a", 4), ("b", 2)]));
        assert_eq!(all, BTreeMap::from([("a", 6), ("b", 3)]));
    }
}
