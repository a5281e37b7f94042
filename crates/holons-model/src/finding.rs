//! What validation reports.

use std::fmt;

use serde::{Deserialize, Serialize};

const RULE_KEY_SUFFIX: &str = ".ValidationRule";

named_enum! {
    /// A rule that a commit checks.
    #[non_exhaustive]
    Rule {
        /// A described holon has one descriptor.
        ExactlyOneDescribedBy,
        /// A type extends at most one other.
        AtMostOneDirectParent,
        /// No type extends itself, however indirectly.
        AcyclicExtendsLineage,
        /// A declared relationship has one inverse, which no other has.
        RelationshipInversePairing,
        /// A holon's descriptor is not abstract.
        ConcreteDescribingType,
        /// Every required property has a value.
        RequiredPropertyPresence,
        /// Every property is declared.
        NoUndescribedProperties,
        /// A string property holds a string.
        BaseValueKindMatchesString,
        /// An integer property holds an integer.
        BaseValueKindMatchesInteger,
        /// A boolean property holds a boolean.
        BaseValueKindMatchesBoolean,
        /// A bytes property holds bytes.
        BaseValueKindMatchesBytes,
        /// An enum property holds an enum value or a string.
        BaseValueKindMatchesEnum,
        /// An array property holds an array, which no value is.
        BaseValueKindMatchesArray,
        /// An enum value names one of its type's variants.
        EnumTokenMembership,
        /// A string's length is within its type's bounds.
        StringLength,
        /// An integer is within its type's bounds.
        IntegerRange,
        /// The number of bytes in a value is within its type's bounds.
        BytesLength,
        /// A relationship is written under its declared name, not its inverse.
        RelationshipOccurrenceBinding,
        /// Every relationship is declared.
        AdditionalRelationshipPolicy,
        /// Every target is of the relationship's target type.
        RelationshipEndpointCompatibility,
        /// A relationship has as many members as its bounds allow.
        RelationshipCardinality,
        /// A key belongs to one lineage.
        KeyUniqueness,
    }
}

impl Rule {
    /// The rule's code. Related rules share one.
    pub const fn code(&self) -> &'static str {
        match self {
            Self::ExactlyOneDescribedBy => "DS-STRUCT-001",
            Self::AtMostOneDirectParent => "DS-STRUCT-002",
            Self::AcyclicExtendsLineage => "DS-STRUCT-003",
            Self::RelationshipInversePairing => "DT-INVERSE-001",
            Self::ConcreteDescribingType => "DS-CONFORM-001",
            Self::RequiredPropertyPresence => "DS-PROP-001",
            Self::NoUndescribedProperties => "DS-PROP-003",
            Self::BaseValueKindMatchesString
            | Self::BaseValueKindMatchesInteger
            | Self::BaseValueKindMatchesBoolean
            | Self::BaseValueKindMatchesBytes
            | Self::BaseValueKindMatchesEnum
            | Self::BaseValueKindMatchesArray
            | Self::StringLength
            | Self::BytesLength
            | Self::IntegerRange => "DS-PROP-002",
            Self::EnumTokenMembership => "DS-ENUM-002",
            Self::RelationshipOccurrenceBinding => "DS-BIND-002",
            Self::AdditionalRelationshipPolicy => "DS-OCC-004",
            Self::RelationshipEndpointCompatibility => "DS-OCC-002",
            Self::RelationshipCardinality => "DS-CARD-001",
            Self::KeyUniqueness => "DS-KEY-006",
        }
    }

    /// The rule's key, `{Name}.ValidationRule`.
    pub fn key(&self) -> String {
        format!("{self}{RULE_KEY_SUFFIX}")
    }
}

named_enum! {
    /// How much a finding matters.
    #[non_exhaustive]
    Severity {
        /// It rejects the commit.
        Error,
    }
}

/// What sort of thing validation found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FindingKind {
    /// A rule is broken.
    RuleViolation {
        /// The rule's [`Rule::code`].
        code: String,
    },
    /// The holon cannot be checked, because its descriptor is itself malformed.
    UnresolvedLocalDependency,
}

/// What a finding is about. An identity is a holon's key or, if it has none, its id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FindingSubject {
    /// A holon as a whole.
    Holon {
        /// The holon.
        holon_identity: String,
    },
    /// A property that should be there.
    Property {
        /// The holon.
        holon_identity: String,
        /// The property.
        name: String,
    },
    /// The value of a property.
    Value {
        /// The holon.
        holon_identity: String,
        /// The property.
        property: String,
    },
    /// A relationship, or one member of it.
    Relationship {
        /// The holon.
        source_identity: String,
        /// The relationship.
        name: String,
        /// The member, if the finding is about one.
        target_identity: Option<String>,
    },
}

/// The inclusive bound that a length, a number or a count lies beyond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BrokenBound {
    /// It is less than this.
    Min(i64),
    /// It is more than this.
    Max(i64),
}

impl BrokenBound {
    /// The bound that `found` breaks, if it breaks one.
    pub fn of(found: i64, min: Option<i64>, max: Option<i64>) -> Option<Self> {
        let below = min.filter(|min| found < *min).map(Self::Min);
        below.or(max.filter(|max| found > *max).map(Self::Max))
    }
}

impl fmt::Display for BrokenBound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Min(min) => write!(f, "the least allowed is {min}"),
            Self::Max(max) => write!(f, "the most allowed is {max}"),
        }
    }
}

/// One reason to reject a commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What sort of finding this is.
    pub kind: FindingKind,
    /// The [`Rule::key`] of the broken rule.
    pub rule_key: Option<String>,
    /// How much it matters.
    pub severity: Severity,
    /// What it is about.
    pub subject: FindingSubject,
    /// The descriptor that the holon was checked against.
    pub descriptor_identity: Option<String>,
    /// The finding in words.
    pub message: String,
    /// The bound that is broken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<BrokenBound>,
    /// The property that the type does not declare. MAP makes the whole holon the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undeclared_property: Option<String>,
    /// If an inverse's bound is broken, the name of the subject's relationship from its other end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opposite_name: Option<String>,
}

impl Finding {
    /// A finding that `subject` breaks `rule`.
    pub fn violation(rule: Rule, subject: FindingSubject, message: String) -> Self {
        Self {
            kind: FindingKind::RuleViolation {
                code: rule.code().to_owned(),
            },
            rule_key: Some(rule.key()),
            ..Self::unresolved(subject, message)
        }
    }

    /// A finding that `subject` cannot be checked.
    pub fn unresolved(subject: FindingSubject, message: String) -> Self {
        Self {
            kind: FindingKind::UnresolvedLocalDependency,
            rule_key: None,
            severity: Severity::Error,
            subject,
            descriptor_identity: None,
            message,
            bound: None,
            undeclared_property: None,
            opposite_name: None,
        }
    }

    /// The property or relationship that the finding is about.
    pub fn member(&self) -> Option<&str> {
        match &self.subject {
            FindingSubject::Holon { .. } => self.undeclared_property.as_deref(),
            FindingSubject::Property { name, .. }
            | FindingSubject::Value { property: name, .. }
            | FindingSubject::Relationship { name, .. } => Some(name),
        }
    }

    /// The broken rule, if the finding names one.
    pub fn rule(&self) -> Option<Rule> {
        self.rule_key
            .as_ref()?
            .strip_suffix(RULE_KEY_SUFFIX)?
            .parse()
            .ok()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rule() {
            Some(rule) => write!(f, "{} ({rule}, {})", self.message, rule.code()),
            None => f.write_str(&self.message),
        }
    }
}
