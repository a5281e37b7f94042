//! Why a case failed, as data.

use dance_source::Origin;
use serde::{Deserialize, Serialize};

/// Why a case failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The step that failed, from 1; none if the case never started.
    pub step: Option<usize>,
    /// The author's line.
    pub origin: Option<Origin>,
    /// What went wrong, where the differences do not say it all.
    pub message: Option<String>,
    /// The holon that the step is about, where its differences name none.
    pub holon: Option<String>,
    /// Everything that differs from the plan.
    pub differences: Vec<Difference>,
    /// What the author may have meant.
    pub hints: Vec<String>,
    /// The same in every case that fails for this reason, if the subject can tell.
    #[serde(skip)]
    pub cause: Option<String>,
}

/// One thing that differs from the plan. Holons go by the author's names.
// It is part of the stored JSON report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The holon that differs, if it is one.
    pub holon: Option<String>,
    /// The property, relationship or figure.
    pub member: String,
    /// What was planned.
    pub expected: String,
    /// What came.
    pub found: String,
    /// Of a relationship, the members that were planned and did not come.
    pub missing: Vec<String>,
    /// Of a relationship, the members that came and were not planned.
    pub unexpected: Vec<String>,
}

impl Failure {
    /// A failure in words.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: Some(message.into()),
            ..Self::default()
        }
    }

    /// A failure in which `what` was `found` and not as `expected`.
    pub fn mismatch(
        what: impl Into<String>,
        expected: impl ToString,
        found: impl ToString,
    ) -> Self {
        Self::differing(vec![Difference::new(what, expected, found)])
    }

    /// A failure in which all of these differ from the plan.
    #[doc(hidden)]
    pub fn differing(differences: Vec<Difference>) -> Self {
        Self {
            differences,
            ..Self::default()
        }
    }

    /// The same failure, at the author's line.
    pub fn at(mut self, origin: Origin) -> Self {
        self.origin = Some(origin);
        self
    }

    /// The same failure, with advice.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// The same failure, saying this first.
    #[doc(hidden)]
    pub fn saying(mut self, message: &str) -> Self {
        self.message = Some(match self.message {
            Some(cause) => format!("{message}: {cause}"),
            None => message.to_owned(),
        });
        self
    }

    /// The same failure, with what the runtime said about it, one thing a line.
    #[doc(hidden)]
    pub fn explained_by(mut self, lines: impl IntoIterator<Item = impl ToString>) -> Self {
        let lines = lines.into_iter().map(|line| line.to_string());
        let lines = self.message.take().into_iter().chain(lines);
        self.message = lines.reduce(|all, next| all + "\n" + &next);
        self
    }

    /// The same failure, with the name that the author may have meant.
    #[doc(hidden)]
    pub fn suggesting(mut self, nearest: Option<&str>) -> Self {
        let hint = nearest.map(|name| format!("did you mean {name:?}?"));
        let hint = hint.filter(|hint| !self.hints.contains(hint));
        self.hints.extend(hint);
        self
    }
}

impl Difference {
    #[doc(hidden)]
    pub fn new(member: impl Into<String>, expected: impl ToString, found: impl ToString) -> Self {
        Self {
            holon: None,
            member: member.into(),
            expected: expected.to_string(),
            found: found.to_string(),
            missing: Vec::new(),
            unexpected: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn of(mut self, holon: impl Into<String>) -> Self {
        self.holon = Some(holon.into());
        self
    }

    /// The holon and the member, as `Ada.AuthorOf`.
    pub fn path(&self) -> String {
        match &self.holon {
            Some(holon) => format!("{holon}.{}", self.member),
            None => self.member.clone(),
        }
    }
}

/// Lets `?` end a step with a text, or with any error that turns into one.
impl<E: Into<String>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl<E: Into<String>> From<E> for Box<Failure> {
    fn from(error: E) -> Self {
        Box::new(Failure::new(error))
    }
}
