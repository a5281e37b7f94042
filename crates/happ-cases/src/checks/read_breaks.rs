//! `read_breaks`: a whole list fails because of one item that is deleted, has not arrived, or was forged.

use sweet_stage::CallError;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::is_named_as_a_read;
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write};
use crate::value::is_among;

const WORD: &str = "read_breaks";

pub(super) struct ReadBreaks;

impl Check for ReadBreaks {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (now, history) = (player.past.last()?, &player.history);
        let function = &now.function;
        (is_named_as_a_read(function) && !now.observed.link_reads.is_empty()).then_some(())?;
        let is_followed = |it: &&Write| {
            it.is_held_by(&now.agent) && !history.is_deleted(it) && now.has_asked_for(it)
        };
        let links = Vec::from_iter(history.writes.iter().filter(is_followed));
        let is_broken = |link: &&&Write| {
            let target = link
                .link()
                .and_then(|it| history.writes.iter().find(|write| write.has_hash(&it.0[1])));
            link.is_forged
                || target.is_none_or(|it| !it.is_held_by(&now.agent) || history.is_deleted(it))
        };
        let is_fetched = |link: &&&Write| {
            let target = link.link().map(|it| it.0[1].clone());
            target.is_some_and(|it| {
                is_among(&it, &now.observed.last_fetched) && !is_among(&it, &now.given)
            })
        };
        let mut broken = links.iter().filter(is_broken).filter(|it| {
            !history.is_of_a_path(it) && (it.is_forged || !it.names_agent(&it.author))
        });
        learnt.chance(WORD, broken.clone().next().is_some())?;
        let error = now
            .result
            .as_ref()
            .err()
            .filter(|it| matches!(it, CallError::Guest { .. } | CallError::Other { .. }))?;
        let worked_before = |link: &Write| {
            player
                .past
                .iter()
                .any(|it| it.step < link.step && it.is_a_read() && it.repeats(now))
        };
        let link = broken.find(|it| {
            if it.is_forged {
                worked_before(it)
            } else {
                is_fetched(it)
            }
        })?;
        made.zome
            .source(function)
            .filter(|it| it.returns.starts_with("Vec<"))?;
        let title = player.app.type_title(link.content.subject.as_ref()?);
        let (sentence, cause) = match link.is_forged {
            true => (
                format!(
                    "{function} fails once peers have accepted a forged {title}, so one changed client takes the list from everyone."
                ),
                "a forged link",
            ),
            false => (
                format!(
                    "{function} fails as a whole when one {title} leads to what is deleted or has not arrived, so a single item hides all the others."
                ),
                &**function,
            ),
        };
        let violation = Violation::new(WORD, function, sentence)
            .detail(history.names.in_text(&made.describe(error)));
        Some(
            violation
                .detail("it should leave out an item that it cannot read".to_owned())
                .caused_by(cause.to_owned()),
        )
    }

    fn outlasts_a_forgery(&self) -> bool {
        true
    }
}
