//! `honest_write_refused`: a peer refuses an honest agent's write or genesis, or can never validate it.

use sweet_stage::{Arrival, Delivery, PeerValidation};

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{Player, Write, gist};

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
        learnt: &mut Learnt,
    ) -> Vec<Violation> {
        learnt.chance(
            WORD,
            delivery.arrivals.iter().any(|it| player.is_honest(it)),
        );
        let is_waiting = |it: &Arrival| matches!(it.verdict, PeerValidation::Waiting { .. });
        let unaccepted = delivery.arrivals.iter().filter(|it| {
            player.is_honest(it)
                && it.verdict != PeerValidation::Accepted
                && (is_final || !is_waiting(it))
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
    if let Some(twin) = write.and_then(|it| public_twin(player, it, arrival)) {
        return holochains_own(player, arrival, function, twin);
    }
    let subject = write.map(|it| (it.content.kind, &it.content.subject));
    Violation::new(WORD, function, sentence)
        .detail(history.names.in_text(&player.describe(arrival)))
        .caused_by(format!("{subject:?} {cause}"))
}

/// A public entry with the bytes of the private one that has been refused as if it were published.
fn public_twin<'a>(player: &'a Player, write: &Write, arrival: &Arrival) -> Option<&'a Write> {
    let is_leak = matches!(&arrival.verdict, PeerValidation::Refused { reason, .. } if reason.starts_with("Private entry data"));
    let mut all = player
        .history
        .callback_writes
        .iter()
        .chain(&player.history.writes);
    let is_twin = |it: &&Write| !it.content.is_private && it.entry_hash() == write.entry_hash();
    all.find(is_twin)
        .filter(|_| is_leak && write.content.is_private)
}

/// Holochain's `get_chain_ops_for_wire` joins an action to its entry by the entry's hash alone.
fn holochains_own(player: &Player, arrival: &Arrival, function: &str, twin: &Write) -> Violation {
    let (peer, author) = (&arrival.agent, &arrival.author);
    let sentence = format!(
        "This is a fault of Holochain, and not of {function}. {author}'s private entry has the same bytes as a public one that {} wrote, so Holochain sends it out with its action, and {peer} refuses that and blocks {author}.",
        twin.function
    );
    let cure =
        "a hApp is safe from it if no private entry type has the same fields as a public one";
    let mut violation = Violation::new(WORD, function, sentence)
        .detail(player.history.names.in_text(&player.describe(arrival)))
        .detail(cure.to_owned())
        .caused_by("a private entry's twin".to_owned());
    violation.is_of_holochain = true;
    violation
}
