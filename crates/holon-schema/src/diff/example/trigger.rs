//! What an example must do to run into one change, and how the refusal is known to be for that.

use holons_core::is_schema_fault;
use holons_model::{BaseValue, Finding, FindingSubject, HolonError, Rule};

#[derive(Clone)]
pub(crate) struct Trigger {
    /// The holon's type, if it is not the one that sees the change.
    pub(super) holon_type: Option<String>,
    /// The member that it is about, or else words that the refusal has.
    pub(super) name: String,
    pub(super) deviation: Deviation,
    evidence: Evidence,
}

/// What sets the holon apart from the least one that its type allows.
#[derive(Clone)]
pub(super) enum Deviation {
    Nothing,
    /// It removes the default that the new version gives it.
    RemovesDefault,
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
enum Evidence {
    Broken(Rule),
    AnyRuleOfTheValue,
    /// A step is refused before the commit.
    Error,
    /// A step is refused, because the type cannot be read.
    SchemaFault,
}

impl Trigger {
    fn new(name: &str, deviation: Deviation, evidence: Evidence) -> Self {
        Self {
            holon_type: None,
            name: name.to_owned(),
            deviation,
            evidence,
        }
    }

    pub(crate) fn of_type(self, key: &str) -> Self {
        let holon_type = Some(key.to_owned());
        Self { holon_type, ..self }
    }

    pub(crate) fn plain(name: &str, rule: Rule) -> Self {
        Self::new(name, Deviation::Nothing, Evidence::Broken(rule))
    }

    pub(crate) fn refused(saying: &str) -> Self {
        Self::new(saying, Deviation::Nothing, Evidence::Error)
    }

    pub(crate) fn unusable() -> Self {
        Self::new("", Deviation::Nothing, Evidence::SchemaFault)
    }

    pub(crate) fn without_default(name: &str) -> Self {
        Self::new(
            name,
            Deviation::RemovesDefault,
            Evidence::Broken(Rule::RequiredPropertyPresence),
        )
    }

    /// The new version gives it no default, or else one that it refuses.
    pub(crate) fn omitted(name: &str, gets_default: bool) -> Self {
        let evidence = match gets_default {
            true => Evidence::AnyRuleOfTheValue,
            false => Evidence::Broken(Rule::RequiredPropertyPresence),
        };
        Self::new(name, Deviation::Omits, evidence)
    }

    pub(crate) fn value(name: &str, value: BaseValue) -> Self {
        Self::new(name, Deviation::Has(value), Evidence::AnyRuleOfTheValue)
    }

    pub(crate) fn undeclared_property(name: &str, value: BaseValue) -> Self {
        Self::new(
            name,
            Deviation::Has(value),
            Evidence::Broken(Rule::NoUndescribedProperties),
        )
    }

    pub(crate) fn undeclared_relationship(name: &str) -> Self {
        Self::new(name, Deviation::Members(1), Evidence::Error)
    }

    pub(crate) fn members(name: &str, count: i64) -> Self {
        Self::new(
            name,
            Deviation::Members(count),
            Evidence::Broken(Rule::RelationshipCardinality),
        )
    }

    pub(crate) fn sources(name: &str, count: i64) -> Self {
        Self::new(
            name,
            Deviation::Sources(count),
            Evidence::Broken(Rule::RelationshipCardinality),
        )
    }

    pub(crate) fn target(name: &str, target_type: Option<&str>) -> Self {
        let deviation = Deviation::Target(target_type.map(str::to_owned));
        Self::new(
            name,
            deviation,
            Evidence::Broken(Rule::RelationshipEndpointCompatibility),
        )
    }

    pub(super) fn explains_finding(&self, finding: &Finding) -> bool {
        match self.evidence {
            Evidence::Broken(rule) => {
                let (opposite, holon_type) = (&finding.opposite_name, &finding.descriptor_identity);
                let names = [
                    finding.member().or(holon_type.as_deref()),
                    opposite.as_deref(),
                ];
                finding.rule() == Some(rule) && names.contains(&Some(&self.name))
            }
            Evidence::AnyRuleOfTheValue => {
                matches!(&finding.subject, FindingSubject::Value { property, .. } if *property == self.name)
            }
            Evidence::Error | Evidence::SchemaFault => false,
        }
    }

    pub(super) fn explains_error(&self, error: &HolonError) -> bool {
        match self.evidence {
            Evidence::Error => self.is_named_in(&error.to_string()),
            Evidence::SchemaFault => is_schema_fault(error),
            Evidence::Broken(_) | Evidence::AnyRuleOfTheValue => false,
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
