//! One step that broke one check.

use dance_report::Failure;
use dance_source::yaml::quote;

use super::naming::mentions;
use crate::app::{Allowance, App, TypeId};
use crate::check_kind::CheckKind;

#[derive(Clone, Debug)]
pub struct Breach {
    /// A check's word, or an invariant's name.
    pub check: String,
    /// Empty for an invariant in Rust.
    pub function: String,
    /// Breaches of one check with the same cause are one finding.
    pub cause: String,
    /// What is wrong, and why it matters.
    pub sentence: String,
    pub details: Vec<String>,
    /// Where the function is, as in `src/posts.rs:12`.
    pub source: Option<String>,
    pub(crate) entry_type: Option<String>,
    /// Another function that has a part in it, and for which it may be allowed.
    pub(super) witness: Option<String>,
    /// The function is named for another entry type than the one that it was given.
    pub is_misaimed: bool,
    /// It is of a read that may be meant for the asker alone.
    pub may_be_personal: bool,
    /// It is a trap by which a callback failed.
    pub(super) is_of_a_callback: bool,
    /// It is a trap at a limit.
    pub(super) is_a_runaway: bool,
}

impl Breach {
    pub(super) fn new(check: &str, function: &str, sentence: String) -> Self {
        Self {
            check: check.to_owned(),
            function: function.to_owned(),
            cause: function.to_owned(),
            sentence,
            details: Vec::new(),
            source: None,
            entry_type: None,
            witness: None,
            is_misaimed: false,
            may_be_personal: false,
            is_of_a_callback: false,
            is_a_runaway: false,
        }
    }

    pub(super) fn of(check: CheckKind, function: &str, sentence: String) -> Self {
        Self::new(check.word(), function, sentence)
    }

    pub(super) fn detail(mut self, line: String) -> Self {
        self.details.push(line);
        self
    }

    pub(super) fn caused_by(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    pub(super) fn about(mut self, app: &App, subject: &TypeId) -> Self {
        if !subject.is_link {
            let names_it = |id: &TypeId| mentions(&self.function, &app.type_name(id));
            self.is_misaimed = !names_it(subject)
                && (app.types().iter()).any(|(id, _)| !id.is_link && names_it(id));
            self.entry_type = Some(app.type_name(subject));
        }
        self
    }

    pub fn is(&self, check: CheckKind) -> bool {
        self.check == check.word()
    }

    /// The function for which an allowance covers it, and least else.
    pub fn scope(&self) -> &String {
        self.witness.as_ref().unwrap_or(&self.function)
    }

    pub fn is_allowed_by(&self, allowance: &Allowance) -> bool {
        let name = Some(&allowance.name);
        self.is(allowance.check)
            && match allowance.is_of_a_type {
                true => self.entry_type.as_ref() == name,
                false => self.function == allowance.name || self.witness.as_ref() == name,
            }
    }

    pub fn is_allowed(&self, app: &App) -> bool {
        app.allowances.iter().any(|it| self.is_allowed_by(it))
    }

    pub(crate) fn as_failure(&self) -> Failure {
        let source = (self.source.iter()).map(|it| format!("{} is at {it}", self.function));
        let mut failure = Failure::new(format!("{}: {}", self.check, self.sentence))
            .explained_by(self.details.iter().cloned().chain(source));
        let line = allowance_line(&self.check, std::slice::from_ref(self.scope()));
        let advice =
            |it| format!("if that is intended, add this under `allow:` in dance.yaml: {it}");
        failure.hints.extend(line.map(advice));
        failure
    }
}

/// The line of `dance.yaml` that lets these functions break a check, if any can.
pub fn allowance_line(check: &str, functions: &[String]) -> Option<String> {
    CheckKind::of(check).filter(|it| it.may_be_allowed())?;
    let names = match functions {
        [function] => quote(function),
        _ => format!(
            "[{}]",
            Vec::from_iter(functions.iter().map(|it| quote(it))).join(", ")
        ),
    };
    Some(format!(
        "- {{check: {check}, function: {names}, reason: it is intended}}"
    ))
}
