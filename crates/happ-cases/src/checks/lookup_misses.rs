//! `lookup_misses`: a read that finds one entry by a text of its own does not find another, or a
//! later version, by the text that it has in the same field.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::differences::{Change, changes, only_change};
use super::versions::is_well_formed;
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player, Write};
use crate::value::{Value, is_among, key_text, key_value, leaves, show, tells};

const WORD: &str = "lookup_misses";
/// A search may well ignore a shorter word, and split a longer text.
const LETTERS: std::ops::RangeInclusive<usize> = 4..=24;

pub(super) struct LookupMisses;

impl Check for LookupMisses {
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
        now.given.iter().any(Value::is_str).then_some(())?;
        let mut hits = player
            .past
            .iter()
            .filter(|it| it.is_a_read() && it.is_like(now) && it.step < now.step);
        let (hit, found, sought, field, text) = hits.find_map(|hit| {
            let change = only_change(&hit.input, &now.input)?;
            change.to.as_str().filter(|it| {
                LETTERS.contains(&it.chars().count()) && it.chars().all(char::is_alphanumeric)
            })?;
            let (found, field) =
                history.writes[..hit.writes_before]
                    .iter()
                    .rev()
                    .find_map(|it| {
                        Some((it, field_with(it, change.from)?)).filter(|it| shows(hit, it.0))
                    })?;
            // The read may have found something of another type that has the same text.
            let is_a_rival = |it: &Write| {
                it.content.subject != found.content.subject && field_with(it, change.from).is_some()
            };
            (!history.writes.iter().any(is_a_rival)).then_some(())?;
            let is_sought = |it: &&Write| {
                it.content.subject == found.content.subject
                    && field_with(it, change.to).as_ref() == Some(&field)
            };
            let sought = history.writes.iter().rfind(is_sought)?;
            is_comparable(player, found, sought, &field)
                .then_some((hit, found, sought, field, change.to))
        })?;
        learnt.chance(WORD, true);
        (!tells(now.result.as_ref().ok()?, &now.input)).then_some(())?;
        let (function, names) = (&now.function, &history.names);
        let sentence = format!(
            "{function} finds an {} by its `{field}`, and does not find the one that {} wrote by {}, so what users store cannot be found again.",
            player.app.type_title(found.content.subject.as_ref()?),
            sought.function,
            show(text, names),
        );
        let detail = format!(
            "it found what {} wrote when it was given {}",
            found.function,
            show(&hit.input, names)
        );
        Some(Violation::new(WORD, function, sentence).detail(detail))
    }
}

/// The one field of its entry that is this text, or a list with it.
fn field_with(write: &Write, text: &Value) -> Option<String> {
    let fields = write.entry()?.as_map().filter(|_| text.is_str())?.iter();
    let mut having = fields.filter(|it| leaves(&it.1).contains(text));
    having
        .next()
        .filter(|_| having.next().is_none())
        .map(|it| key_text(&it.0))
}

fn shows(read: &PastCall, write: &Write) -> bool {
    let (parts, author) = (write.parts(), key_value(&write.author));
    let is_of_it = |it: &Value| {
        write.has_hash(it)
            || is_among(it, std::slice::from_ref(&author))
            || (it.is_str() && parts.contains(it))
    };
    read.shown.iter().any(is_of_it) && read.result.as_ref().is_ok_and(|it| tells(it, &read.input))
}

/// Whether nothing but the field sets the two apart, and nothing has happened to `sought` since.
fn is_comparable(player: &Player, found: &Write, sought: &Write, field: &str) -> bool {
    let history = &player.history;
    let versions = history.versions_of(sought);
    let is_its_own_step = |it: &Write| versions.iter().any(|version| version.step == it.step);
    let concerns_it = |it: &Write| {
        let call = player.past.iter().find(|call| call.step == it.step);
        call.is_none_or(|call| {
            call.given
                .iter()
                .any(|part| versions.iter().any(|it| it.has_hash(part)))
        })
    };
    let is_untouched = history
        .writes
        .iter()
        .all(|it| it.step < versions[0].step || is_its_own_step(it) || !concerns_it(it));
    let is_newest = versions.last().is_some_and(|it| it.hash == sought.hash);
    // A time differs from one write to the next, and a new version may count itself.
    let is_free = |it: &Change<'_>| {
        it.field.as_deref() == Some(field)
            || it.to.as_i64().is_some_and(|to| {
                to > i32::MAX.into() || it.from.as_i64() == to.checked_sub(1) && versions.len() > 1
            })
    };
    let has_the_same_rest = found
        .entry()
        .zip(sought.entry())
        .is_some_and(|it| changes(it.0, it.1).iter().all(is_free));
    let is_a_version = versions.iter().any(|it| it.hash == found.hash);
    let is_alike = found.author == sought.author
        && has_the_same_rest
        && (is_a_version || found.function == sought.function);
    is_newest
        && is_untouched
        && is_alike
        && versions.iter().all(|it| !history.is_deleted(it))
        && is_well_formed(player, &versions)
}
