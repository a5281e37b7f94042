//! `listed_twice`: an update, or the same call made again, has a list show one thing twice.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::is_named_as_a_history;
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player, WriteKind};
use crate::value::{Value, cut, hash_in, show, shown_leaves};

const WORD: &str = "listed_twice";

pub(super) struct ListedTwice;

impl Check for ListedTwice {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (now, history) = (player.current_read()?, &player.history);
        (!is_named_as_a_history(&now.function, "")).then_some(())?;
        let writer = player.past.iter().rfind(|it| it.has_written)?;
        let is_before = |it: &&PastCall| {
            it.writes_before == writer.writes_before
                && it.is_current
                && it.is_a_read()
                && it.repeats(now)
        };
        let before = player.past.iter().rfind(is_before)?.items();
        let writes = history.writes_of(writer.step);
        // A call that writes an entry too has made a second thing.
        let is_repeated = writes.iter().all(|it| it.is(WriteKind::CreateLink))
            && player
                .past
                .iter()
                .any(|it| it.step < writer.step && it.has_written && it.repeats(writer));
        let is_an_update = writes.iter().any(|it| it.is(WriteKind::Update));
        learnt.chance(WORD, !before.is_empty() && (is_repeated || is_an_update))?;
        let (items, count) = (now.items(), |all: &[Value], item: &Value| {
            all.iter().filter(|it| *it == item).count()
        });
        let is_a_thing = |it: &Value| shown_leaves(it).iter().any(|it| hash_in(it).is_some());
        let twice = items
            .iter()
            .find(|it| count(&items, it) > count(&before, it).max(1) && is_a_thing(it))
            .filter(|_| items.len() > before.len())?;
        let (function, list) = (&writer.function, &now.function);
        let cause = if is_repeated {
            "is called again with the same input"
        } else {
            "has updated it"
        };
        let sentence = format!(
            "{list} has one thing twice after {function} {cause}, so users see it, and count it, twice."
        );
        let mut violation = Violation::new(WORD, function, sentence).detail(format!(
            "the item is {}",
            cut(&show(twice, &history.names), 200)
        ));
        violation.other_function = Some(list.clone());
        Some(violation)
    }
}
