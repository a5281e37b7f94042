//! Picks the known fields out of an object.

use dance_source::{Diagnostic, quoted, suggest};

use super::json::{Member, Node, Value};
use super::problem::{Problems, Span};

const STEM_BYTES: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Field<'n, 'a> {
    Present(&'n Node<'a>),
    /// Not there, or `null`.
    Absent,
    /// Not there, but a near miss is, which has been reported.
    Misspelt,
}

/// A field that nothing reads.
pub(super) struct Stray {
    pub name: String,
    pub span: Span,
    /// The fields that are read there.
    pub known: &'static [&'static str],
    pub meant: Option<&'static str>,
}

/// The fields called `names`. Any other goes to `strays`, unless it looks like a slip for one of
/// them: that is an error, as the load would lack what it holds.
pub(super) fn known_fields<'n, 'a, const N: usize>(
    members: &'n [Member<'a>],
    names: &'static [&'static str; N],
    strays: &mut Vec<Stray>,
    problems: &mut Problems,
) -> [Field<'n, 'a>; N] {
    let index_of = |name: &str| names.iter().position(|known| *known == name);
    let mut fields = [Field::Absent; N];
    let mut unknown = Vec::new();
    for member in members {
        match (index_of(&member.name), &member.node.value) {
            (_, Value::Null) => {}
            (Some(index), _) => fields[index] = Field::Present(&member.node),
            (None, _) => unknown.push(member),
        }
    }
    for member in unknown {
        let holds_more = matches!(member.node.value, Value::List(_) | Value::Object(_));
        let near_miss = suggest(&member.name, *names).and_then(index_of);
        let abbreviated = || {
            let stem = member.name.get(..STEM_BYTES).filter(|_| holds_more)?;
            let index = names
                .iter()
                .position(|name| name.len() > member.name.len() && name.starts_with(stem))?;
            matches!(fields[index], Field::Absent).then_some(index)
        };
        let meant = near_miss.or_else(abbreviated);
        // Such as `_type` beside `type`: another program's note.
        let is_note = |index: usize| fields[index].optional().is_some() && !holds_more;
        let Some(index) = meant.filter(|it| !is_note(*it)) else {
            strays.push(Stray {
                name: member.name.to_string(),
                span: member.name_span.clone(),
                known: names,
                meant: meant.map(|it| names[it]),
            });
            continue;
        };
        if fields[index].optional().is_none() {
            fields[index] = Field::Misspelt;
        }
        let message = format!("unknown field {}", quoted(&member.name));
        let diagnostic = Diagnostic::error(message).with_suggestion(Some(names[index]));
        problems.push(&member.name_span, diagnostic);
    }
    fields
}

impl<'n, 'a> Field<'n, 'a> {
    pub fn optional(self) -> Option<&'n Node<'a>> {
        match self {
            Self::Present(node) => Some(node),
            _ => None,
        }
    }

    /// The field's value; if it is absent, `complaint` is reported at the start of `owner`.
    pub fn required(
        self,
        owner: &Node<'_>,
        complaint: &str,
        problems: &mut Problems,
    ) -> Option<&'n Node<'a>> {
        if matches!(self, Self::Absent) {
            problems.error(&owner.span, complaint);
        }
        self.optional()
    }
}

impl<'a> Node<'a> {
    /// The members, or a report that `what` must be an object.
    pub fn object(&self, what: &str, problems: &mut Problems) -> Option<&[Member<'a>]> {
        match &self.value {
            Value::Object(members) => Some(members),
            _ => self.mismatch(what, "an object", problems),
        }
    }

    /// The elements, or a report that `what` must be an array.
    pub fn list(&self, what: &str, problems: &mut Problems) -> Option<&[Node<'a>]> {
        match &self.value {
            Value::List(nodes) => Some(nodes),
            _ => self.mismatch(what, "an array", problems),
        }
    }

    /// The text, or a report that `what` must be a string that is not blank.
    pub fn text(&self, what: &str, problems: &mut Problems) -> Option<&str> {
        match &self.value {
            Value::String(text) if text.trim().is_empty() => {
                problems.error(&self.span, format!("{what} is blank"));
                None
            }
            Value::String(text) => Some(text),
            _ => self.mismatch(what, "a string", problems),
        }
    }

    fn mismatch<T>(&self, what: &str, wanted: &str, problems: &mut Problems) -> Option<T> {
        let found = self.value.kind();
        problems.error(&self.span, format!("{what} must be {wanted}, not {found}"));
        None
    }
}
