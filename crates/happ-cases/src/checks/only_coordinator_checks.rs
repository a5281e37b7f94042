//! `only_coordinator_checks`: a function refuses a write, and peers accept it when it is forged.
//!
//! `validate` cannot read links or the clock. So a refusal that may rest on those is left alone.

use sweet_stage::CallError;

use super::barred::Barred;
use super::check::{About, Check, Learnt, Needs, Topic};
use super::differences::changes;
use super::violation::Violation;
use crate::play::{CallFailure, FinishedCall, PastCall, Player, Write, WriteKind};
use crate::value::{cut, hash_in, is_among, is_same, leaves, show};
use zome_probe::HashKind;

/// The check's name.
pub const WORD: &str = "only_coordinator_checks";

#[derive(Default)]
pub(super) struct OnlyCoordinatorChecks {
    barred: Vec<Barred>,
}

impl Check for OnlyCoordinatorChecks {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::Forgery)
    }

    fn on_call(
        &mut self,
        player: &Player,
        _: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let barred = Barred::by_the_last_call(player).filter(|it| is_for_validation(player, it))?;
        learnt
            .forgeries
            .push((WORD, barred.control.clone(), barred.entry.clone()));
        self.barred.push(barred);
        None
    }

    fn on_forgery(&mut self, player: &Player, forged: &Write) -> Option<Violation> {
        let is_it = |it: &&Barred| {
            is_alike(&it.control, forged)
                && it.control.author == forged.author
                && forged
                    .entry()
                    .is_some_and(|entry| is_same(entry, &it.entry))
        };
        let (refused, what) = match self.barred.iter().find(is_it) {
            Some(barred) => (
                barred.refused(player),
                format!(
                    "the entry is {}",
                    cut(&show(&barred.entry, &player.history.names), 200)
                ),
            ),
            None => {
                let (refused, accepted) = refused_for_its_caller(player, forged)?;
                (
                    refused,
                    format!(
                        "{} may make the same call, and {} has forged all that it writes",
                        accepted.by, forged.author
                    ),
                )
            }
        };
        let (function, subject) = (&refused.function, forged.content.subject.as_ref()?);
        let sentence = format!(
            "{function} refuses to write this {} for {}, and peers accept it when it is forged, so a changed client gets around that rule.",
            player.app.type_title(subject),
            forged.author,
        );
        let reason = CallFailure::of(refused.result.as_ref().err()?, &refused.input).reason;
        let violation = Violation::new(WORD, function, sentence)
            .about(&player.app, subject)
            .detail(format!("{function} says: {reason}"))
            .detail(what)
            .detail("`validate` should have the same rule".to_owned())
            .caused_by(format!("{subject:?}"));
        Some(violation)
    }
}

fn is_alike(a: &Write, b: &Write) -> bool {
    (a.content.kind, &a.content.subject) == (b.content.kind, &b.content.subject)
}

/// Whether the function itself refused the entry, for what peers could see in it.
fn is_for_validation(player: &Player, barred: &Barred) -> bool {
    let (refused, control) = (barred.refused(player), &barred.control);
    let changed = control
        .entry()
        .map(|it| changes(it, &barred.entry))
        .unwrap_or_default();
    let parts = Vec::from_iter(changed.iter().flat_map(|it| leaves(it.to)));
    let has_a_number = parts
        .iter()
        .any(|it| it.is_number() || it.as_str().is_some_and(|it| it.contains(char::is_numeric)));
    // What a hash leads to may have been deleted, or may not have arrived.
    let has_a_hash = parts
        .iter()
        .any(|it| hash_in(it).is_some_and(|it| it.0 != HashKind::AgentPubKey));
    let rests_on_time = refused.observed.reads_time && has_a_number;
    !(barred.refusal.is_by_validation
        || control.content.is_private
        || has_a_hash
        || refused.observed.reads_state
        || rests_on_time)
}

/// A call that was refused to the forger and then granted to another, if `forged` is the last of
/// the copies of what that wrote.
fn refused_for_its_caller<'a>(
    player: &'a Player,
    forged: &Write,
) -> Option<(&'a PastCall, &'a PastCall)> {
    let [.., refused, accepted] = &player.past[..] else {
        return None;
    };
    let is_a_pair = refused.by == forged.author
        && accepted.by != refused.by
        && refused.function == accepted.function
        && is_same(&refused.input, &accepted.input);
    let is_own_rule = matches!(refused.result, Err(CallError::Guest { .. }))
        && !refused.observed.reads_state
        && refused.is_current;
    let history = &player.history;
    let wanted = Vec::from_iter(
        history
            .writes_of(accepted.step)
            .iter()
            .filter(|it| !history.is_of_a_path(it)),
    );
    let copies = Vec::from_iter(
        history
            .writes
            .iter()
            .filter(|it| it.is_forged && it.step > accepted.step),
    );
    // A change to another's data is for `changed_by_another` to tell.
    let is_new = |it: &Write| {
        (it.is(WriteKind::Create) || it.is(WriteKind::CreateLink)) && !it.content.is_private
    };
    let is_copy = |(copy, write): (&&Write, &&Write)| {
        is_alike(copy, write) && is_new(write) && has_its_references(copy, write, accepted)
    };
    let are_copied = copies.len() == wanted.len() && copies.iter().zip(&wanted).all(is_copy);
    (is_a_pair && is_own_rule && are_copied && !history.cheats.contains_key(&forged.author))
        .then_some((refused, accepted))
}

/// Whether the copy still refers to all of the call's input that the write does.
fn has_its_references(copy: &Write, write: &Write, call: &PastCall) -> bool {
    let kept = copy.parts();
    write
        .parts()
        .iter()
        .all(|it| !is_among(it, &call.given) || is_among(it, &kept))
}
