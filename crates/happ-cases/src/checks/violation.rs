//! One step that broke one check.

use dance_report::Failure;

use super::naming::mentions;
use crate::app::{Allowance, App, TypeId};

/// What is wrong, as one check has found it in one step.
#[derive(Clone, Debug)]
pub struct Violation {
    /// A check's word, or an invariant's name.
    pub check: String,
    /// Empty for an invariant in Rust.
    pub function: String,
    /// Violations of one check with the same cause are one finding.
    pub cause: String,
    /// What is wrong, and why it matters.
    pub sentence: String,
    /// Further lines for the report.
    pub details: Vec<String>,
    /// Where the function is, as in `src/posts.rs:12`.
    pub source: Option<String>,
    pub(crate) entry_type: Option<String>,
    /// Another function that has a part in it, and for which it may be allowed.
    pub(crate) other_function: Option<String>,
    /// The function is named for another entry type than the one that it was given.
    pub is_of_another_type: bool,
    /// It is of a read that may be meant for the asker alone.
    pub may_be_personal: bool,
    /// It is a trap by which a callback failed.
    pub(crate) is_of_a_callback: bool,
    /// It is a trap at a limit.
    pub(crate) is_a_runaway: bool,
}

impl Violation {
    pub(crate) fn new(check: &str, function: &str, sentence: String) -> Self {
        Self {
            check: check.to_owned(),
            function: function.to_owned(),
            cause: function.to_owned(),
            sentence,
            details: Vec::new(),
            source: None,
            entry_type: None,
            other_function: None,
            is_of_another_type: false,
            may_be_personal: false,
            is_of_a_callback: false,
            is_a_runaway: false,
        }
    }

    pub(crate) fn detail(mut self, line: String) -> Self {
        self.details.push(line);
        self
    }

    pub(crate) fn caused_by(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn about(mut self, app: &App, subject: &TypeId) -> Self {
        if !subject.is_link {
            let names_it = |id: &TypeId| mentions(&self.function, &app.type_name(id));
            self.is_of_another_type = !names_it(subject)
                && (app.types().iter()).any(|(id, _)| !id.is_link && names_it(id));
            self.entry_type = Some(app.type_name(subject));
        }
        self
    }

    /// Whether it is of the check with this word.
    pub fn is(&self, check: &str) -> bool {
        self.check == check
    }

    /// The function for which an allowance covers it, and least else.
    pub fn scope(&self) -> &String {
        self.other_function.as_ref().unwrap_or(&self.function)
    }

    /// Whether this line of `dance.yaml` covers it.
    pub fn is_allowed_by(&self, allowance: &Allowance) -> bool {
        let name = Some(&allowance.name);
        self.is(allowance.check)
            && match allowance.is_of_a_type {
                true => self.entry_type.as_ref() == name,
                false => self.function == allowance.name || self.other_function.as_ref() == name,
            }
    }

    /// Whether any line of `dance.yaml` covers it.
    pub fn is_allowed(&self, app: &App) -> bool {
        app.allowances.iter().any(|it| self.is_allowed_by(it))
    }

    pub(crate) fn as_failure(&self) -> Failure {
        let source = (self.source.iter()).map(|it| format!("{} is at {it}", self.function));
        Failure::new(format!("{}: {}", self.check, self.sentence))
            .explained_by(self.details.iter().cloned().chain(source))
    }
}
