//! How an update that keeps its id changes the order of saved members.

use std::collections::{HashMap, HashSet};

use super::{DraftId, Links, Model, Node, VersionId};

impl Model {
    /// For each ordered relationship in which the update has moved a member: its members from the
    /// first that is new, or that stood before the one it now follows. They are linked afresh.
    pub(super) fn reordered(&self, draft: DraftId) -> Links<VersionId> {
        let mut tails = self.saved_members(draft);
        tails.retain(|name, members| {
            let copied = self.drafts[draft].copied.get(name).into_iter().flatten();
            let places: HashMap<VersionId, usize> = copied.copied().zip(0..).collect();
            let (mut seen, mut last) = (HashSet::new(), None);
            members.retain(|it| seen.insert(*it));
            let stays = |member: &&VersionId| {
                let place = places.get(*member);
                place > std::mem::replace(&mut last, place)
            };
            let in_place = members.iter().take_while(stays).count();
            members.drain(..in_place);
            members.iter().any(|it| places.contains_key(it))
                && self
                    .declaration(Node::Draft(draft), name.as_str())
                    .is_some_and(|it| it.is_ordered)
        });
        tails
    }

    /// Adds the update's moves to the links that it `added` and `removed`. A member that another
    /// update has removed stays so.
    pub(super) fn add_moves(
        &self,
        draft: DraftId,
        version: VersionId,
        added: &mut Links<VersionId>,
        removed: &mut Links<VersionId>,
    ) {
        for (name, mut tail) in self.reordered(draft) {
            let new: HashSet<VersionId> = added.remove(&name).into_iter().flatten().collect();
            let linked: HashSet<VersionId> = self.linked(version, name.as_str()).collect();
            tail.retain(|it| new.contains(it) || linked.contains(it));
            let moved = tail.iter().filter(|it| !new.contains(it));
            removed.entry(name.clone()).or_default().extend(moved);
            added.insert(name, tail);
        }
    }
}
