//! Writes a script as a case file, one step for each statement.

mod expected;
mod text;

use std::collections::{HashMap, HashSet};

use dance_engine::case_file::{StepFields, write_case};
use dance_source::yaml::{list, quote};
use holons_model::HolonError;
use text::{member, one, value};

use crate::script::{Action, Ref, Script, Statement, Var, any_action};

type Written<T> = Result<T, HolonError>;

/// The text of a file with this one case.
pub fn write_case_file(script: &Script, seed: Option<u64>) -> Written<String> {
    let texts =
        |names: &[String]| (!names.is_empty()).then(|| list(names.iter().map(|it| quote(it))));
    let description = Some(&script.description).filter(|it| !it.trim().is_empty());
    let allowed = script.remarks.allowed.iter();
    let allowed = Vec::from_iter(allowed.map(|it| it.word().to_owned()));
    let settings = [
        ("description", description.map(|it| quote(it))),
        ("seed", seed.map(|it| it.to_string())),
        ("skip", script.skip_reason.as_deref().map(quote)),
        (
            "deadline",
            script.deadline.map(|it| format!("{}s", it.as_secs_f64())),
        ),
        (
            "needs_conductor",
            script.needs_conductor.then(|| "true".to_owned()),
        ),
        ("agents", texts(&script.agents)),
        ("without_self_validation", texts(&script.unvalidated)),
        ("allow", texts(&allowed)),
    ];
    Ok(write_case(&script.name, settings, &step_fields(script)?))
}

/// The steps of the case, as its file has them.
pub fn step_fields(script: &Script) -> Written<Vec<StepFields>> {
    let (mut writer, mut steps) = (Writer::default(), Vec::new());
    for statement in &script.statements {
        steps.extend(writer.statement(statement)?);
    }
    Ok(steps)
}

#[derive(Default)]
struct Writer {
    names: HashMap<Var, String>,
    taken: HashSet<String>,
}

fn unwritable(what: &str) -> HolonError {
    HolonError::InvalidParameter(format!("a case file cannot hold {what}"))
}

impl Writer {
    fn statement(&mut self, statement: &Statement) -> Written<Vec<StepFields>> {
        if let Action::ExpectType(descriptor, expected) = &statement.action {
            let descriptor = self.descriptor(descriptor)?;
            let step = |it| {
                vec![
                    ("expect_type", descriptor.clone()),
                    expected::type_claim(it),
                ]
            };
            return Ok(expected.claims.iter().map(step).collect());
        }
        let mut lines = self.action(&statement.action)?;
        match statement.fails_with {
            Some(kind) => lines.push(("fails_with", kind.to_string())),
            None => lines.extend(self.name(statement).map(|name| ("as", name))),
        }
        Ok(vec![lines])
    }

    /// Names the holon that a statement makes. Gives the name unless it is the holon's key.
    fn name(&mut self, statement: &Statement) -> Option<String> {
        let key = match &statement.action {
            Action::Stage(key) | Action::Transient(key) => key.as_ref(),
            Action::CloneAs(_, key) | Action::Lookup(key) => Some(key),
            Action::StageFrom(_) | Action::Update(_) => None,
            any_action!(
                editing | loading | checking | calling | networking | Begin | Commit | Delete
            ) => return None,
        };
        let key = key.filter(|it| it.len() <= 60 && quote(it) == **it && !self.taken.contains(*it));
        let mut name = key.map_or_else(|| format!("holon{}", statement.id), String::clone);
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        self.names.insert(statement.id, name.clone());
        key.is_none().then_some(name)
    }

    fn variable(&self, holon: Var) -> Written<String> {
        let name = self.names.get(&holon).cloned();
        name.ok_or_else(|| unwritable("a holon that no statement makes"))
    }

    fn holon(&self, holon: &Ref) -> Written<String> {
        match holon {
            Ref::Holon(holon) => self.variable(*holon),
            Ref::Key(key) => Ok(one("key", quote(key))),
        }
    }

    fn descriptor(&self, holon: &Ref) -> Written<String> {
        match holon {
            Ref::Key(key) if !key.starts_with('#') && !self.taken.contains(key) => Ok(quote(key)),
            _ => self.holon(holon),
        }
    }

    fn all(&self, holons: &[Ref]) -> Written<String> {
        let names: Written<Vec<_>> = holons.iter().map(|it| self.holon(it)).collect();
        names.map(list)
    }

    fn action(&self, action: &Action) -> Written<StepFields> {
        let key = |key: &Option<String>| key.as_deref().map_or_else(|| "null".to_owned(), quote);
        let edit = |holon, field, value| Ok(vec![("edit", self.holon(holon)?), (field, value)]);
        let line = match action {
            Action::Transient(it) => ("transient", key(it)),
            Action::Stage(it) => ("stage", key(it)),
            Action::StageFrom(holon) => ("stage_from", self.holon(holon)?),
            Action::CloneAs(holon, key) => {
                return Ok(vec![("clone", self.holon(holon)?), ("key", quote(key))]);
            }
            Action::Update(holon) => ("update", self.holon(holon)?),
            Action::Lookup(key) => ("lookup", quote(key)),
            Action::With(holon, name, it) => {
                return edit(holon, "with", one(member(name.as_str()), value(it)));
            }
            Action::Without(holon, name) => return edit(holon, "without", member(name.as_str())),
            Action::Relate(holon, name, targets) => {
                return edit(
                    holon,
                    "relate",
                    one(member(name.as_str()), self.all(targets)?),
                );
            }
            Action::Unrelate(holon, name, targets) => {
                return edit(
                    holon,
                    "unrelate",
                    one(member(name.as_str()), self.all(targets)?),
                );
            }
            Action::DescribedBy(holon, it) => return edit(holon, "type", self.descriptor(it)?),
            Action::Abandon(holon) => ("abandon", self.holon(holon)?),
            Action::Delete(holon) => ("delete", self.holon(holon)?),
            Action::Begin => ("begin", String::new()),
            Action::Commit(plan) => return self.commit(plan),
            Action::Load(files, expected) => return Ok(expected::load(files, expected)),
            Action::LoadSet(..) => return Err(unwritable("a load set that was built by hand")),
            Action::LoadCore => ("load_core", String::new()),
            Action::ExpectCount(count) => ("expect_count", count.to_string()),
            Action::ExpectSaved => ("expect_saved", String::new()),
            Action::Expect(holon, claim) => {
                return Ok(vec![("expect", self.holon(holon)?), self.claim(claim)?]);
            }
            Action::ExpectType(descriptor, _) => ("expect_type", self.descriptor(descriptor)?),
            Action::Query(source, name, members) => {
                let mut lines = vec![
                    ("query", self.holon(source)?),
                    ("follow", member(name.as_str())),
                ];
                if let Some(members) = members {
                    lines.push(("returns", self.all(members)?));
                }
                return Ok(lines);
            }
            Action::Print => ("print_saved", String::new()),
            Action::Call {
                zome,
                function,
                input,
                expected,
            } => {
                let (input, result) = (self.payload(input)?, self.result(expected)?);
                let lines = vec![
                    ("call", quote(function)),
                    ("zome", quote(zome)),
                    ("input", input),
                ];
                return Ok([lines, result].concat());
            }
            Action::Dance(request, expected) => {
                let lines = vec![
                    ("dance", quote(&request.dance_name)),
                    ("acts_on", self.serialized(&request.dance_type)?),
                    ("body", self.serialized(&request.body)?),
                ];
                return Ok([lines, self.result(expected)?].concat());
            }
            Action::Custom {
                name,
                payload,
                holons,
            } => {
                let (payload, holons) = (self.serialized(payload)?, self.all(holons)?);
                return Ok(vec![
                    ("custom", quote(name)),
                    ("payload", payload),
                    ("holons", holons),
                ]);
            }
            Action::Agent(step) => return Ok(step.fields()),
            Action::AwaitAgreement => ("await_agreement", String::new()),
            Action::ExpectRefusals(count) => ("expect_refusals", count.to_string()),
        };
        Ok(vec![line])
    }
}
