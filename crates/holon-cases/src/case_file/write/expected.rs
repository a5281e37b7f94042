//! Writes what statements expect, and the data that they carry.

use std::collections::BTreeMap;

use dance_engine::case_file::StepFields;
use dance_source::yaml::{list, mapping, quote};
use holons_model::{ContentSet, decode};
use rmpv::Value;
use serde::Serialize;

use super::text::{bytes, member, one, value};
use super::{Writer, Written, unwritable};
use crate::case_file::vocabulary::{BYTES, DISPOSITIONS, EDGES, HOLON_ID, UNRESOLVED};
use crate::script::{CommitPlan, Ref, Var};
use crate::steps::{
    Bounds, Claim, DescriptorClaim, ExpectedFinding, ExpectedFindingSubject as Subject,
    ExpectedLoad, ExpectedLoadError, ExpectedResult, Payload,
};

type Line = (&'static str, String);

fn word<T: PartialEq>(words: &[(&'static str, T)], meaning: &T) -> &'static str {
    let word = words.iter().find(|it| it.1 == *meaning);
    word.map_or("", |it| it.0)
}

impl Writer {
    pub(super) fn commit(&self, plan: &CommitPlan) -> Written<StepFields> {
        let fields = [
            self.by_holon("saves", &plan.saves, |it| word(&DISPOSITIONS, it).into())?,
            self.by_holon("cannot_save", &plan.cannot_save, ToString::to_string)?,
            self.by_holon("cannot_link", &plan.cannot_link, ToString::to_string)?,
            self.by_holon("rejects", &plan.rejects, finding)?,
        ];
        let status = plan.status();
        let status = status.ok_or_else(|| unwritable("a commit both rejected and incomplete"))?;
        let mut lines = vec![("commit", status.to_string())];
        lines.extend(fields.into_iter().flatten());
        Ok(lines)
    }

    fn by_holon<T>(
        &self,
        field: &'static str,
        stated: &[(Var, T)],
        write: impl Fn(&T) -> String,
    ) -> Written<Option<Line>> {
        let mut grouped: BTreeMap<Var, Vec<String>> = BTreeMap::new();
        for (holon, item) in stated {
            grouped.entry(*holon).or_default().push(write(item));
        }
        let pairs = grouped.into_iter();
        let pairs = pairs.map(|(holon, items)| Ok((self.variable(holon)?, list(items))));
        let pairs = pairs.collect::<Written<Vec<_>>>()?;
        Ok((!pairs.is_empty()).then(|| (field, mapping(pairs))))
    }

    pub(super) fn claim(&self, claim: &Claim<Ref>) -> Written<Line> {
        Ok(match claim {
            Claim::Enumerated => ("listed", "true".to_owned()),
            Claim::Absent => ("gone", "true".to_owned()),
            Claim::SameVersion(other, true) => ("is", self.holon(other)?),
            Claim::SameVersion(other, false) => ("is_not", self.holon(other)?),
            Claim::Property(name, Some(it)) => ("has", one(member(name.as_str()), value(it))),
            Claim::Property(name, None) => ("lacks", member(name.as_str())),
            Claim::Related(name, all) => ("related", one(member(name.as_str()), self.all(all)?)),
            Claim::Edge(name, other, presence) => {
                let edge = one(member(name.as_str()), self.holon(other)?);
                (word(&EDGES, presence), edge)
            }
        })
    }

    pub(super) fn result(&self, expected: &ExpectedResult) -> Written<StepFields> {
        Ok(match expected {
            ExpectedResult::Succeeds => Vec::new(),
            ExpectedResult::Returns(it) => vec![("returns", self.payload(it)?)],
            ExpectedResult::FailsSaying(it) => vec![("fails_saying", quote(it))],
        })
    }

    pub(super) fn serialized(&self, value: impl Serialize) -> Written<String> {
        self.payload(&Payload::new(value)?)
    }

    pub(super) fn payload(&self, payload: &Payload) -> Written<String> {
        self.data(&decode(&payload.0)?)
    }

    fn data(&self, value: &Value) -> Written<String> {
        Ok(match value {
            Value::Nil => "null".to_owned(),
            Value::Boolean(truth) => truth.to_string(),
            Value::Integer(number) => number.to_string(),
            Value::F64(number) if number.is_finite() => format!("{number:?}"),
            Value::String(it) if it.is_str() => quote(it.as_str().unwrap_or_default()),
            Value::Binary(it) => one(BYTES, bytes(it)),
            Value::Array(items) => list(
                items
                    .iter()
                    .map(|it| self.data(it))
                    .collect::<Written<Vec<_>>>()?,
            ),
            Value::Map(fields) => match &fields[..] {
                [(tag, holon)] if matches!(tag.as_str(), Some(HOLON_ID | BYTES)) => {
                    let holon = holon.as_u64().filter(|_| tag.as_str() == Some(HOLON_ID));
                    let holon = holon.ok_or_else(|| unwritable(&format!("the field {tag}")))?;
                    one(HOLON_ID, self.variable(holon as Var)?)
                }
                fields => {
                    let fields = fields.iter().map(|(name, value)| {
                        let unnamed = || unwritable("a field whose name is not text");
                        Ok((quote(name.as_str().ok_or_else(unnamed)?), self.data(value)?))
                    });
                    mapping(fields.collect::<Written<Vec<_>>>()?)
                }
            },
            other => return Err(unwritable(&format!("the value {other:?}"))),
        })
    }
}

fn finding(finding: &ExpectedFinding) -> String {
    let rule = finding.rule.map_or(UNRESOLVED, |it| it.as_str()).to_owned();
    let subject = match &finding.subject {
        None => return rule,
        Some(Subject::Holon) => ("holon", "true".to_owned()),
        Some(Subject::Member(name)) => ("at", member(name)),
        Some(Subject::Property(name)) => ("property", member(name)),
        Some(Subject::Value(name)) => ("value", member(name)),
        Some(Subject::Relationship(name)) => ("relationship", member(name)),
    };
    mapping([("rule", rule), subject])
}

/// The files go into the case file, so that it stands alone.
pub(super) fn load(files: &ContentSet, expected: &ExpectedLoad) -> StepFields {
    let files = files.files_to_load.iter();
    let files = files.map(|it| {
        mapping([
            ("file", quote(&it.filename)),
            ("json", quote(&it.raw_contents)),
        ])
    });
    let mut lines = vec![("load", list(files))];
    lines.extend(expected.status.map(|it| ("status", it.to_string())));
    if let Some((holons, links)) = expected.figures {
        let figures = [("holons", holons.to_string()), ("links", links.to_string())];
        lines.push(("saves", mapping(figures)));
    }
    if !expected.errors.is_empty() {
        lines.push(("errors", list(expected.errors.iter().map(load_error))));
    }
    lines
}

fn load_error(error: &ExpectedLoadError) -> String {
    let mut fields = vec![("kind", error.kind.to_string())];
    fields.extend(error.key.as_deref().map(|it| ("key", quote(it))));
    fields.extend(error.file.as_deref().map(|it| ("file", quote(it))));
    if !error.mentions.is_empty() {
        fields.push(("mentions", list(error.mentions.iter().map(|it| quote(it)))));
    }
    mapping(fields)
}

fn bounds(bounds: &Bounds) -> String {
    let number = |it: Option<i64>| it.map_or_else(|| "null".to_owned(), |it| it.to_string());
    mapping([("min", number(bounds.min)), ("max", number(bounds.max))])
}

pub(super) fn type_claim(claim: &DescriptorClaim) -> Line {
    // The reader drops one `#`.
    let key = |key: &str| match key.starts_with('#') {
        true => quote(&format!("#{key}")),
        false => quote(key),
    };
    match claim {
        DescriptorClaim::Properties(names) => (
            "properties",
            list(names.iter().map(|it| member(it.as_str()))),
        ),
        DescriptorClaim::Relationships(names) => (
            "relationships",
            list(names.iter().map(|it| member(it.as_str()))),
        ),
        DescriptorClaim::Property { name, value_type } => {
            ("value_types", one(member(name.as_str()), key(value_type)))
        }
        DescriptorClaim::Variants { property, variants } => {
            let variants = list(variants.iter().map(|it| quote(it)));
            ("variants", one(member(property.as_str()), variants))
        }
        DescriptorClaim::Relationship {
            name,
            target_type,
            inverse,
        } => {
            let target = [
                ("type", key(target_type)),
                ("inverse", member(inverse.as_str())),
            ];
            ("targets", one(member(name.as_str()), mapping(target)))
        }
        DescriptorClaim::Definitional(name, truth) => (
            "definitional",
            one(member(name.as_str()), truth.to_string()),
        ),
        DescriptorClaim::Required(name, truth) => {
            ("required", one(member(name.as_str()), truth.to_string()))
        }
        DescriptorClaim::Default(name, it) => {
            let default = it.as_ref().map_or_else(|| "null".to_owned(), value);
            ("default", one(member(name.as_str()), default))
        }
        DescriptorClaim::Range(name, it) => ("range", one(member(name.as_str()), bounds(it))),
        DescriptorClaim::Cardinality(name, it) => {
            ("cardinality", one(member(name.as_str()), bounds(it)))
        }
        DescriptorClaim::Abstract(truth) => ("abstract", truth.to_string()),
        DescriptorClaim::AllowsAdditional {
            properties,
            relationships,
        } => {
            let both = [("properties", properties), ("relationships", relationships)];
            (
                "allows_additional",
                mapping(both.map(|(name, it)| (name, it.to_string()))),
            )
        }
    }
}
