//! `changed_by_another`: peers accept one agent's update or delete of what another wrote.

use sweet_stage::Delivery;

use super::check::{About, Check, Needs, Topic};
use super::violation::Violation;
use crate::play::{Player, Write, WriteKind};

const WORD: &str = "changed_by_another";

pub(super) struct ChangedByAnother;

impl Check for ChangedByAnother {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::Delivery)
    }

    fn on_delivery(&mut self, player: &Player, delivery: &Delivery, _: bool) -> Vec<Violation> {
        let (history, accepted) = (&player.history, delivery.accepted());
        let mut changes = Vec::from_iter(accepted.iter().filter_map(|it| {
            let write = history.write(&it.action_hash)?;
            Some((write, history.original_of(write)?)).filter(|it| it.0.author != it.1.author)
        }));
        // The links that go with an entry are no finding of their own.
        changes.sort_by_key(|it| (it.0.step, it.0.is(WriteKind::DeleteLink)));
        changes.dedup_by_key(|it| it.0.step);
        changes
            .iter()
            .filter_map(|it| change(player, it.0, it.1))
            .collect()
    }
}

fn change(player: &Player, write: &Write, original: &Write) -> Option<Violation> {
    let (app, subject) = (&player.app, original.content.subject.as_ref()?);
    let verb = if write.is(WriteKind::Update) {
        "update"
    } else {
        "delete"
    };
    let sentence = format!(
        "{}'s {} can {verb} the {} that {} wrote, and peers accept it, so nothing keeps one agent's data from another.",
        write.author,
        write.function,
        app.type_title(subject),
        original.author,
    );
    let violation = Violation::new(WORD, &write.function, sentence);
    let cure =
        format!("`validate` should compare the author of the {verb} with that of the original");
    Some((violation.about(app, subject).detail(cure)).caused_by(format!("{verb} {subject:?}")))
}
