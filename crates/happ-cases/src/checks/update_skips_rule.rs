//! `update_skips_rule`: an update stores an entry that a create refuses.

use super::barred::Barred;
use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::play::{FinishedCall, Player, Write, WriteKind};
use crate::value::{Value, cut, is_same, key_text, leaves, show};

const WORD: &str = "update_skips_rule";

#[derive(Default)]
pub(super) struct UpdateSkipsRule {
    barred: Vec<Barred>,
}

impl Check for UpdateSkipsRule {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::ThreeSteps)
    }

    fn on_call(
        &mut self,
        player: &Player,
        made: &FinishedCall,
        learnt: &mut Learnt,
    ) -> Option<Violation> {
        let barred = Barred::by_the_last_call(player).filter(|it| it.control.is(WriteKind::Create));
        learnt.barred = barred.as_ref().map(|it| it.entry.clone());
        self.barred.extend(barred);
        let is_given = |it: &Barred| {
            leaves(&it.entry)
                .iter()
                .filter(|it| it.is_str())
                .all(|it| leaves(&made.input).contains(it))
        };
        let has_barred_input = self
            .barred
            .iter()
            .any(|it| it.refused(player).function != made.call.function && is_given(it));
        learnt.chance(WORD, has_barred_input);
        let writes = player.history.writes_of(made.step).iter();
        let mut pairs = (writes.filter(|it| it.is(WriteKind::Update)))
            .flat_map(|update| self.barred.iter().map(move |it| (update, it)));
        let (update, barred) = pairs.find(|(update, it)| is_written(it, update, player, made))?;
        let (function, app, subject) = (
            &made.call.function,
            &player.app,
            barred.control.content.subject.as_ref()?,
        );
        let refuser = &barred.refused(player).function;
        let sentence = format!(
            "{function} stores an {} that {refuser} refuses, so an update gets around that rule.",
            app.type_title(subject),
        );
        let entry = cut(&show(update.entry()?, &player.history.names), 200);
        let violation = Violation::new(WORD, function, sentence)
            .about(app, subject)
            .detail(format!("the entry is {entry}"))
            .detail(format!("{refuser} says: {}", barred.refusal.reason))
            .caused_by(format!("{subject:?}"));
        Some(violation)
    }
}

fn is_written(barred: &Barred, update: &Write, player: &Player, made: &FinishedCall) -> bool {
    let is_own = |it: &Write| {
        it.author == barred.control.author && it.content.subject == barred.control.content.subject
    };
    let (Some(entry), Some(control), true) =
        (update.entry(), barred.control.entry(), is_own(update))
    else {
        return false;
    };
    // A rule against duplicates refuses the second create, and not the entry.
    let mut creates = (player.history.writes.iter()).filter(|it| it.is(WriteKind::Create));
    let shares_a_value = |it: &Value| match (it, &barred.entry) {
        (Value::Map(_), Value::Map(fields)) => fields.iter().all(|(key, value)| {
            let key = key_text(key);
            is_same(&control[&*key], value) || is_same(&it[&*key], value)
        }),
        _ => is_same(it, &barred.entry),
    };
    if creates.any(|it| is_own(it) && it.entry().is_some_and(shares_a_value)) {
        return false;
    }
    let (Some(fields), Some(original)) = (entry.as_map(), player.history.original_of(update))
    else {
        return is_same(entry, &barred.entry);
    };
    let given = leaves(&made.input);
    fields.iter().all(|(key, value)| {
        let key = &*key_text(key);
        // Such as the time of the edit, or the number of the revision.
        let is_set_by_the_zome = || {
            is_same(&barred.entry[key], &control[key])
                && original.entry().is_some_and(|it| !is_same(&it[key], value))
                && !leaves(value).iter().any(|it| given.contains(it))
        };
        is_same(value, &barred.entry[key]) || is_set_by_the_zome()
    })
}
