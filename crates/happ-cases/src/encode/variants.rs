//! An enum's variant, in the form that its tagging asks for.

use zome_probe::{Shape, Tagging, Variant};

use super::{Encoder, Pairs};
use crate::term::{Term, TermError};
use crate::value::{Value, key_text};

impl<'a> Encoder<'a> {
    pub(super) fn variant(
        &mut self,
        term: &Term,
        pairs: &Pairs,
        tagging: &Tagging,
        variants: &'a [Variant],
    ) -> Result<Value, TermError> {
        let (tag, content) = match (tagging, pairs) {
            (Tagging::External, [(key, held)]) => {
                let variant = self.chosen(key, &self.name(key)?, variants)?;
                let held = self.part(key, held, variant.holds.as_ref().unwrap_or(&Shape::Unit))?;
                return Ok(Value::Map(vec![(variant.name.as_str().into(), held)]));
            }
            (Tagging::External, _) => {
                return Err(term.mistake(format!("{} takes one variant", self.subject())));
            }
            (Tagging::Internal { tag }, _) => (tag, None),
            (Tagging::Adjacent { tag, content }, _) => {
                (tag, Some(content.as_deref().unwrap_or_default()))
            }
        };
        let is_tag = |it: &(Term, Term)| self.name(&it.0).is_ok_and(|name| name == *tag);
        let (tags, rest): (Vec<_>, Vec<_>) = pairs.iter().cloned().partition(is_tag);
        let lacking = || {
            term.mistake(format!(
                "{} needs the field `{tag}`, with its variant",
                self.subject()
            ))
        };
        let (_, chosen) = tags.first().ok_or_else(lacking)?;
        let Some(name) = chosen.value(self.names)? else {
            return Ok(Value::Nil);
        };
        let variant = self.chosen(chosen, &key_text(&name), variants)?;
        let fields = match (content, &variant.holds, &rest[..]) {
            (None, Some(Shape::Struct { fields, open, .. }), _) => {
                self.fields(term, &rest, fields, *open)?
            }
            (Some(content), Some(holds), [(key, held)]) if self.name(key)? == content => {
                vec![(content.into(), self.part(key, held, holds)?)]
            }
            (Some(content), Some(holds), _)
                if !rest.is_empty() || !matches!(holds, Shape::Optional { .. }) =>
            {
                return Err(term.mistake(format!(
                    "{} takes the fields `{tag}` and `{content}`",
                    self.subject()
                )));
            }
            _ => self.fields(term, &rest, &[], false)?,
        };
        Ok(Value::Map(
            [vec![(tag.as_str().into(), name)], fields].concat(),
        ))
    }

    /// A variant that holds nothing is written as its name, however the enum is tagged.
    pub(super) fn bare_variant(
        &mut self,
        term: &Term,
        name: &str,
        tagging: &Tagging,
        variants: &'a [Variant],
    ) -> Result<Value, TermError> {
        match (&self.chosen(term, name, variants)?.holds, tagging) {
            (Some(holds), _) => Err(term.mistake(format!(
                "the variant `{name}` of {} holds {holds}",
                self.subject()
            ))),
            (None, Tagging::External) => Ok(name.into()),
            (None, Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }) => {
                Ok(Value::Map(vec![(tag.as_str().into(), name.into())]))
            }
        }
    }

    fn chosen(
        &self,
        term: &Term,
        name: &str,
        variants: &'a [Variant],
    ) -> Result<&'a Variant, TermError> {
        let found = variants.iter().find(|it| it.name == name);
        found.ok_or_else(|| {
            self.stranger(term, "variant", name, variants.iter().map(|it| &*it.name))
        })
    }
}
