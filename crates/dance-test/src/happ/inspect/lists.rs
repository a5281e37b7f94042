//! The check `deleted_but_listed`: an item that stands for an entry is in a list both before and
//! after that entry's delete.

use std::collections::BTreeMap;

use super::breach::Breach;
use super::naming::is_named_as_a_history;
use crate::happ::check_kind::CheckKind;
use crate::happ::play::{Made, Player, Story, Write, WriteKind};
use crate::happ::value::{Value, cut, is_same, key_text, leaves, list_items, show};

#[derive(Default)]
pub(super) struct Lists {
    listings: Vec<Listing>,
    /// By step: the parts of the input of each call that deleted.
    deletes: BTreeMap<usize, Vec<Value>>,
}

struct Listing {
    step: usize,
    function: String,
    input: Value,
    items: Vec<Value>,
}

/// An entry's create, with its updates.
struct Family<'a> {
    story: &'a Story,
    members: Vec<&'a Write>,
}

impl Lists {
    pub(super) fn judge(&mut self, player: &Player, made: &Made) -> Option<Breach> {
        let (story, function) = (&player.story, &made.call.function);
        if story
            .writes_of(made.step)
            .iter()
            .any(|it| it.is(WriteKind::Delete))
        {
            self.deletes.insert(made.step, leaves(&made.input));
        }
        let items = list_items(made.result.as_ref().ok()?);
        if items.is_empty() || is_named_as_a_history(function) {
            return None;
        }
        let is_held = |it: &Write| {
            story
                .writes_of(it.step)
                .iter()
                .all(|it| it.is_held_by(&made.agent))
        };
        let deletes = story.writes.iter().filter(|it| it.is(WriteKind::Delete));
        let breach = deletes
            .filter(|it| it.step < made.step && is_held(it))
            .find_map(|delete| {
                let family = Family::deleted_by(story, delete, self.deletes.get(&delete.step)?)?;
                let is_before = |it: &&Listing| {
                    it.step < delete.step
                        && it.function == *function
                        && is_same(&it.input, &made.input)
                };
                let before = self.listings.iter().rfind(is_before)?;
                let mut kept = items.iter().filter(|it| before.items.contains(it));
                let item = kept.find(|it| family.is_stood_for_by(it))?;
                let is_owed = !family.is_named_in(&made.input) && !family.is_linked_by_others();
                breach(player, function, delete, item).filter(|it| is_owed && !it.is_misaimed)
            });
        self.listings.push(Listing {
            step: made.step,
            function: function.clone(),
            input: made.input.clone(),
            items,
        });
        breach
    }
}

fn breach(player: &Player, list: &str, delete: &Write, item: &Value) -> Option<Breach> {
    let (subject, function) = (delete.content.subject.as_ref()?, &delete.function);
    let sentence = format!(
        "{list} still lists an {} after {function} has deleted it, so users go on seeing what is gone.",
        player.app.type_title(subject)
    );
    let item = cut(&show(item, &player.story.names), 200);
    let mut breach = Breach::of(CheckKind::DeletedButListed, function, sentence)
        .about(&player.app, subject)
        .detail(format!("the item is {item}"))
        .caused_by(format!("{function} {subject:?}"));
    breach.witness = Some(list.to_owned());
    Some(breach)
}

impl<'a> Family<'a> {
    /// None if the delete was asked only for a later version.
    fn deleted_by(story: &'a Story, delete: &'a Write, asked: &[Value]) -> Option<Self> {
        let root_of =
            |it: &'a Write| std::iter::successors(Some(it), |it| story.original_of(it)).last();
        let create = root_of(delete).filter(|it| it.is(WriteKind::Create))?;
        let is_member = |it: &&'a Write| {
            it.entry().is_some() && root_of(it).is_some_and(|root| root.hash == create.hash)
        };
        let is_asked = delete.original.as_ref() == Some(&create.hash)
            || asked.contains(&create.hash.get_raw_39().into());
        is_asked.then(|| Self {
            story,
            members: story.writes.iter().filter(is_member).collect(),
        })
    }

    fn is_of_its_steps(&self, write: &Write) -> bool {
        self.members.iter().any(|it| it.step == write.step)
    }

    fn strangers(&self) -> impl Iterator<Item = &Write> {
        self.story
            .writes
            .iter()
            .filter(|it| !self.is_of_its_steps(it))
    }

    fn is_named_in(&self, value: &Value) -> bool {
        let parts = leaves(value);
        (self.members.iter()).any(|it| parts.iter().any(|part| is_hash_of(it, part)))
    }

    /// Then the list may have it from that call, and not from its create.
    fn is_linked_by_others(&self) -> bool {
        let mut targets = self.strangers().filter_map(|it| it.content.target.as_ref());
        targets.any(|it| self.is_named_in(&it.get_raw_39().into()))
    }

    /// An item that is newer, such as a comment on it, only refers to it.
    fn is_stood_for_by(&self, item: &Value) -> bool {
        let parts = leaves(item);
        let has_its_action = |it: &Write| parts.contains(&it.hash.get_raw_39().into());
        let is_entry_of = |it: &Write| {
            let entry_hash = it.content.entry.as_ref().map(|it| it.0.get_raw_39().into());
            entry_hash.is_some_and(|it| parts.contains(&it))
                || it.entry().is_some_and(|entry| has_all_fields(item, entry))
        };
        let is_newer = |it: &Write| it.step > self.members[0].step && has_its_action(it);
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
