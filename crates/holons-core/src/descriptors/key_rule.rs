//! The key that a type's `InstanceKeyRule` gives a holon. No commit checks it, as none does in MAP.

use holons_model::HolonError;

use super::{Descriptors, HolonGraph, Template};

/// A key rule that we can apply.
enum KeyRule {
    /// The value of one property.
    Property(&'static str),
    /// That value, a dot, and the name of the holon's type.
    PropertyAndType(&'static str),
    /// A template, and the property for each of its places.
    Format(Template, Vec<String>),
}

impl<G: HolonGraph> Descriptors<'_, G> {
    /// The rule of the holon's type and the key that it makes, unless we cannot apply the rule or
    /// the holon lacks a value for it.
    pub fn derived_key(&self, holon: G::Holon) -> Result<Option<(G::Holon, String)>, HolonError> {
        let Some(descriptor) = self.described_by(holon)? else {
            return Ok(None);
        };
        let Some(rule) = self.nearest(descriptor, |it| self.single(it, "InstanceKeyRule"))? else {
            return Ok(None);
        };
        let text = |name: &str| Ok(self.graph.property(holon, name)?.map(|it| it.to_string()));
        let key = match self.key_rule(rule)? {
            None => None,
            Some(KeyRule::Property(name)) => text(name)?,
            Some(KeyRule::PropertyAndType(name)) => {
                let both = text(name)?.zip(self.type_name(descriptor)?);
                both.map(|(name, type_name)| format!("{name}.{type_name}"))
            }
            Some(KeyRule::Format(template, names)) => {
                let values: Result<Vec<_>, HolonError> = names.iter().map(|it| text(it)).collect();
                template.fill(&values?)
            }
        };
        Ok(key.map(|key| (rule, key)))
    }

    /// Whether [`derived_key`](Self::derived_key) applies this rule.
    pub fn derives_keys(&self, rule: G::Holon) -> Result<bool, HolonError> {
        Ok(self.key_rule(rule)?.is_some())
    }

    /// Whether the holon is, or is an instance of, a type that extends Core's `Rule`.
    pub fn is_rule(&self, holon: G::Holon) -> Result<bool, HolonError> {
        for first in [Some(holon), self.described_by(holon)?]
            .into_iter()
            .flatten()
        {
            if self.is_kind(first, "Rule")? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn key_rule(&self, rule: G::Holon) -> Result<Option<KeyRule>, HolonError> {
        if !self.is_rule(rule)? {
            return Ok(None);
        }
        let kind = self
            .described_by(rule)?
            .map(|it| self.type_name(it))
            .transpose()?;
        if kind.flatten().as_deref() == Some("FormatRule") {
            let text = self.graph.property(rule, "TemplateString")?;
            let parameters = self.graph.related(rule, "TemplateParameters")?;
            let names: Result<_, _> = parameters.iter().map(|it| self.member_name(*it)).collect();
            let template = text.and_then(|it| Template::parse(it.as_str()?));
            return names.map(|names| template.map(|it| KeyRule::Format(it, names)));
        }
        Ok(match self.type_name(rule)?.as_deref() {
            Some("TypeNameRule") => Some(KeyRule::Property("TypeName")),
            Some("SchemaNameRule") => Some(KeyRule::Property("SchemaName")),
            Some("DescribedTypeRule") => Some(KeyRule::PropertyAndType("TypeName")),
            Some("ConstraintInstanceRule") => Some(KeyRule::PropertyAndType("ConstraintName")),
            _ => None,
        })
    }
}
