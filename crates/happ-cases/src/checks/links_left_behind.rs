//! `links_left_behind`: a read looks for links at an entry's newest version, and they are at an older one.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::is_named_as_a_history;
use super::versions::is_well_formed;
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write, WriteKind};
use crate::value::Value;

const WORD: &str = "links_left_behind";

pub(super) struct LinksLeftBehind;

impl Check for LinksLeftBehind {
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
        let update = history.writes.iter().rfind(|it| it.is(WriteKind::Update))?;
        let (versions, updater) = (
            history.versions_of(update),
            player.past.iter().find(|it| it.step == update.step)?,
        );
        let is_a_version = |hash: &Value| versions.iter().any(|it| it.has_hash(hash));
        let is_attached = |link: &&Write| {
            !history.is_deleted(link)
                && link.link().is_some_and(|([base, target], _)| {
                    is_a_version(&base) && !is_a_version(&target)
                })
        };
        let attached = Vec::from_iter(history.writes.iter().filter(is_attached));
        let is_sought = |link: &Write, at: &dyn Fn(&Value) -> bool| {
            let mut reads = now.observed.link_reads.iter();
            reads.any(|(base, id)| at(base) && link.content.subject.as_ref() == Some(id))
        };
        // A read that is given the newest version has not chosen it, and an empty input may clear the links.
        let has_a_chance = !now.given.iter().any(|it| update.has_hash(it))
            && !has_a_blank(&updater.input)
            && !is_named_as_a_history(&now.function, "")
            && attached.iter().any(|it| is_sought(it, &is_a_version))
            && is_well_formed(player, &versions);
        learnt.chance(WORD, has_a_chance)?;
        let is_lost = |link: &Write| {
            let mut alike = attached
                .iter()
                .filter(|it| it.content.subject == link.content.subject);
            link.step < update.step
                && is_sought(link, &|it| update.has_hash(it))
                && !alike.any(|it| now.has_asked_for(it))
        };
        let lost = attached.iter().find(|it| is_lost(it))?;
        let (function, read) = (&update.function, &now.function);
        let sentence = format!(
            "After {function}, {read} looks for the {} at the new version, and it is at an older one, so an edit loses what was linked.",
            player.app.type_title(lost.content.subject.as_ref()?),
        );
        let advice = "read the links at the original, or have the update write them again at the new version";
        let mut violation = Violation::new(WORD, function, sentence).detail(advice.to_owned());
        violation.other_function = Some(read.clone());
        Some(violation)
    }
}

fn has_a_blank(input: &Value) -> bool {
    let mut fields = input.as_map().into_iter().flatten();
    input.is_nil()
        || input.as_array().is_some_and(Vec::is_empty)
        || fields.any(|it| has_a_blank(&it.1))
}
