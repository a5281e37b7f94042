//! `open_grant_writes`: a stranger calls a function in another's cell with no secret, and it changes or
//! deletes the owner's data.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::strangers::is_a_stranger;
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write};

const WORD: &str = "open_grant_writes";

pub(super) const CURE: &str =
    "take the function out of the unrestricted grant, or have it check `call_info()?.provenance`";

pub(super) struct OpenGrantWrites;

impl Check for OpenGrantWrites {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::CallOnAnother)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (call, history) = (player.past.last()?, &player.history);
        learnt.chance(WORD, call.by != call.agent && !call.has_a_secret)?;
        // What the caller's own earlier call wrote there is the caller's to take back.
        let is_the_owners = |it: &Write| {
            let mut calls = player.past.iter();
            it.author == call.agent
                && it.caller == call.agent
                && calls.any(|own| own.step == it.step && own.by == call.agent)
        };
        let changes = history
            .writes_of(call.step)
            .iter()
            .filter_map(|it| Some((it, history.original_of(it)?)));
        let harms =
            changes.filter(|it| is_the_owners(it.1) && is_a_stranger(player, &call.by, it.1));
        let (write, original) = harms.min_by_key(|it| it.1.link().is_some())?;
        let (function, caller, owner) = (&call.function, &call.by, &call.agent);
        let sentence = format!(
            "{caller} can call {function} in {owner}'s cell with no secret, and it writes the {} of {owner}'s {} under {owner}'s own key, so peers cannot tell that {owner} never asked for it.",
            write.content.kind.word().trim_end_matches("_link"),
            player.app.type_title(original.content.subject.as_ref()?),
        );

        Some(Violation::new(WORD, function, sentence).detail(CURE.to_owned()))
    }
}
