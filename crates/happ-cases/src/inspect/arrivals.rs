//! The checks on what peers make of a write: `honest_write_refused` and `changed_by_another`.

use sweet_stage::{Arrival, Delivery, PeerValidation};

use super::breach::Breach;
use crate::check_kind::CheckKind;
use crate::play::{Player, Write, WriteKind, gist};

const GENESIS_ACTIONS: u32 = 3;

/// `is_final` if everything has reached everyone, so that what still waits will always wait.
pub(super) fn judge(player: &Player, delivery: &Delivery, is_final: bool) -> Vec<Breach> {
    let is_waiting = |it: &Arrival| matches!(it.verdict, PeerValidation::Waiting { .. });
    let unaccepted = delivery.arrivals.iter().filter(|it| {
        let is_honest = !player.unvalidated.contains(&it.author);
        is_honest && it.verdict != PeerValidation::Accepted && (is_final || !is_waiting(it))
    });
    // Later ones may only follow from it.
    let first = unaccepted.min_by_key(|it| (it.action.timestamp(), it.action.action_seq()));
    let mut breaches = Vec::from_iter(first.map(|it| refusal(player, it)));
    let (story, accepted) = (&player.story, delivery.accepted());
    let mut changes = Vec::from_iter(accepted.iter().filter_map(|it| {
        let write = story.write(&it.action_hash)?;
        Some((write, story.original_of(write)?)).filter(|it| it.0.author != it.1.author)
    }));
    // The links that go with an entry are no finding of their own.
    changes.sort_by_key(|it| (it.0.step, it.0.is(WriteKind::DeleteLink)));
    changes.dedup_by_key(|it| it.0.step);
    breaches.extend(changes.iter().filter_map(|it| change(player, it.0, it.1)));
    breaches
}

pub(super) fn refusal(player: &Player, arrival: &Arrival) -> Breach {
    let (story, author) = (&player.story, &arrival.author);
    let write = story.write(&arrival.action_hash);
    let (time, mut inits) = (arrival.action.timestamp(), story.inits.iter());
    let function = match write {
        Some(write) => &write.function,
        None if arrival.action.action_seq() < GENESIS_ACTIONS => "genesis",
        None if inits.any(|(cell, (began, ended))| {
            cell.0 == *author && (began..=ended).contains(&&time)
        }) =>
        {
            "init"
        }
        None => "callback",
    };
    let trust = match function {
        "genesis" => format!("{author} never validates itself"),
        _ => format!("{author}'s own validation accepted"),
    };
    let (verb, harm, cause) = match &arrival.verdict {
        PeerValidation::Refused { reason, .. } => (
            "refuses",
            "an honest agent is taken for a cheat, and blocked",
            gist(reason),
        ),
        _ => (
            "can never validate",
            "nobody else will ever see it",
            String::new(),
        ),
    };
    let sentence = format!(
        "{} {verb} what {author}'s {function} wrote, which {trust}, so {harm}.",
        arrival.agent
    );
    let subject = write.map(|it| (it.content.kind, &it.content.subject));
    Breach::of(CheckKind::HonestWriteRefused, function, sentence)
        .detail(story.names.in_text(&player.describe(arrival)))
        .caused_by(format!("{subject:?} {cause}"))
}

fn change(player: &Player, write: &Write, original: &Write) -> Option<Breach> {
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
    let breach = Breach::of(CheckKind::ChangedByAnother, &write.function, sentence);
    let cure =
        format!("`validate` should compare the author of the {verb} with that of the original");
    Some((breach.about(app, subject).detail(cure)).caused_by(format!("{verb} {subject:?}")))
}
