//! Writes a generated script as a Rust fixture in the concise form.

use std::collections::{BTreeMap, BTreeSet};

use dance_source::Origin;
use holon_cases::script::{Action, CommitPlan, Ref, Script, Statement, Var, any_action};
use holon_cases::steps::{Claim, ExpectedFindingSubject};

use crate::literals::{load, members, property, relationship, text, value};
use crate::reached::verb;
use crate::shrink::makes_a_holon;

const HEAD_LINES: u32 = 4;
const INDENT: &str = "        ";

/// The fixture's source. Each statement of `script` gets its place in it as its origin.
pub(super) fn write_fixture(script: &mut Script) -> String {
    let mut writer = Writer::default();
    let calls: Vec<String> = script.statements.iter().map(|it| writer.call(it)).collect();
    // Each Rust statement: the holon that it makes or edits, whether it makes it, and its text.
    let mut lines: Vec<(Option<Var>, bool, String)> = Vec::new();
    if !script.agents.is_empty() {
        lines.push((None, false, format!("d.agents({:?})", script.agents)));
    }
    let mut chained = None;
    for (statement, call) in script.statements.iter_mut().zip(calls) {
        let edited = edited_holon(&statement.action);
        let made = makes_a_holon(&statement.action).then_some(statement.id);
        match (edited, lines.last_mut()) {
            (Some(holon), Some(line)) if chained == Some(holon) && stands_in_a_chain(statement) => {
                line.2 += &call;
            }
            (Some(holon), _) => lines.push((edited, false, writer.variable(holon) + &call)),
            (None, _) => lines.push((made, true, format!("d{call}"))),
        }
        chained = edited.or(made).filter(|_| statement.fails_with.is_none());
        statement.origin = Origin::new("fixture", HEAD_LINES + lines.len() as u32, 9);
    }
    let mut source = format!(
        "use dance_test::prelude::*;\n\n\
         pub fn fixture() -> Result<DancesTestCase, HolonError> {{\n    Dance::plan({:?}, |d| {{\n",
        script.name
    );
    for (holon, is_made, text) in lines {
        source += &match holon.filter(|it| is_made && writer.used.contains(it)) {
            Some(holon) => format!("{INDENT}let {} = {text};\n", writer.variable(holon)),
            None => format!("{INDENT}{text};\n"),
        };
    }
    source + "    })\n}\n"
}

/// The holon on whose handle the action is a call.
fn edited_holon(action: &Action) -> Option<Var> {
    match action {
        Action::With(Ref::Holon(holon), ..)
        | Action::Without(Ref::Holon(holon), _)
        | Action::Relate(Ref::Holon(holon), ..)
        | Action::Unrelate(Ref::Holon(holon), ..)
        | Action::DescribedBy(Ref::Holon(holon), _) => Some(*holon),
        any_action!(
            making | editing | loading | checking | calling | networking | Begin | Commit | Delete
        ) => None,
    }
}

/// A refusal reads best on a line of its own, and a `let` cannot use the name that it binds.
fn stands_in_a_chain(statement: &Statement) -> bool {
    let is_own_member = matches!(
        &statement.action,
        Action::Relate(holon, _, members) | Action::Unrelate(holon, _, members) if members.contains(holon)
    );
    statement.fails_with.is_none() && !is_own_member
}

#[derive(Default)]
struct Writer {
    names: BTreeMap<Var, String>,
    /// The holons that need a `let`.
    used: BTreeSet<Var>,
}

impl Writer {
    /// The statement as a method call, with all that it expects.
    fn call(&mut self, statement: &Statement) -> String {
        self.christen(statement);
        let plain = |arguments: String| format!(".{}({arguments})", verb(&statement.action));
        let call = match &statement.action {
            Action::Stage(None) => ".stage_keyless()".to_owned(),
            Action::Stage(Some(key)) | Action::Transient(Some(key)) | Action::Lookup(key) => {
                plain(text(key))
            }
            Action::StageFrom(holon)
            | Action::Update(holon)
            | Action::Abandon(holon)
            | Action::Delete(holon)
            | Action::DescribedBy(_, holon) => plain(self.holon(holon)),
            Action::CloneAs(holon, key) => plain(format!("{}, {}", self.holon(holon), text(key))),
            Action::With(_, name, it) => {
                plain(format!("{}, {}", property(name.as_str()), value(it)))
            }
            Action::Without(_, name) => plain(property(name.as_str())),
            Action::Relate(_, name, targets) | Action::Unrelate(_, name, targets) => plain(
                format!("{}, {}", relationship(name.as_str()), self.holons(targets)),
            ),
            Action::Commit(plan) => plain(String::new()) + &self.commit(plan),
            Action::Load(files, expected) => load(files, expected),
            Action::ExpectCount(count) => plain(count.to_string()),
            Action::Expect(holon, claim) => plain(self.holon(holon)) + &self.claim(claim),
            Action::ExpectType(holon, expected) => {
                let claims: String = expected.claims.iter().map(members).collect();
                plain(format!("{}, |it| it{claims}", self.holon(holon)))
            }
            Action::Query(holon, name, _) => plain(format!(
                "{}, {}",
                self.holon(holon),
                relationship(name.as_str())
            )),
            Action::Custom { name, .. } => plain(format!("{name:?}, (), &[]")),
            Action::Agent(step) => plain(format!("{:?}", step.agent)),
            Action::ExpectRefusals(count) => plain(count.to_string()),
            any_action!(
                AwaitAgreement
                    | Begin
                    | Transient
                    | LoadSet
                    | LoadCore
                    | ExpectSaved
                    | Print
                    | Call
                    | Dance
            ) => plain(String::new()),
        };
        match statement.fails_with {
            Some(kind) => format!("{call}.fails_with(HolonErrorKind::{kind})"),
            None => call,
        }
    }

    /// Names the holon that the statement makes after its key, or after its original.
    fn christen(&mut self, statement: &Statement) {
        let stem = match &statement.action {
            Action::Stage(Some(key))
            | Action::Transient(Some(key))
            | Action::CloneAs(_, key)
            | Action::Lookup(key) => key,
            Action::Update(Ref::Key(key)) => key,
            Action::Update(Ref::Holon(holon)) | Action::StageFrom(Ref::Holon(holon)) => {
                self.names.get(holon).map_or("h", String::as_str)
            }
            action if makes_a_holon(action) => "h",
            any_action!(
                editing
                    | loading
                    | checking
                    | calling
                    | networking
                    | Begin
                    | Commit
                    | Delete
                    | Transient
                    | Stage
                    | StageFrom
            ) => return,
        };
        let letter = stem.chars().next().filter(char::is_ascii_alphabetic);
        let letter = letter.unwrap_or('h').to_ascii_lowercase();
        let numbered = (1..).map(|number| format!("{letter}{number}"));
        let mut options = (letter != 'd')
            .then(|| letter.to_string())
            .into_iter()
            .chain(numbered);
        let name = options.find(|it| self.names.values().all(|taken| taken != it));
        self.names.extend(name.map(|name| (statement.id, name)));
    }

    fn variable(&mut self, holon: Var) -> String {
        self.used.insert(holon);
        self.names.get(&holon).cloned().unwrap_or_default()
    }

    fn holon(&mut self, holon: &Ref) -> String {
        match holon {
            Ref::Holon(holon) => format!("&{}", self.variable(*holon)),
            Ref::Key(key) => text(key),
        }
    }

    /// An array, whose items must have one type.
    fn holons(&mut self, holons: &[Ref]) -> String {
        let mut items: Vec<String> = holons.iter().map(|it| self.holon(it)).collect();
        let kind = |item: &String| (item.starts_with('&'), item.ends_with(')'));
        if items
            .windows(2)
            .any(|pair| kind(&pair[0]) != kind(&pair[1]))
        {
            items = items
                .iter()
                .map(|it| format!("dance_test::HolonArg::from({it})"))
                .collect();
        }
        format!("[{}]", items.join(", "))
    }

    fn commit(&mut self, plan: &CommitPlan) -> String {
        let mut calls = String::new();
        for (method, failures) in [
            ("cannot_save", &plan.cannot_save),
            ("cannot_link", &plan.cannot_link),
        ] {
            for (holon, kind) in failures {
                calls += &format!(
                    ".{method}(&{}, HolonErrorKind::{kind})",
                    self.variable(*holon)
                );
            }
        }
        for (holon, finding) in &plan.rejects {
            let (holon, rule) = (
                self.variable(*holon),
                finding.rule.map_or("", |it| it.as_str()),
            );
            calls += &match &finding.subject {
                Some(ExpectedFindingSubject::Member(name)) => {
                    format!(".rejects_at(&{holon}, Rule::{rule}, {name:?})")
                }
                _ => format!(".rejects(&{holon}, Rule::{rule})"),
            };
        }
        calls
    }

    fn claim(&mut self, claim: &Claim<Ref>) -> String {
        match claim {
            Claim::Property(name, Some(it)) => {
                format!(".has({}, {})", property(name.as_str()), value(it))
            }
            Claim::Property(name, None) => format!(".lacks({})", property(name.as_str())),
            Claim::Related(name, members) if members.is_empty() => {
                format!(".unrelated({})", relationship(name.as_str()))
            }
            Claim::Related(name, members) => {
                format!(
                    ".related({}, {})",
                    relationship(name.as_str()),
                    self.holons(members)
                )
            }
            _ => ".gone()".to_owned(),
        }
    }
}
