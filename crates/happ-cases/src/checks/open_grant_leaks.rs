//! `open_grant_leaks`: a stranger calls a function in another's cell with no secret, and is told a
//! text of the owner's private entry.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::open_grant_writes::CURE;
use super::strangers::is_a_stranger;
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write};
use crate::value::{Value, cut, show};

const WORD: &str = "open_grant_leaks";
/// A shorter text is in many a result by chance.
const SHORTEST_SECRET: usize = 4;

pub(super) struct OpenGrantLeaks;

impl Check for OpenGrantLeaks {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::CallOnAnother)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (call, writes) = (player.past.last()?, &player.history.writes);
        let is_secret =
            |it: &&Write| it.content.is_private && it.author == call.agent && it.step < call.step;
        let secrets = || writes.iter().filter(is_secret);
        learnt.chance(
            WORD,
            call.by != call.agent && !call.has_a_secret && secrets().next().is_some(),
        )?;
        let is_known_otherwise = |text: &Value| {
            let mut public = writes.iter().filter(|it| !it.content.is_private);
            let mut own = player.past.iter().filter(|it| it.by == call.by);
            public.any(|it| it.parts().contains(text)) || own.any(|it| it.given.contains(text))
        };
        let is_told = |it: &Value| {
            it.as_str().is_some_and(|it| it.len() >= SHORTEST_SECRET)
                && call.shown.contains(it)
                && !is_known_otherwise(it)
        };
        let mut guarded = secrets().filter(|it| is_a_stranger(player, &call.by, it));
        let (write, text) =
            guarded.find_map(|it| Some((it, it.parts().into_iter().find(is_told)?)))?;
        let (function, caller, owner) = (&call.function, &call.by, &call.agent);
        let sentence = format!(
            "{caller} can call {function} in {owner}'s cell with no secret, and reads {owner}'s private {}.",
            player.app.type_title(write.content.subject.as_ref()?),
        );
        let told = format!(
            "{caller} is told {}",
            cut(&show(&text, &player.history.names), 100)
        );

        Some(
            Violation::new(WORD, function, sentence)
                .detail(told)
                .detail(CURE.to_owned()),
        )
    }
}
