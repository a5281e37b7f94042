//! `update_skips_rule`: an update stores an entry that a create refuses.
//!
//! A refused call leaves no entry to look at. But if the very next call is the same one with some
//! fields changed, and creates an entry that has those fields, then the first would have created that
//! entry with its own values in them. The pair also shows that nothing but those values was refused.

use sweet_stage::{CallError, Delivery};

use super::check::{About, Check, Learnt, Needs, Topic};
use super::violation::Violation;
use crate::app::TypeId;
use crate::play::{FinishedCall, Player, Write, WriteKind};
use crate::value::{Value, cut, is_same, key_text, leaves, show};

#[derive(Default)]
pub(super) struct UpdateSkipsRule {
    /// The last call, if it was refused and nothing has happened since.
    refused: Option<Refused>,
    barred: Vec<Barred>,
}

struct Refused {
    agent: String,
    function: String,
    input: Value,
    reason: String,
}

/// An entry that its agent could not create.
struct Barred {
    call: Refused,
    subject: TypeId,
    entry: Value,
    /// The entry that was created in its place.
    control: Value,
}

/// A part in which two inputs differ.
struct Change<'a> {
    field: Option<String>,
    accepted: &'a Value,
    refused: &'a Value,
}

const WORD: &str = "update_skips_rule";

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
        learnt.barred = self.note(player, made);
        self.judge(player, made)
    }

    fn on_delivery(&mut self, _: &Player, _: &Delivery, _: bool) -> Vec<Violation> {
        self.refused = None;
        Vec::new()
    }
}

impl UpdateSkipsRule {
    /// Gives the entry of the call before `made`, if `made` shows that it was barred.
    fn note(&mut self, player: &Player, made: &FinishedCall) -> Option<Value> {
        let earlier = self.refused.take();
        if let Err(CallError::Rejected { .. } | CallError::Guest { .. }) = &made.result {
            self.refused = Some(Refused {
                agent: made.agent.clone(),
                function: made.call.function.clone(),
                input: made.input.clone(),
                reason: made.refusal()?.reason,
            });
            return None;
        }
        let call =
            earlier.filter(|it| it.agent == made.agent && it.function == made.call.function)?;
        let mut creates = (player.history.writes_of(made.step).iter())
            .filter(|it| it.is(WriteKind::Create) && it.author == made.agent);
        let (entry, create) = creates
            .find_map(|it| Some((counterpart(it.entry()?, &made.input, &call.input)?, it)))?;
        self.barred.push(Barred {
            call,
            subject: create.content.subject.clone()?,
            entry: entry.clone(),
            control: create.entry()?.clone(),
        });
        Some(entry)
    }

    fn judge(&self, player: &Player, made: &FinishedCall) -> Option<Violation> {
        let writes = player.history.writes_of(made.step).iter();
        let mut pairs = (writes.filter(|it| it.is(WriteKind::Update)))
            .flat_map(|update| self.barred.iter().map(move |it| (update, it)));
        let (update, barred) = pairs.find(|(update, it)| it.is_written_by(update, player, made))?;
        let (function, app) = (&made.call.function, &player.app);
        let sentence = format!(
            "{function} stores an {} that {} refuses, so an update gets around that rule.",
            app.type_title(&barred.subject),
            barred.call.function
        );
        let entry = cut(&show(update.entry()?, &player.history.names), 200);
        let violation = Violation::new(WORD, function, sentence)
            .about(app, &barred.subject)
            .detail(format!("the entry is {entry}"))
            .detail(format!(
                "{} says: {}",
                barred.call.function, barred.call.reason
            ))
            .caused_by(format!("{:?}", barred.subject));
        Some(violation)
    }
}

impl Barred {
    fn is_written_by(&self, update: &Write, player: &Player, made: &FinishedCall) -> bool {
        let is_own = |it: &Write| {
            it.author == self.call.agent && it.content.subject.as_ref() == Some(&self.subject)
        };
        let (Some(entry), true) = (update.entry(), is_own(update)) else {
            return false;
        };
        // A rule against duplicates refuses the second create, and not the entry.
        let mut creates = (player.history.writes.iter()).filter(|it| it.is(WriteKind::Create));
        let shares_a_value = |it: &Value| match (it, &self.entry) {
            (Value::Map(_), Value::Map(fields)) => fields.iter().all(|(key, value)| {
                let key = key_text(key);
                is_same(&self.control[&*key], value) || is_same(&it[&*key], value)
            }),
            _ => is_same(it, &self.entry),
        };
        if creates.any(|it| is_own(it) && it.entry().is_some_and(shares_a_value)) {
            return false;
        }
        let (Some(fields), Some(original)) = (entry.as_map(), player.history.original_of(update))
        else {
            return is_same(entry, &self.entry);
        };
        let given = leaves(&made.input);
        fields.iter().all(|(key, value)| {
            let key = &*key_text(key);
            // Such as the time of the edit, or the number of the revision.
            let is_set_by_the_zome = || {
                is_same(&self.entry[key], &self.control[key])
                    && original.entry().is_some_and(|it| !is_same(&it[key], value))
                    && !leaves(value).iter().any(|it| given.contains(it))
            };
            is_same(value, &self.entry[key]) || is_set_by_the_zome()
        })
    }
}

/// What `entry`, which came of the input `accepted`, would be for the input `refused`. None unless
/// the inputs differ, and only in what the entry holds.
fn counterpart(entry: &Value, accepted: &Value, refused: &Value) -> Option<Value> {
    let (mut changes, mut entry) = (Vec::new(), entry.clone());
    differences(None, accepted, refused, &mut changes);
    for change in &changes {
        let mut places = Vec::new();
        find(&mut entry, change, &mut places);
        let [place] = &mut places[..] else {
            return None;
        };
        **place = change.refused.clone();
    }
    (!changes.is_empty()).then_some(entry)
}

fn differences<'a>(
    field: Option<String>,
    accepted: &'a Value,
    refused: &'a Value,
    changes: &mut Vec<Change<'a>>,
) {
    let keys = |it: &Value| {
        Some(Vec::from_iter(
            it.as_map()?.iter().map(|it| key_text(&it.0)),
        ))
    };
    match keys(accepted).filter(|it| keys(refused).as_ref() == Some(it)) {
        _ if is_same(accepted, refused) => {}
        Some(keys) => {
            for key in keys {
                let (accepted, refused) = (&accepted[&*key], &refused[&*key]);
                differences(Some(key), accepted, refused, changes);
            }
        }
        None => changes.push(Change {
            field,
            accepted,
            refused,
        }),
    }
}

/// The parts of `value` that have the accepted value. A field of the same name stands alone.
fn find<'a>(value: &'a mut Value, change: &Change<'_>, places: &mut Vec<&'a mut Value>) {
    if is_same(value, change.accepted) {
        return places.push(value);
    }
    if let Value::Map(fields) = value {
        let is_namesake = |it: &(Value, Value)| {
            it.0.as_str() == change.field.as_deref() && is_same(&it.1, change.accepted)
        };
        let has_namesake = fields.iter().any(is_namesake);
        for field in fields
            .iter_mut()
            .filter(|it| !has_namesake || is_namesake(it))
        {
            find(&mut field.1, change, places);
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::value;

    #[rstest]
    #[case::a_field("{a: x, b: y}", "{a: '', b: y}", Some("{a: '', b: y, c: y, at: 5}"))]
    #[case::under_another_name("{new: {z: x}}", "{new: {z: q}}", Some("{a: q, b: y, c: y, at: 5}"))]
    #[case::the_whole_input("x", "q", Some("{a: q, b: y, c: y, at: 5}"))]
    #[case::a_namesake_among_equals("{c: y}", "{c: q}", Some("{a: x, b: y, c: q, at: 5}"))]
    #[case::one_of_two_equals("{z: y}", "{z: q}", None)]
    #[case::what_the_entry_lacks("{a: x, folder: f}", "{a: q, folder: g}", None)]
    #[case::the_same_input("{a: x}", "{a: x}", None)]
    fn a_refused_entry_is_known_only_where_the_inputs_tell(
        #[case] accepted: &str,
        #[case] refused: &str,
        #[case] entry: Option<&str>,
    ) {
        let created = value("{a: x, b: y, c: y, at: 5}");
        let found = counterpart(&created, &value(accepted), &value(refused));
        assert_eq!(found, entry.map(value));
    }
}
