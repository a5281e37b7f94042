//! One step that broke one check.

use dance_report::Failure;

use super::naming::mentions;
use crate::app::{Allowance, App, TypeId};
use crate::play::Write;

/// How the title of a link type begins.
const LINK: &str = "link ";

/// A field of an allowance, and a name in it.
pub type Scope = (&'static str, String);

/// Something that no single case can show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    /// Every honest write of this type that names an agent names its author.
    NamesItsAuthor(TypeId),
    /// No function finds a link of this type, and the function returns nothing.
    IsNeverFound(TypeId),
}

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
    /// The name of its entry type, or `link` and that of its link type.
    pub(crate) entry_type: Option<String>,
    /// What was done to which type, as in "the delete of entry post".
    pub aspect: Option<String>,
    /// It is of a forged write, so no function of the hApp has a part in it.
    pub is_forged: bool,
    /// It is of a change by a stranger. So to allow it is to allow anyone that change.
    pub is_by_a_stranger: bool,
    /// What must hold of a whole exploration for it to be a fault.
    pub premise: Option<Premise>,
    /// Its cause lies in Holochain, and not in the hApp.
    pub is_of_holochain: bool,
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
            aspect: None,
            is_forged: false,
            is_by_a_stranger: false,
            premise: None,
            is_of_holochain: false,
            other_function: None,
            is_of_another_type: false,
            may_be_personal: false,
            is_of_a_callback: false,
            is_a_runaway: false,
        }
    }

    /// Of a forged write that peers have accepted. All link types are one cause, so that a hApp with
    /// no rules gets few findings.
    pub(super) fn of_forgery(
        check: &str,
        app: &App,
        write: &Write,
        sentence: String,
    ) -> Option<Self> {
        let subject = write.content.subject.as_ref()?;
        let mut violation = Self::new(check, "validate", sentence).about(app, subject);
        violation.cause = if subject.is_link {
            "links".to_owned()
        } else {
            format!("{subject:?}")
        };
        (violation.is_forged, violation.is_of_another_type) = (true, false);
        violation.source = app.line_of_validate(subject);
        Some(violation.with_aspect(app, write))
    }

    pub(super) fn with_aspect(mut self, app: &App, write: &Write) -> Self {
        let verb = write.content.kind.word().trim_end_matches("_link");
        self.aspect = (write.content.subject.as_ref())
            .map(|it| format!("the {verb} of {}", app.type_title(it)));
        self
    }

    /// As in `trap in get_post`, and `changed_by_another on entry post`.
    pub fn title(&self) -> String {
        match (&*self.function, &self.entry_type) {
            (_, Some(link)) if self.is_forged && link.starts_with(LINK) => {
                format!("{} on {link}", self.check)
            }
            (_, Some(entry)) if self.is_forged => format!("{} on entry {entry}", self.check),
            ("", _) => self.check.clone(),
            (function, _) => format!("{} in {function}", self.check),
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
        } else {
            self.entry_type = Some(app.type_title(subject));
        }
        self
    }

    /// Whether it is of the check with this word.
    pub fn is(&self, check: &str) -> bool {
        self.check == check
    }

    /// What an allowance would name to cover it, and least else.
    pub fn scope(&self) -> Scope {
        match self.entry_type.as_ref().filter(|_| self.is_forged) {
            Some(name) => match name.strip_prefix(LINK) {
                Some(link) => ("link_type", link.to_owned()),
                None => ("entry_type", name.clone()),
            },
            None => (
                "function",
                self.other_function
                    .as_ref()
                    .unwrap_or(&self.function)
                    .clone(),
            ),
        }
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
