//! `link_never_found`: a read looks for links just beside those that a function writes, and finds none.
//!
//! In one case that may be as it should. An exploration reports it only if, in all of its cases, the
//! read has returned nothing, and no function has found a link of that type.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::is_named_as_a_read;
use super::violation::{Premise, Violation};
use crate::play::{FinishedCall, Player, Write};
use crate::value::{Value, is_among, is_same, key_value, tells};

const WORD: &str = "link_never_found";

pub(super) struct LinkNeverFound;

impl Check for LinkNeverFound {
    fn about(&self) -> About {
        About::new(WORD, Topic::Function, Needs::Call)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let (now, history) = (player.current_read()?, &player.history);
        is_named_as_a_read(&now.function).then_some(())?;
        // Anything else in the input may be why nothing is found.
        let is_asked_about = |link: &Write| {
            let Some(call) = player
                .past
                .iter()
                .find(|it| it.step == link.step && it.by == now.by)
            else {
                return false;
            };
            let is_of_the_call = |it: &Value| {
                is_among(it, &call.given)
                    || is_same(it, &key_value(&link.author))
                    || history
                        .writes_of(link.step)
                        .iter()
                        .any(|own| own.has_hash(it))
            };
            now.given
                .iter()
                .all(|it| it.is_nil() || it.is_bool() || is_of_the_call(it))
        };
        let is_near = |link: &Write| {
            let mut reads = now.observed.link_reads.iter();
            link.link().is_some_and(|([own, _], _)| {
                reads.any(|(base, id)| {
                    is_same(base, &own) || link.content.subject.as_ref() == Some(id)
                })
            })
        };
        let is_live = |it: &Write| !history.is_deleted(it) && !history.is_of_a_path(it);
        let link = history
            .writes
            .iter()
            .rfind(|it| is_near(it) && is_live(it) && is_asked_about(it))?;
        learnt.chance(WORD, true);
        (now.observed.links_found.is_empty() && !tells(now.result.as_ref().ok()?, &now.input))
            .then_some(())?;
        let (function, subject, app) = (&now.function, link.content.subject.as_ref()?, &player.app);
        let sentence = format!(
            "{function} finds nothing, and no function finds the {} that {} writes, so what users store is never shown.",
            app.type_title(subject),
            link.function,
        );
        let asked = match now.observed.link_reads.iter().find(|it| it.1 == *subject) {
            Some(_) => "it asks for links of that type from another base".to_owned(),
            None => format!(
                "it asks that link's base for the {}",
                app.type_title(&now.observed.link_reads.first()?.1)
            ),
        };
        let mut violation = Violation::new(WORD, function, sentence).detail(asked);
        violation.premise = Some(Premise::IsNeverFound(subject.clone()));
        Some(violation)
    }
}
