//! A table of answers already worked out.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use holons_model::HolonError;

/// Remembers failures too, so that many instances of one broken type cost one attempt.
pub(crate) struct Memo<K, V>(RefCell<HashMap<K, Result<V, HolonError>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn get_or(
        &self,
        key: K,
        work_out: impl FnOnce() -> Result<V, HolonError>,
    ) -> Result<V, HolonError> {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let answer = work_out();
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}
