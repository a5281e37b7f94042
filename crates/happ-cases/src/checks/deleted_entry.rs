//! An entry that has been deleted, and how to know it in a list.

use sweet_stage::key_of;

use crate::play::{History, Write, WriteKind};
use crate::value::{Value, is_same, key_text, leaves};

/// An entry's create, with its updates.
pub(super) struct DeletedEntry<'a> {
    history: &'a History,
    members: Vec<&'a Write>,
}

impl<'a> DeletedEntry<'a> {
    /// None if the delete was asked only for a later version.
    pub(super) fn deleted_by(
        history: &'a History,
        delete: &'a Write,
        asked: &[Value],
    ) -> Option<Self> {
        let root_of =
            |it: &'a Write| std::iter::successors(Some(it), |it| history.original_of(it)).last();
        let create = root_of(delete).filter(|it| it.is(WriteKind::Create))?;
        let is_member = |it: &&'a Write| {
            it.entry().is_some() && root_of(it).is_some_and(|root| root.hash == create.hash)
        };
        let is_asked = delete.original.as_ref() == Some(&create.hash)
            || asked.contains(&create.hash.get_raw_39().into());
        is_asked.then(|| Self {
            history,
            members: history.writes.iter().filter(is_member).collect(),
        })
    }

    pub(super) fn first_step(&self) -> usize {
        self.members.first().map_or(0, |it| it.step)
    }

    /// How many actions its calls wrote in all.
    pub(super) fn writes(&self) -> usize {
        self.history.writes.len() - self.strangers().count()
    }

    /// Whether its calls made a path, such as that of a tag, which is meant to outlast it.
    pub(super) fn has_made_a_path(&self) -> bool {
        let links = self
            .history
            .writes
            .iter()
            .filter(|it| self.is_of_its_steps(it));
        let is_an_agent = |it: &Value| {
            let keys = self.members.iter().filter_map(|it| key_of(&it.author).ok());
            keys.map(|it| Value::from(it.get_raw_39()))
                .any(|key| is_same(&key, it))
        };
        let mut targets =
            links.filter_map(|it| Some(Value::from(it.content.target.as_ref()?.get_raw_39())));
        targets.any(|it| !is_an_agent(&it) && !self.is_named_in(&it))
    }

    fn is_of_its_steps(&self, write: &Write) -> bool {
        self.members.iter().any(|it| it.step == write.step)
    }

    fn strangers(&self) -> impl Iterator<Item = &Write> {
        self.history
            .writes
            .iter()
            .filter(|it| !self.is_of_its_steps(it))
    }

    pub(super) fn is_named_in(&self, value: &Value) -> bool {
        let parts = leaves(value);
        (self.members.iter()).any(|it| parts.iter().any(|part| is_hash_of(it, part)))
    }

    /// Then the list may have it from that call, and not from its create.
    pub(super) fn is_linked_by_others(&self) -> bool {
        let mut targets = self.strangers().filter_map(|it| it.content.target.as_ref());
        targets.any(|it| self.is_named_in(&it.get_raw_39().into()))
    }

    /// An item that is newer, such as a comment on it, only refers to it.
    pub(super) fn is_stood_for_by(&self, item: &Value) -> bool {
        let parts = leaves(item);
        let has_its_action = |it: &Write| parts.contains(&it.hash.get_raw_39().into());
        let is_entry_of = |it: &Write| {
            let entry_hash = it.content.entry.as_ref().map(|it| it.0.get_raw_39().into());
            entry_hash.is_some_and(|it| parts.contains(&it))
                || it.entry().is_some_and(|entry| has_all_fields(item, entry))
        };
        let is_newer = |it: &Write| it.step > self.first_step() && has_its_action(it);
        self.members
            .iter()
            .any(|it| has_its_action(it) || is_entry_of(it))
            && !self.strangers().any(|it| is_newer(it) || is_entry_of(it))
    }
}

fn is_hash_of(write: &Write, part: &Value) -> bool {
    let entry_hash = write.content.entry.as_ref().map(|it| it.0.get_raw_39());
    (part.as_slice()).is_some_and(|it| it == write.hash.get_raw_39() || Some(it) == entry_hash)
}

fn has_all_fields(item: &Value, entry: &Value) -> bool {
    let fields = entry.as_map().filter(|it| item.is_map() && !it.is_empty());
    fields.is_some_and(|it| {
        it.iter()
            .all(|(key, value)| is_same(&item[&*key_text(key)], value))
    })
}
