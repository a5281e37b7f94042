//! What an example must do to run into one change, and how the refusal is known to be for that.

use holons_core::is_schema_fault;
use holons_model::{BaseValue, Finding, FindingSubject, HolonError, Rule};

#[derive(Clone)]
pub(crate) struct Breach {
    /// The holon's type, if it is not the one that sees the change.
    pub(super) holon_type: Option<String>,
    /// The member that it is about, or else words that the refusal has.
    pub(super) name: String,
    pub(super) deed: Deed,
    sign: Sign,
}

/// What sets the holon apart from the least one that its type allows.
#[derive(Clone)]
pub(super) enum Deed {
    Nothing,
    /// It sheds the default that the new version gives it.
    Sheds,
    /// It leaves a required property to its default.
    Omits,
    Has(BaseValue),
    /// It has this many members.
    Members(i64),
    /// It has a member of this type, or else one that is schema content.
    Target(Option<String>),
    /// It is one of this many holons that have one member.
    Sources(i64),
}

#[derive(Clone, Copy)]
enum Sign {
    Broken(Rule),
    AnyRuleOfTheValue,
    /// A step is refused before the commit.
    Error,
    /// A step is refused, because the type cannot be read.
    SchemaFault,
}

impl Breach {
    fn new(name: &str, deed: Deed, sign: Sign) -> Self {
        Self {
            holon_type: None,
            name: name.to_owned(),
            deed,
            sign,
        }
    }

    pub(crate) fn of_type(self, key: &str) -> Self {
        let holon_type = Some(key.to_owned());
        Self { holon_type, ..self }
    }

    pub(crate) fn plain(name: &str, rule: Rule) -> Self {
        Self::new(name, Deed::Nothing, Sign::Broken(rule))
    }

    pub(crate) fn refused(saying: &str) -> Self {
        Self::new(saying, Deed::Nothing, Sign::Error)
    }

    pub(crate) fn unusable() -> Self {
        Self::new("", Deed::Nothing, Sign::SchemaFault)
    }

    pub(crate) fn without_default(name: &str) -> Self {
        Self::new(
            name,
            Deed::Sheds,
            Sign::Broken(Rule::RequiredPropertyPresence),
        )
    }

    /// The new version gives it no default, or else one that it refuses.
    pub(crate) fn omitted(name: &str, gets_default: bool) -> Self {
        let sign = match gets_default {
            true => Sign::AnyRuleOfTheValue,
            false => Sign::Broken(Rule::RequiredPropertyPresence),
        };
        Self::new(name, Deed::Omits, sign)
    }

    pub(crate) fn value(name: &str, value: BaseValue) -> Self {
        Self::new(name, Deed::Has(value), Sign::AnyRuleOfTheValue)
    }

    pub(crate) fn undeclared_property(name: &str, value: BaseValue) -> Self {
        Self::new(
            name,
            Deed::Has(value),
            Sign::Broken(Rule::NoUndescribedProperties),
        )
    }

    pub(crate) fn undeclared_relationship(name: &str) -> Self {
        Self::new(name, Deed::Members(1), Sign::Error)
    }

    pub(crate) fn members(name: &str, count: i64) -> Self {
        Self::new(
            name,
            Deed::Members(count),
            Sign::Broken(Rule::RelationshipCardinality),
        )
    }

    pub(crate) fn sources(name: &str, count: i64) -> Self {
        Self::new(
            name,
            Deed::Sources(count),
            Sign::Broken(Rule::RelationshipCardinality),
        )
    }

    pub(crate) fn target(name: &str, target_type: Option<&str>) -> Self {
        let deed = Deed::Target(target_type.map(str::to_owned));
        Self::new(
            name,
            deed,
            Sign::Broken(Rule::RelationshipEndpointCompatibility),
        )
    }

    pub(super) fn explains_finding(&self, finding: &Finding) -> bool {
        match self.sign {
            Sign::Broken(rule) => {
                let (opposite, holon_type) = (&finding.opposite_name, &finding.descriptor_identity);
                let names = [
                    finding.member().or(holon_type.as_deref()),
                    opposite.as_deref(),
                ];
                finding.rule() == Some(rule) && names.contains(&Some(&self.name))
            }
            Sign::AnyRuleOfTheValue => {
                matches!(&finding.subject, FindingSubject::Value { property, .. } if *property == self.name)
            }
            Sign::Error | Sign::SchemaFault => false,
        }
    }

    pub(super) fn explains_error(&self, error: &HolonError) -> bool {
        match self.sign {
            Sign::Error => self.is_named_in(&error.to_string()),
            Sign::SchemaFault => is_schema_fault(error),
            Sign::Broken(_) | Sign::AnyRuleOfTheValue => false,
        }
    }

    /// As whole words, so that `Title` is not found in `Subtitle` or `Title2`.
    fn is_named_in(&self, text: &str) -> bool {
        text.match_indices(&self.name).any(|(start, name)| {
            !text[..start].ends_with(char::is_alphanumeric)
                && !text[start + name.len()..].starts_with(char::is_alphanumeric)
        })
    }
}
