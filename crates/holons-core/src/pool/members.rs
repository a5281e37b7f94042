//! The ordered members of one relationship.

use std::collections::HashMap;

use holons_model::{HolonReferenceWire, LocalId, MapString};

/// A list that may hold repeats, and that finds or removes a member in constant time.
///
/// Most lists are only ever appended to and read, so the indexes are built on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    /// A removal leaves a hole, so that no other position moves.
    slots: Vec<Option<HolonReferenceWire>>,
    holes: usize,
    positions: Option<HashMap<HolonReferenceWire, Vec<usize>>>,
    /// The saved members in the first `keyed_slots` slots, by key.
    saved_by_key: HashMap<MapString, Vec<LocalId>>,
    keyed_slots: usize,
}

impl Members {
    pub fn len(&self) -> usize {
        self.slots.len() - self.holes
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &HolonReferenceWire> {
        self.slots.iter().flatten()
    }

    pub fn to_vec(&self) -> Vec<HolonReferenceWire> {
        self.iter().cloned().collect()
    }

    pub fn push(&mut self, member: HolonReferenceWire) {
        if let Some(positions) = &mut self.positions {
            let position = self.slots.len();
            positions.entry(member.clone()).or_default().push(position);
        }
        self.slots.push(Some(member));
    }

    pub fn contains(&mut self, member: &HolonReferenceWire) -> bool {
        self.positions().contains_key(member)
    }

    /// Removes every occurrence of `member`, and tells whether there was one.
    pub fn remove(&mut self, member: &HolonReferenceWire) -> bool {
        let Some(positions) = self.positions().remove(member) else {
            return false;
        };
        self.holes += positions.len();
        for position in positions {
            self.slots[position] = None;
        }
        if self.holes > self.len() {
            *self = self.slots.drain(..).flatten().collect();
        }
        true
    }

    /// The saved members whose keys [`Self::record_saved_keys`] has not been given yet.
    pub fn saved_without_keys(&self) -> Vec<LocalId> {
        let unkeyed = self.slots[self.keyed_slots..].iter().flatten();
        unkeyed
            .filter_map(|member| match member {
                HolonReferenceWire::Smart(id) => Some(id.clone()),
                _ => None,
            })
            .collect()
    }

    pub fn record_saved_keys(&mut self, keys: impl IntoIterator<Item = (LocalId, MapString)>) {
        for (id, key) in keys {
            self.saved_by_key.entry(key).or_default().push(id);
        }
        self.keyed_slots = self.slots.len();
    }

    /// The saved members that were recorded under `key`.
    pub fn saved_with_key(&mut self, key: &MapString) -> Vec<LocalId> {
        let mut ids = self.saved_by_key.get(key).cloned().unwrap_or_default();
        ids.retain(|id| self.contains(&HolonReferenceWire::Smart(id.clone())));
        ids
    }

    fn positions(&mut self) -> &mut HashMap<HolonReferenceWire, Vec<usize>> {
        self.positions.get_or_insert_with(|| {
            let mut positions = HashMap::<_, Vec<_>>::new();
            for (position, slot) in self.slots.iter().enumerate() {
                if let Some(member) = slot {
                    positions.entry(member.clone()).or_default().push(position);
                }
            }
            positions
        })
    }
}

impl FromIterator<HolonReferenceWire> for Members {
    fn from_iter<I: IntoIterator<Item = HolonReferenceWire>>(members: I) -> Self {
        Self {
            slots: members.into_iter().map(Some).collect(),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn behaves_like_a_plain_list(edits in prop::collection::vec((any::<bool>(), 0..6u8), 0..60)) {
            let (mut members, mut plain) = (Members::default(), Vec::new());
            for (is_push, byte) in edits {
                let member = HolonReferenceWire::Smart(LocalId(vec![byte]));
                if is_push {
                    members.push(member.clone());
                    plain.push(member);
                } else {
                    prop_assert_eq!(members.remove(&member), plain.contains(&member));
                    plain.retain(|other| *other != member);
                }
                prop_assert_eq!(members.len(), plain.len());
                prop_assert_eq!(&members.to_vec(), &plain);
            }
        }
    }
}
