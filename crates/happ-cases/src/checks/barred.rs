//! The entries that an agent was not allowed to write.
//!
//! A refused call leaves no entry to look at. But if the very next call is the same one with some
//! fields changed, and writes an entry that has those fields, then the first would have written that
//! entry with its own values in them. The pair also shows that nothing but those values was refused.

use sweet_stage::CallError;

use super::differences::{Change, changes};
use crate::play::{CallFailure, PastCall, Player, Write};
use crate::value::{Value, is_same};

/// An entry that its agent could not write.
pub(super) struct Barred {
    /// The place of the refused call among the past ones.
    pub call: usize,
    pub refusal: CallFailure,
    pub entry: Value,
    /// What was written in its place.
    pub control: Write,
}

impl Barred {
    /// That of the call before the last one, if the last shows it.
    pub fn by_the_last_call(player: &Player) -> Option<Self> {
        let [.., refused, accepted] = &player.past[..] else {
            return None;
        };
        let error = refused.result.as_ref().err()?;
        let is_a_refusal = matches!(error, CallError::Rejected { .. } | CallError::Guest { .. });
        (is_a_refusal && refused.step + 1 == accepted.step && refused.is_like(accepted))
            .then_some(())?;
        let mut own = (player.history.writes_of(accepted.step).iter())
            .filter(|it| it.author == accepted.agent);
        let (entry, control) = own.find_map(|it| {
            Some((
                counterpart(it.entry()?, &accepted.input, &refused.input)?,
                it,
            ))
        })?;
        Some(Self {
            call: player.past.len() - 2,
            refusal: CallFailure::of(error, &refused.input),
            entry,
            control: control.clone(),
        })
    }

    pub fn refused<'a>(&self, player: &'a Player) -> &'a PastCall {
        &player.past[self.call]
    }
}

/// What `entry`, which came of the input `accepted`, would be for the input `refused`. None unless
/// the inputs differ, and only in what the entry holds.
fn counterpart(entry: &Value, accepted: &Value, refused: &Value) -> Option<Value> {
    let (changes, mut entry) = (changes(accepted, refused), entry.clone());
    for change in &changes {
        let mut places = Vec::new();
        find(&mut entry, change, &mut places);
        let [place] = &mut places[..] else {
            return None;
        };
        **place = change.to.clone();
    }
    (!changes.is_empty()).then_some(entry)
}

/// The parts of `value` that have the accepted value. A field of the same name stands alone.
fn find<'a>(value: &'a mut Value, change: &Change<'_>, places: &mut Vec<&'a mut Value>) {
    if is_same(value, change.from) {
        return places.push(value);
    }
    if let Value::Map(fields) = value {
        let is_namesake = |it: &(Value, Value)| {
            it.0.as_str() == change.field.as_deref() && is_same(&it.1, change.from)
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
