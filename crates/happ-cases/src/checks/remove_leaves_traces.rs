//! `remove_leaves_traces`: an add and then its remove leave some read changed.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::{is_named_as_a_history, is_named_as_a_remove, is_named_as_undoing};
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player, Write, WriteKind};
use crate::value::{Value, cut, is_among, is_same, show};

const WORD: &str = "remove_leaves_traces";

pub(super) struct RemoveLeavesTraces;

impl Check for RemoveLeavesTraces {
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
        let is_an_add = |it: &&PastCall| {
            history
                .writes_of(it.step)
                .iter()
                .any(|it| it.is(WriteKind::CreateLink))
        };
        let add = player.past.iter().rfind(is_an_add)?;
        let remove = player
            .past
            .iter()
            .find(|it| it.step > add.step && takes_back(player, it, add))?;
        let has_others = player
            .past
            .iter()
            .any(|it| it.has_written && it.step > add.step && it.step != remove.step);
        let is_before = |it: &&PastCall| {
            it.step < add.step
                && it.writes_before == add.writes_before
                && it.is_a_read()
                && it.is_current
        };
        let before = player
            .past
            .iter()
            .filter(is_before)
            .rfind(|it| it.repeats(now))?;
        learnt.chance(
            WORD,
            !has_others && remove.step < now.step && !is_named_as_a_history(&now.function, ""),
        )?;
        let (then, result) = (before.result.as_ref().ok()?, now.result.as_ref().ok()?);
        (!is_same(then, result)).then_some(())?;
        // The add may also have written a notice, which is meant to stay.
        let (added, target_of) = (history.writes_of(add.step), |it: &Write| {
            Some(it.link()?.0[1].clone())
        });
        let is_of_a_notice = |link: &Write| {
            let target = target_of(link).unwrap_or(Value::Nil);
            let is_given_up = added.iter().any(|it| {
                history.is_deleted(it) && (it.has_hash(&target) || target_of(it) == target_of(link))
            });
            added.iter().any(|it| it.has_hash(&target)) && !is_given_up
        };
        let is_left = |it: &&Write| {
            !history.is_deleted(it)
                && !history.is_of_a_path(it)
                && !is_of_a_notice(it)
                && now.has_asked_for(it)
        };
        let left = history
            .writes_of(add.step)
            .iter()
            .find(is_left)?
            .content
            .subject
            .as_ref()?;
        let (function, read) = (&remove.function, &now.function);
        let sentence = format!(
            "After {} and then {function}, {read} does not give what it gave before them, so the remove is only half done.",
            add.function
        );
        let [then, result] = [then, result].map(|it| cut(&show(it, &history.names), 200));
        let violation = Violation::new(WORD, function, sentence)
            .detail(format!("it gave {then}, and now gives {result}"))
            .detail(format!(
                "the {} that {} wrote is not deleted",
                player.app.type_title(left),
                add.function
            ));
        Some(violation)
    }
}

/// A remove that is given the hash of an added entry is for `deleted_but_listed` to judge.
fn takes_back(player: &Player, remove: &PastCall, add: &PastCall) -> bool {
    let (added, removed) = (
        player.history.writes_of(add.step),
        player.history.writes_of(remove.step),
    );
    let is_of_the_add = |it: &Write| {
        !it.is(WriteKind::Update)
            && added
                .iter()
                .any(|own| it.original.as_ref() == Some(&own.hash))
    };
    let is_a_link = |part| {
        added
            .iter()
            .any(|it| it.link().is_some() && it.has_hash(part))
    };
    let has_its_input = remove
        .given
        .iter()
        .all(|it| it.is_nil() || it.is_bool() || is_among(it, &add.given) || is_a_link(it));
    let is_paired = match removed {
        [] => {
            is_named_as_undoing(&remove.function, &add.function)
                && is_same(&remove.input, &add.input)
        }
        // It may also delete the wrong link, in the place of the one that it leaves.
        _ => {
            is_named_as_a_remove(&remove.function)
                && removed.iter().any(is_of_the_add)
                && removed
                    .iter()
                    .all(|it| is_of_the_add(it) || it.is(WriteKind::DeleteLink))
        }
    };
    remove.result.is_ok()
        && (&remove.by, &remove.agent) == (&add.by, &add.agent)
        && has_its_input
        && is_paired
}
