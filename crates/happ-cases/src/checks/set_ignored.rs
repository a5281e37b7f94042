//! `set_ignored`: after a second `set_x`, `get_x` gives what the first one set.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::differences::only_change;
use super::naming::is_named_as_setting;
use super::violation::Violation;
use crate::play::{FinishedCall, Player};
use crate::value::{is_among, show};

const WORD: &str = "set_ignored";

pub(super) struct SetIgnored;

impl Check for SetIgnored {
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
        let mut sets = player
            .past
            .iter()
            .rev()
            .filter(|it| it.result.is_ok() && is_named_as_setting(&it.function, &now.function));
        let (second, first) = (sets.next()?, sets.next()?);
        let change = only_change(&first.input, &second.input)
            .filter(|it| it.from.is_str() && it.to.is_str())?;
        // A text that the read is given is a key, and one that another call was given may come from there.
        let is_the_firsts_alone = player
            .past
            .iter()
            .all(|it| it.step == first.step || !is_among(change.from, &it.given));
        let asks_for_the_first = history
            .writes_of(first.step)
            .iter()
            .any(|write| now.given.iter().any(|it| write.has_hash(it)));
        let is_the_last_word = history.writes.iter().all(|it| it.step <= second.step);
        learnt.chance(
            WORD,
            first.is_like(second)
                && now.agent == second.agent
                && is_the_firsts_alone
                && is_the_last_word
                && !asks_for_the_first,
        )?;
        (now.shown.contains(change.from) && !now.shown.contains(change.to)).then_some(())?;
        let [from, to] = [change.from, change.to].map(|it| show(it, &history.names));
        let (function, read) = (&second.function, &now.function);
        let sentence = format!(
            "{read} still gives {from} after {function} has set {to}, so users cannot change it."
        );
        let mut violation = Violation::new(WORD, function, sentence);
        violation.other_function = Some(read.clone());
        Some(violation)
    }
}
