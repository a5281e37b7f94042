//! Expectations about a commit.

use std::fmt;

/// How a commit must end.
pub use holons_model::CommitStatus as ExpectedCommitStatus;
use holons_model::{HolonErrorKind, Rule, ValidationState};
use serde::{Deserialize, Serialize};

use crate::steps::TestReference;

/// What a commit must do with a live holon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExpectedDisposition {
    /// It starts a lineage.
    NewRoot,
    /// It is an untouched update, so nothing is written.
    NoAction,
    /// Only its links change, and it keeps its source's id.
    GraphOnly,
    /// It becomes a new version of its source.
    NewVersion,
    /// Its node fails to write, and it stays live.
    NotSaved,
}

/// What a commit must do with one live holon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedCommitCandidate {
    pub(crate) token: TestReference,
    /// `None` leaves it to the model which way the node is saved, and whether by this attempt.
    pub(crate) disposition: Option<ExpectedDisposition>,
    pub(crate) new_errors: Vec<HolonErrorKind>,
}

impl ExpectedCommitCandidate {
    /// The holon must get this disposition, and no error.
    pub fn new(token: TestReference, disposition: ExpectedDisposition) -> Self {
        Self {
            token,
            disposition: Some(disposition),
            new_errors: Vec::new(),
        }
    }

    /// The commit must add exactly these errors to the holon, in any order.
    pub fn with_expected_new_errors(
        mut self,
        kinds: impl IntoIterator<Item = HolonErrorKind>,
    ) -> Self {
        self.new_errors = kinds.into_iter().collect();
        self
    }
}

/// A holon that an earlier attempt saved, whose links a commit tries again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedRetryParticipant {
    pub(crate) token: TestReference,
    pub(crate) new_errors: Vec<HolonErrorKind>,
}

impl ExpectedRetryParticipant {
    /// The holon must get no new error.
    pub fn new(token: TestReference) -> Self {
        Self {
            token,
            new_errors: Vec::new(),
        }
    }

    /// The commit must add exactly these errors to the holon, in any order.
    pub fn with_expected_new_errors(
        mut self,
        kinds: impl IntoIterator<Item = HolonErrorKind>,
    ) -> Self {
        self.new_errors = kinds.into_iter().collect();
        self
    }
}

/// What part of a holon a finding must be about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExpectedFindingSubject {
    /// The holon as a whole.
    Holon,
    /// A property that is missing.
    Property(String),
    /// The value of a property.
    Value(String),
    /// A relationship.
    Relationship(String),
    /// The property, value or relationship of this name.
    Member(String),
}

/// One finding that a commit must make. Its message is not compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedFinding {
    #[doc(hidden)]
    pub rule: Option<Rule>,
    #[doc(hidden)]
    pub subject: Option<ExpectedFindingSubject>,
}

impl ExpectedFinding {
    /// The holon breaks `rule`.
    pub fn new(rule: Rule) -> Self {
        Self {
            rule: Some(rule),
            subject: None,
        }
    }

    /// The holon cannot be checked, because its descriptor is malformed.
    pub fn unresolved_dependency() -> Self {
        Self {
            rule: None,
            subject: None,
        }
    }

    /// The finding must be about this part of the holon.
    pub fn about(mut self, subject: ExpectedFindingSubject) -> Self {
        self.subject = Some(subject);
        self
    }
}

impl fmt::Display for ExpectedFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ExpectedFindingSubject::{Holon, Member, Property, Relationship, Value};
        f.write_str(
            self.rule
                .map_or("UnresolvedLocalDependency", |rule| rule.as_str()),
        )?;
        match &self.subject {
            None => Ok(()),
            Some(Holon) => f.write_str(" at the holon"),
            Some(Member(name)) => write!(f, " at {name}"),
            Some(Property(name)) => write!(f, " at the property {name}"),
            Some(Value(name)) => write!(f, " at the value of {name}"),
            Some(Relationship(name)) => write!(f, " at the relationship {name}"),
        }
    }
}

/// A holon that a commit must reject, with all its findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedRejectedHolon {
    /// The holon.
    pub token: TestReference,
    /// What validation must make of it.
    pub validation_state: ValidationState,
    /// Its findings, in any order.
    pub findings: Vec<ExpectedFinding>,
}

impl ExpectedRejectedHolon {
    /// The holon must be `Invalid`, with exactly these findings.
    pub fn new(token: TestReference, findings: impl IntoIterator<Item = ExpectedFinding>) -> Self {
        Self {
            token,
            validation_state: ValidationState::Invalid,
            findings: findings.into_iter().collect(),
        }
    }
}
