//! How an update that keeps its id changes the order of saved members, or their repeats.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use holons_model::RelationshipName;

use super::binding::{has_repeats, once_each};
use super::{DraftId, Links, Model, Node, VersionId};

/// Whether an update writes the whole list anew: it has or had repeats, and more has happened to it
/// than that whole members left it or joined its end.
pub fn is_written_anew<T: Copy + Eq + Hash>(before: &[T], after: &[T]) -> bool {
    if !has_repeats(before) && !has_repeats(after) {
        return false;
    }
    let [was, is] = [before, after].map(HashSet::<&T>::from_iter);
    let kept = before.iter().filter(|it| is.contains(it));
    let joined = once_each(after.iter().filter(|it| !was.contains(it)));
    !kept.chain(joined).eq(after)
}

impl Model {
    /// The lists that the update writes anew.
    pub(super) fn written_anew(&self, draft: DraftId) -> Links<VersionId> {
        let mut lists = self.saved_members(draft);
        lists.retain(|name, members| is_written_anew(&self.surviving_copies(draft, name), members));
        lists
    }

    fn surviving_copies(&self, draft: DraftId, name: &RelationshipName) -> Vec<VersionId> {
        let copied = self.drafts[draft].copied.get(name).into_iter().flatten();
        copied.copied().filter(|it| !self.is_deleted(*it)).collect()
    }

    /// For each ordered relationship in which the update has moved a member: its members from the
    /// first that is new, or that stood before the one it now follows. They are linked afresh.
    pub(super) fn reordered(&self, draft: DraftId) -> Links<VersionId> {
        let mut tails = self.saved_members(draft);
        tails.retain(|name, members| {
            let copied = self.surviving_copies(draft, name);
            if has_repeats(&copied) || has_repeats(members) {
                return false;
            }
            let places: HashMap<VersionId, usize> = copied.into_iter().zip(0..).collect();
            let mut last = None;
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
        for (name, members) in self.written_anew(draft) {
            let former = self.surviving_copies(draft, &name);
            removed.insert(
                name.clone(),
                once_each(former.into_iter().chain(members.clone())),
            );
            added.insert(name, members);
        }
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
