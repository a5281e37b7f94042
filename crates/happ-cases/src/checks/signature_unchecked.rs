//! `signature_unchecked`: peers accept an entry whose signature has been spoilt.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write};
use crate::value::{Value, bytes_of, is_same, replaced};

const WORD: &str = "signature_unchecked";
const SIGNATURE_BYTES: usize = 64;

pub(super) struct SignatureUnchecked;

impl Check for SignatureUnchecked {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::Forgery)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        for write in player.history.writes_of(made.step) {
            learnt
                .forgeries
                .extend(spoilt(player, write).map(|it| (WORD, write.clone(), it)));
        }
        None
    }

    fn on_forgery(&mut self, player: &Player, forged: &Write) -> Option<Violation> {
        let entry = forged.entry()?;
        let unsigned = |it: &Value| replaced(it, &|it| signature_in(it).map(|_| Value::Nil));
        let is_its_model = |it: &&Write| {
            it.content.subject == forged.content.subject
                && spoilt(player, it).is_some()
                && it.entry().is_some_and(|own| {
                    !is_same(own, entry) && is_same(&unsigned(own), &unsigned(entry))
                })
        };
        let model = player.history.writes.iter().find(is_its_model)?;
        // Another signature that is true is no forgery.
        spoilt(player, forged).is_none().then_some(())?;
        let sentence = format!(
            "Peers accept an {} with a false signature, so a changed client can claim that anyone has signed anything.",
            player.app.type_title(forged.content.subject.as_ref()?)
        );
        let detail = format!(
            "{} wrote the same entry with a true one; `validate` should call `verify_signature`",
            model.function
        );
        Some(Violation::of_forgery(WORD, &player.app, forged, sentence)?.detail(detail))
    }
}

fn signature_in(value: &Value) -> Option<Vec<u8>> {
    bytes_of(value).filter(|it| it.len() == SIGNATURE_BYTES && !value.is_str())
}

/// Its public entry with other bytes for each signature that a zome has made or found true, if it has any.
fn spoilt(player: &Player, write: &Write) -> Option<Value> {
    let known = || player.past.iter().flat_map(|it| &it.observed.signatures);
    known().next()?;
    let entry = write.entry().filter(|_| !write.content.is_private)?;
    let spoil = |part: &Value| {
        signature_in(part).filter(|it| known().any(|known| known == it))?;
        Some(match part.is_array() {
            true => Value::from_iter([b'x'; SIGNATURE_BYTES]),
            false => vec![b'x'; SIGNATURE_BYTES].into(),
        })
    };
    Some(replaced(entry, &spoil)).filter(|it| it != entry)
}
