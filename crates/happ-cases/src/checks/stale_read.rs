//! `stale_read`: a read that has given an entry's newest version gives an older one.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::naming::{has_any_word, is_named_as_a_history};
use super::versions::is_well_formed;
use super::violation::Violation;
use crate::play::{FinishedCall, PastCall, Player, Write, WriteKind};
use crate::value::{Value, is_among, is_same, replaced};

const WORD: &str = "stale_read";

pub(super) struct StaleRead;

impl Check for StaleRead {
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
        let is_of_the_past = is_named_as_a_history(&now.function, "")
            || has_any_word(&now.function, &["original", "previous", "first"]);
        let is_for_the_newest = has_any_word(&now.function, &["latest", "newest", "current"]);
        (is_for_the_newest || !is_of_the_past).then_some(())?;
        let mut updates =
            Vec::from_iter(history.writes.iter().filter(|it| it.is(WriteKind::Update)));
        updates.retain(|it| {
            history
                .versions_of(it)
                .last()
                .is_some_and(|last| last.hash == it.hash)
        });
        updates.into_iter().find_map(|newest| {
            let entry = Versions { player, all: history.versions_of(newest) };
            let proof = player.past.iter().find(|it| it.step < now.step && entry.is_followed_by(it) && entry.is_asked_alike(it, now))?;
            learnt.chance(WORD, entry.all.iter().all(|it| !history.is_deleted(it)) && is_well_formed(player, &entry.all))?;
            let count = entry.all.len();
            entry.shown_by(now, count - 1, count).is_empty().then_some(())?;
            let is_news = |it: &Value| !proof.shown.contains(it) || entry.shown_by(proof, entry.count_at(proof) - 1, entry.count_at(proof)).contains(it);
            let older = (0..count - 1).rfind(|it| entry.shown_by(now, *it, count).iter().any(is_news))?;
            let function = &now.function;
            let sentence = format!(
                "{function} has given the newest version of an {}, and here gives version {} of {count}, so users see what has been changed.",
                player.app.type_title(newest.content.subject.as_ref()?), older + 1,
            );
            let asked = match is_same(&proof.input, &now.input) {
                true => "it was given the same input before the last update".to_owned(),
                false => format!("it is given a later version's hash, which {} takes for the same entry", entry.resolver()?),
            };
            Some(Violation::new(WORD, function, sentence).detail(asked))
        })
    }
}

/// An entry's create, and then each of its updates.
struct Versions<'a> {
    player: &'a Player,
    all: Vec<&'a Write>,
}

impl Versions<'_> {
    /// How many there were when the read was made.
    fn count_at(&self, read: &PastCall) -> usize {
        self.all.iter().filter(|it| it.step < read.step).count()
    }

    /// The parts of the result that can have come only from this one of the first `count`, or from
    /// an older one if it is not the last.
    fn shown_by(&self, read: &PastCall, version: usize, count: usize) -> Vec<Value> {
        let marks = |it: &Write| {
            let texts = it.parts().into_iter().filter(Value::is_str);
            Vec::from_iter(
                texts
                    .chain(it.entry_hash())
                    .chain([it.hash.get_raw_39().into()]),
            )
        };
        let rivals = match version + 1 == count {
            true => &self.all[version.saturating_sub(1)..version],
            false => &self.all[count - 1..count],
        };
        let is_outside = |it: &&Write| self.all.iter().all(|own| own.step != it.step);
        let outside = Vec::from_iter(self.player.history.writes.iter().filter(is_outside));
        // Another write may have been made about this very version, as a bookmark is.
        if version > 0
            && outside
                .iter()
                .flat_map(|it| it.parts())
                .any(|it| self.all[version].has_hash(&it))
            && version + 1 < count
        {
            return Vec::new();
        }
        let others = Vec::from_iter(rivals.iter().chain(&outside).flat_map(|it| marks(it)));
        let mut own = marks(self.all[version]);
        own.retain(|it| {
            read.shown.contains(it)
                && !others.contains(it)
                && (version + 1 == count || !is_among(it, &read.given))
        });
        own
    }

    /// Whether the read gave the version that was the newest then, without being asked for that one.
    fn is_followed_by(&self, read: &PastCall) -> bool {
        let count = self.count_at(read);
        let is_asked_for = |newest: &Write| {
            let parts = newest.parts();
            read.given
                .iter()
                .any(|it| newest.has_hash(it) || (it.is_str() && parts.contains(it)))
        };
        let is_referred_to = |newest: &Write| {
            let mut outside = self
                .player
                .history
                .writes
                .iter()
                .filter(|it| self.all.iter().all(|own| own.step != it.step));
            outside.any(|it| it.parts().iter().any(|part| newest.has_hash(part)))
        };
        count > 1
            && read.is_a_read()
            && !is_asked_for(self.all[count - 1])
            && !is_referred_to(self.all[count - 1])
            && !self.shown_by(read, count - 1, count).is_empty()
    }

    /// The same input, or that with another version's hash if the hApp takes any for the entry.
    fn is_asked_alike(&self, a: &PastCall, b: &PastCall) -> bool {
        let is_a_version = |it: &Value| self.all.iter().any(|own| own.has_hash(it));
        let [of_a, of_b] =
            [a, b].map(|it| replaced(&it.input, &|it| is_a_version(it).then_some(Value::Nil)));
        a.is_like(b)
            && (is_same(&a.input, &b.input) || (is_same(&of_a, &of_b) && self.resolver().is_some()))
    }

    /// A function that was given only a later version, and wrote something about the create.
    fn resolver(&self) -> Option<&str> {
        let (root, history) = (self.all[0], &self.player.history);
        let is_later =
            |it: &Value| !root.has_hash(it) && self.all.iter().any(|own| own.has_hash(it));
        let resolves = |call: &&PastCall| {
            let mut written = history
                .writes_of(call.step)
                .iter()
                .filter(|it| it.link().is_some())
                .flat_map(Write::parts);
            call.given.iter().any(is_later)
                && !call.given.iter().any(|it| root.has_hash(it))
                && written.any(|it| root.has_hash(&it))
        };
        self.player
            .past
            .iter()
            .find(resolves)
            .map(|it| &*it.function)
    }
}
