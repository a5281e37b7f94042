//! Keeping repeats out of a relationship that allows none.

use std::collections::HashSet;

use holons_model::{HolonError, HolonReferenceWire, MapString, RelationshipName, TxId};

use super::State;
use super::edit::Edit;
use crate::pool::{Members, Phase};

impl State {
    /// Every reference that means the same holon as `member`: a saved holon and the entries that
    /// stand for it are one.
    pub(super) fn aliases(
        &mut self,
        tx_id: TxId,
        member: &HolonReferenceWire,
    ) -> Vec<HolonReferenceWire> {
        let saved = match member {
            HolonReferenceWire::Smart(id) => Some(id),
            HolonReferenceWire::Staged { id, .. } => {
                self.nursery.get(id).ok().and_then(|it| it.saved_id())
            }
            HolonReferenceWire::Transient { .. } => None,
        };
        let Some(saved) = saved.cloned() else {
            return vec![member.clone()];
        };
        let stand_ins = self.nursery.stand_ins(&saved).into_iter();
        let stand_ins = stand_ins.map(|id| Phase::Staged.wire(tx_id, id));
        stand_ins
            .chain([HolonReferenceWire::Smart(saved)])
            .collect()
    }
}

impl Edit<'_> {
    /// The candidates that are not members yet. One that has another member's key is refused.
    pub(super) fn without_repeats(
        &self,
        name: &RelationshipName,
        candidates: Vec<HolonReferenceWire>,
    ) -> Result<Vec<HolonReferenceWire>, HolonError> {
        let context = self.context;
        let unkeyed = self.with_members(name, |it| it.saved_without_keys())?;
        let keys = context.live_keys(&unkeyed)?.into_iter();
        let keys = keys.filter_map(|(id, key)| Some((id, key?)));
        self.with_members(name, |members| members.record_saved_keys(keys))?;

        let (mut accepted, mut seen, mut seen_keys) = (Vec::new(), HashSet::new(), HashSet::new());
        for candidate in candidates {
            let aliases = context.state.lock().aliases(context.tx_id, &candidate);
            let is_member = |members: &mut Members| aliases.iter().any(|it| members.contains(it));
            if seen.contains(&candidate) || self.with_members(name, is_member)? {
                continue;
            }
            if let Some(key) = context.key_at((&candidate).into())?
                && (!seen_keys.insert(key.clone()) || self.has_member_with_key(name, &key)?)
            {
                return Err(HolonError::DuplicateError(format!(
                    "{name} of {} allows no duplicates, and has another member with the key {:?}",
                    self.label(),
                    key.as_str()
                )));
            }
            seen.extend(aliases);
            accepted.push(candidate);
        }
        Ok(accepted)
    }

    fn has_member_with_key(
        &self,
        name: &RelationshipName,
        key: &MapString,
    ) -> Result<bool, HolonError> {
        let saved = self.with_members(name, |members| members.saved_with_key(key))?;
        if !self.context.live_keys(&saved)?.is_empty() {
            return Ok(true);
        }
        let state = self.context.state.lock();
        let nursery = &state.nursery;
        let Some(members) = nursery.get(self.id)?.links.get(name) else {
            return Ok(false);
        };
        // Walk whichever list is shorter: the members, or the entries that have the key.
        let holders = nursery.with_key(key);
        if members.len() <= holders.len() {
            return Ok(members.iter().any(|member| {
                matches!(member, HolonReferenceWire::Staged { id, .. }
                    if nursery.get(id).is_ok_and(|holon| holon.key() == Some(key)))
            }));
        }
        let wire = |id| Phase::Staged.wire(self.context.tx_id, id);
        let holders: Vec<_> = holders.map(|holon| wire(holon.id.clone())).collect();
        drop(state);
        self.with_members(name, |it| holders.iter().any(|holder| it.contains(holder)))
    }

    /// Runs `visit` on the relationship, or gives the default if the holon does not have it.
    fn with_members<T: Default>(
        &self,
        name: &RelationshipName,
        visit: impl FnOnce(&mut Members) -> T,
    ) -> Result<T, HolonError> {
        let nursery = &mut self.context.state.lock().nursery;
        let members = nursery.get_mut(self.id)?.links.get_mut(name);
        Ok(members.map(visit).unwrap_or_default())
    }
}
