//! `deleted_but_listed`: an item that an entry's create added to a list is there both
//! before and after that entry's delete.

use std::collections::BTreeMap;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::deleted_entry::DeletedEntry;
use super::naming::{is_named_as_a_history, mentions};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write, WriteKind};
use crate::value::{Value, cut, is_same, leaves, list_items, show};

#[derive(Default)]
pub(super) struct DeletedButListed {
    listings: Vec<Listing>,
    /// By step: the parts of the input of each call that deleted.
    deletes: BTreeMap<usize, Vec<Value>>,
}

struct Listing {
    step: usize,
    agent: String,
    function: String,
    input: Value,
    items: Vec<Value>,
    /// How many of the case's writes the agent had.
    held: usize,
}

const WORD: &str = "deleted_but_listed";

impl Check for DeletedButListed {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (history, function) = (&player.history, &made.call.function);
        if (history.writes_of(made.step).iter()).any(|it| it.is(WriteKind::Delete)) {
            self.deletes.insert(made.step, leaves(&made.input));
        }
        let now = Listing {
            step: made.step,
            agent: made.agent.clone(),
            function: function.clone(),
            input: made.input.clone(),
            items: list_items(made.result.as_ref().ok()?),
            held: history
                .writes
                .iter()
                .filter(|it| it.is_held_by(&made.agent))
                .count(),
        };
        let is_held = |it: &Write| {
            history
                .writes_of(it.step)
                .iter()
                .all(|it| it.is_held_by(&made.agent))
        };
        let deletes = history.writes.iter().filter(|it| it.is(WriteKind::Delete));
        let violation = deletes
            .filter(|it| it.step < made.step && is_held(it))
            .find_map(|delete| {
                let item = self.left_by(player, delete, &now)?;
                let violation = violation(player, function, delete, item)?;
                // Given a hash of the wrong type, a function cannot know where that is listed.
                let is_astray =
                    violation.is_of_another_type && !deletes_its_own_type(player, delete);
                let is_history = is_named_as_a_history(function, violation.entry_type.as_ref()?);
                (!is_astray && !is_history).then_some(violation)
            });
        let last = self
            .listings
            .iter()
            .rfind(|it| it.function == now.function && is_same(&it.input, &now.input));
        learnt.chance(
            WORD,
            last.is_some_and(|it| {
                !it.items.is_empty() && self.deletes.range(it.step..).next().is_some()
            }),
        );
        self.listings.push(now);
        violation
    }
}

impl DeletedButListed {
    /// An item of `now` that `delete` should have taken away.
    fn left_by<'a>(&self, player: &Player, delete: &Write, now: &'a Listing) -> Option<&'a Value> {
        let last_before = |step: usize| {
            let is_like =
                |it: &Listing| it.function == now.function && is_same(&it.input, &now.input);
            self.listings
                .iter()
                .rfind(|it| it.step < step && is_like(it))
        };
        let (history, before) = (&player.history, last_before(delete.step)?);
        let entry = DeletedEntry::deleted_by(history, delete, self.deletes.get(&delete.step)?)?;
        if entry.is_named_in(&now.input) || entry.is_linked_by_others() {
            return None;
        }
        // An item that does not have the entry's hash is its own if nothing else can have added it.
        let at_first = last_before(entry.first_step()).filter(|it| {
            let own = entry.writes() + history.writes_of(delete.step).len();
            it.agent == now.agent && it.held + own == now.held && !entry.has_made_a_path()
        });
        let is_added = |item: &Value| at_first.is_some_and(|it| !it.items.contains(item));
        let mut kept = now.items.iter().filter(|it| before.items.contains(it));
        kept.find(|it| entry.is_stood_for_by(it) || is_added(it))
    }
}

fn deletes_its_own_type(player: &Player, delete: &Write) -> bool {
    let deletes =
        (player.history.writes_of(delete.step).iter()).filter(|it| it.is(WriteKind::Delete));
    let mut types = deletes.filter_map(|it| it.content.subject.as_ref());
    types.any(|it| mentions(&delete.function, &player.app.type_name(it)))
}

fn violation(player: &Player, list: &str, delete: &Write, item: &Value) -> Option<Violation> {
    let (subject, function) = (delete.content.subject.as_ref()?, &delete.function);
    let sentence = format!(
        "{list} still lists an {} after {function} has deleted it, so users go on seeing what is gone.",
        player.app.type_title(subject)
    );
    let item = cut(&show(item, &player.history.names), 200);
    let mut violation = Violation::new(WORD, function, sentence)
        .about(&player.app, subject)
        .detail(format!("the item is {item}"))
        .caused_by(format!("{function} {subject:?}"));
    violation.other_function = Some(list.to_owned());
    Some(violation)
}
