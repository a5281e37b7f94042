//! `honest_write_refused`: a peer refuses an honest agent's write or genesis, or can never validate it.

use sweet_stage::{Arrival, Delivery, PeerValidation};

use super::check::{About, Check, Needs, Topic};
use super::violation::Violation;
use crate::play::{Player, gist};

const GENESIS_ACTIONS: u32 = 3;
/// The check's name.
pub const WORD: &str = "honest_write_refused";

pub(super) struct HonestWriteRefused;

impl Check for HonestWriteRefused {
    fn about(&self) -> About {
        About::new(WORD, Topic::GraveFault, Needs::Delivery)
    }

    fn on_delivery(
        &mut self,
        player: &Player,
        delivery: &Delivery,
        is_final: bool,
    ) -> Vec<Violation> {
        let is_waiting = |it: &Arrival| matches!(it.verdict, PeerValidation::Waiting { .. });
        let unaccepted = delivery.arrivals.iter().filter(|it| {
            let is_honest = !player.unvalidated.contains(&it.author);
            is_honest && it.verdict != PeerValidation::Accepted && (is_final || !is_waiting(it))
        });
        // Later ones may only follow from it.
        let first = unaccepted.min_by_key(|it| (it.action.timestamp(), it.action.action_seq()));
        Vec::from_iter(first.map(|it| violation(player, it)))
    }
}

/// For a write that a peer has not accepted.
pub(crate) fn violation(player: &Player, arrival: &Arrival) -> Violation {
    let (history, author) = (&player.history, &arrival.author);
    let write = history.write(&arrival.action_hash);
    let (time, mut inits) = (arrival.action.timestamp(), history.inits.iter());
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
    Violation::new(WORD, function, sentence)
        .detail(history.names.in_text(&player.describe(arrival)))
        .caused_by(format!("{subject:?} {cause}"))
}
