//! Where a value differs from a pattern, by path.

use dance_report::{Difference, Failure};
use dance_source::suggest;

use super::fit::{Fit, first_unmatched, fit, length_of};
use super::long_values::first_difference;
use super::tree::Pattern;
use crate::value::{LETTERS_SHOWN, Names, Value, cut, is_same_key, key_text, members, show};

const DIFFERENCES_SHOWN: usize = 20;

/// The failure, unless `found` matches. `what` is the first part of every path.
pub(crate) fn mismatch(
    what: &str,
    pattern: &Pattern,
    found: &Value,
    names: &Names,
) -> Option<Failure> {
    let failure = Failure::default();
    let mut explainer = Explainer { names, failure };
    explainer.compare(what, pattern, found);
    Some(explainer.failure).filter(|it| !it.differences.is_empty())
}

struct Explainer<'a> {
    names: &'a Names,
    failure: Failure,
}

impl Explainer<'_> {
    fn compare(&mut self, path: &str, pattern: &Pattern, found: &Value) {
        if self.failure.differences.len() >= DIFFERENCES_SHOWN || fit(pattern, found) == Fit::Yes {
            return;
        }
        let before = self.failure.differences.len();
        let items = found.as_array().map_or(&[][..], |it| it);
        match pattern {
            Pattern::All(all) => all.iter().for_each(|it| self.compare(path, it, found)),
            Pattern::Map { fields, is_exact } => self.fields(path, fields, *is_exact, found),
            Pattern::List(wanted) if wanted.len() == items.len() => {
                for (place, (pattern, item)) in wanted.iter().zip(items).enumerate() {
                    self.compare(&format!("{path}.{place}"), pattern, item);
                }
            }
            Pattern::List(wanted) if found.is_array() && self.is_long(pattern, found) => {
                self.differ(path, format!("a list of {}", wanted.len()), format!("a list of {}", items.len()));
                let fits = |(pattern, item): (&Pattern, &Value)| fit(pattern, item) == Fit::Yes;
                let place = wanted.iter().zip(items).take_while(|it| fits(*it)).count();
                let (path, nothing) = (format!("{path}.{place}"), || "no such item".to_owned());
                match (wanted.get(place), items.get(place)) {
                    (Some(pattern), Some(item)) => self.compare(&path, pattern, item),
                    (pattern, item) => self.differ(
                        &path,
                        pattern.map_or_else(nothing, |it| it.show(self.names)),
                        item.map_or_else(nothing, |it| show(it, self.names)),
                    ),
                }
            }
            Pattern::Equals(value) => match first_difference(value, found) {
                Some((place, [expected, found])) => self.differ(&format!("{path}, {place}"), expected, found),
                None => self.parts(path, value, found),
            },
            Pattern::AnyOrder(wanted) | Pattern::Contains(wanted) if wanted.len() > 1 && !items.is_empty() => {
                let lacking = first_unmatched(wanted, items).map(|it| it.show(self.names));
                self.hint(lacking.map(|it| format!("no item of {path} is left to match {it}")));
            }
            Pattern::Not(inner) if fit(inner, found) == Fit::Unlike => self.hint(Some(
                "`$not` fails too if the value lacks a field that its pattern names, or is of another kind".into(),
            )),
            Pattern::List(_)
            | Pattern::AnyOrder(_)
            | Pattern::Contains(_)
            | Pattern::Not(_)
            | Pattern::Length(_)
            | Pattern::AtLeast(_)
            | Pattern::AtMost(_)
            | Pattern::Write(_) => {}
        }
        if self.failure.differences.len() == before {
            let shown = show(found, self.names);
            let length = length_of(found).filter(|_| matches!(pattern, Pattern::Length(_)));
            let found = length.map_or(shown.clone(), |it| format!("a length of {it}: {shown}"));
            self.differ(path, pattern.show(self.names), found);
        }
    }

    /// Whether either would be cut short.
    fn is_long(&self, pattern: &Pattern, found: &Value) -> bool {
        let texts = [pattern.show(self.names), show(found, self.names)];
        texts.iter().any(|it| it.chars().count() > LETTERS_SHOWN)
    }

    /// An earlier result is compared part by part too.
    fn parts(&mut self, path: &str, wanted: &Value, found: &Value) {
        let equals = |it: &Value| Pattern::Equals(it.clone());
        if let (Value::Array(items), true) = (wanted, found.is_array()) {
            self.compare(
                path,
                &Pattern::List(items.iter().map(equals).collect()),
                found,
            );
        } else if let Some(fields) = members(wanted) {
            let fields = Vec::from_iter(fields.iter().map(|(key, it)| (key.clone(), equals(it))));
            self.fields(path, &fields, true, found);
        }
    }

    fn fields(&mut self, path: &str, fields: &[(Value, Pattern)], is_exact: bool, found: &Value) {
        let (Some(own), names) = (members(found), self.names) else {
            return;
        };
        let name = |key: &Value| names.in_text(&key_text(key));
        for (key, pattern) in fields {
            let inner = format!("{path}.{}", name(key));
            if let Some((_, value)) = own.iter().find(|it| is_same_key(key, &it.0)) {
                self.compare(&inner, pattern, value);
                continue;
            }
            self.differ(&inner, pattern.show(names), "no such field".to_owned());
            let keys = Vec::from_iter(own.iter().map(|it| name(&it.0)));
            let is_in_entry = members(&own.get(3).map_or(Value::Nil, |it| it.1.clone()))
                .is_some_and(|it| keys[3] == "entry" && it.iter().any(|it| it.0 == *key));
            self.hint(Some(
                match suggest(&name(key), keys.iter().map(String::as_str)) {
                    _ if is_in_entry => format!(
                        "a Record has that field in its entry: `{{entry: {{{}: ..}}}}`",
                        name(key)
                    ),
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("{path} has the fields {}", cut(&keys.join(", "), 200)),
                },
            ));
        }
        let is_other = |it: &&(Value, Value)| {
            is_exact && !fields.iter().any(|named| is_same_key(&named.0, &it.0))
        };
        for (key, value) in own.iter().filter(is_other).take(DIFFERENCES_SHOWN) {
            self.differ(
                &format!("{path}.{}", name(key)),
                "no such field".to_owned(),
                show(value, names),
            );
        }
    }

    fn differ(&mut self, path: &str, expected: String, found: String) {
        (self.failure.differences).push(Difference::new(path, expected, found));
    }

    fn hint(&mut self, hint: Option<String>) {
        let hint = hint.filter(|it| !self.failure.hints.contains(it));
        self.failure.hints.extend(hint);
    }
}
