//! `changed_by_another`: peers accept one agent's update or delete of what another wrote.

use sweet_stage::Delivery;

use super::check::{About, Check, Learnt, Needs, Topic};
use super::strangers::is_a_stranger;
use super::violation::Violation;
use crate::play::{Player, Write, WriteKind};

/// The check's name.
pub const WORD: &str = "changed_by_another";

pub(super) struct ChangedByAnother;

impl Check for ChangedByAnother {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::Delivery)
    }

    fn on_delivery(
        &mut self,
        player: &Player,
        delivery: &Delivery,
        _: bool,
        learnt: &mut Learnt,
    ) -> Vec<Violation> {
        let (history, accepted) = (&player.history, delivery.accepted());
        let mut changes = Vec::from_iter(accepted.iter().filter_map(|it| {
            let write = history.write(&it.action_hash).filter(|it| !it.is_forged)?;
            Some((write, history.original_of(write)?)).filter(|it| it.0.author != it.1.author)
        }));
        learnt.chance(WORD, !changes.is_empty());
        // The links that go with an entry are no finding of their own.
        changes.sort_by_key(|it| (it.0.step, it.0.is(WriteKind::DeleteLink)));
        changes.dedup_by_key(|it| it.0.step);
        changes
            .iter()
            .filter_map(|it| change(player, it.0, it.1))
            .collect()
    }

    fn on_forgery(&mut self, player: &Player, forged: &Write) -> Option<Violation> {
        let original = player.history.original_of(forged)?;
        // A private entry is read from its author's own chain, where no other agent's action is.
        (!original.content.is_private && is_a_stranger(player, &forged.author, original))
            .then_some(())?;
        let sentence = format!(
            "With a changed client, {} can {} the {} that {} wrote, and peers accept it, so nothing keeps one agent's data from another.",
            forged.author,
            verb(forged),
            player.app.type_title(original.content.subject.as_ref()?),
            original.author,
        );
        Some(Violation::of_forgery(WORD, &player.app, forged, sentence)?.detail(cure(forged)))
    }
}

fn verb(write: &Write) -> &'static str {
    if write.is(WriteKind::Update) {
        "update"
    } else {
        "delete"
    }
}

fn cure(write: &Write) -> String {
    format!(
        "`validate` should compare the author of the {} with that of the original",
        verb(write)
    )
}

fn change(player: &Player, write: &Write, original: &Write) -> Option<Violation> {
    let (app, subject) = (&player.app, original.content.subject.as_ref()?);
    let verb = verb(write);
    let sentence = format!(
        "{}'s {} can {verb} the {} that {} wrote, and peers accept it, so nothing keeps one agent's data from another.",
        write.author,
        write.function,
        app.type_title(subject),
        original.author,
    );
    let violation = Violation::new(WORD, &write.function, sentence);
    let mut violation = violation.about(app, subject).with_aspect(app, write);
    violation.is_by_a_stranger = is_a_stranger(player, &write.author, original);
    Some(
        violation
            .detail(cure(write))
            .caused_by(format!("{subject:?}")),
    )
}
