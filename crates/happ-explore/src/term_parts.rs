//! The parts of an input, by the fields that lead to them.

use happ_cases::term::{Term, TermKind};
use zome_probe::Shape;

/// A part of an input that is no struct.
pub(crate) struct Slot<'a> {
    pub(crate) path: Vec<String>,
    /// Without its `Option`.
    pub(crate) shape: &'a Shape,
    pub(crate) is_optional: bool,
}

impl Slot<'_> {
    /// That of its field, or nothing if it is the whole input.
    pub(crate) fn name(&self) -> &str {
        self.path.last().map_or("", |it| it)
    }
}

pub(crate) fn slots(shape: &Shape) -> Vec<Slot<'_>> {
    let (shape, is_optional) = match shape {
        Shape::Optional { of } => (&**of, true),
        _ => (shape, false),
    };
    let Shape::Struct { fields, .. } = shape else {
        return vec![Slot {
            path: Vec::new(),
            shape,
            is_optional,
        }];
    };
    let each = fields.iter().flat_map(|field| {
        slots(&field.shape).into_iter().map(|it| Slot {
            path: [vec![field.name.clone()], it.path].concat(),
            ..it
        })
    });
    each.collect()
}

/// With `part` at the end of `path`, if it has those fields.
pub(crate) fn with_part(term: &Term, path: &[String], part: &Term) -> Term {
    match (path.split_first(), &term.kind) {
        (None, _) => part.clone(),
        (Some((field, rest)), TermKind::Map(pairs)) => {
            Term::map(pairs.iter().map(|(key, value)| {
                let is_it = key.as_literal().and_then(|it| it.as_str()) == Some(field);
                (
                    key.clone(),
                    if is_it {
                        with_part(value, rest, part)
                    } else {
                        value.clone()
                    },
                )
            }))
        }
        (Some(_), _) => term.clone(),
    }
}

/// Each part with its place, as scores have it, the whole first.
pub(crate) fn places(term: &Term, place: String) -> Vec<(String, &Term)> {
    let inner: Vec<_> = match &term.kind {
        TermKind::List(items) => items
            .iter()
            .flat_map(|it| places(it, format!("{place}[]")))
            .collect(),
        TermKind::Map(pairs) => {
            let fields = pairs
                .iter()
                .filter_map(|(key, value)| Some((key.as_literal()?.as_str()?, value)));
            fields
                .flat_map(|(key, value)| places(value, format!("{place}.{key}")))
                .collect()
        }
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => Vec::new(),
    };
    [(place, term)].into_iter().chain(inner).collect()
}

#[cfg(test)]
mod tests {
    use happ_cases::term::flow;

    use super::*;

    #[test]
    fn a_part_is_replaced_only_where_its_fields_lead() {
        let field = |name: &str, value| Term::map([(Term::literal(name), value)]);
        let input = field("page", field("limit", Term::literal(1)));
        let with = |path: [&str; 2]| {
            flow(&with_part(
                &input,
                &path.map(str::to_owned),
                &Term::literal(9),
            ))
        };
        assert_eq!(with(["page", "limit"]), "{page: {limit: 9}}");
        assert_eq!(with(["page", "offset"]), "{page: {limit: 1}}");
        assert_eq!(
            Vec::from_iter(places(&input, String::new()).into_iter().map(|it| it.0)),
            ["", ".page", ".page.limit"]
        );
    }
}
