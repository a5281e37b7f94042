//! The writer and the JSON Schema, against the reader.

use std::collections::BTreeSet;

use dance_engine::case_file::{FILE_FIELDS, read_cases};
use dance_source::Origin;
use dance_source::yaml::{Kind, Node, Scalar, read_text};
use holons_model::{BaseValue, HolonErrorKind, MapBytes, MapEnumValue, PropertyName, ToBaseValue};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRng, TestRunner};
use serde_json::{Value, json};

use super::vocabulary::{CASE_FIELDS, DISPOSITIONS, STEPS, rules};
use super::{CASE_FILE_SCHEMA, write_case_file};
use crate::planning::{Remarks, Slip};
use crate::script::{Action, Ref, Script};
use crate::steps::{ExpectedResult, Payload};

const SAMPLE: &str = include_str!("../../../dance-test/tests/files/version-1/sample.yaml");

/// The script as text, without its places.
fn meaning(script: &Script) -> String {
    let mut script = script.clone();
    script.origin = Origin::default();
    script.remarks = Remarks {
        allowed: script.remarks.allowed,
        ..Remarks::default()
    };
    (script.statements.iter_mut()).for_each(|it| it.origin = Origin::default());
    format!("{script:#?}")
}

fn rewritten(script: &Script, seed: Option<u64>) -> Script {
    let text = write_case_file(script, seed).unwrap();
    let read = read_text("a.yaml", &text, read_cases::<Script>);
    let (read, read_seed) = read
        .unwrap_or_else(|it| panic!("{text}\n{}", it[0]))
        .remove(0);
    assert_eq!(read_seed, seed);
    assert!(fits_schema(&text), "{text}");
    read
}

/// The fields that came after the sample.
const LATER: &str = "version: 1
cases:
  - name: limits
    allow: [untyped, no_effect]
    steps:
      - expect_type: Kite.HolonType
        required: {Span: true, Name: false}
        default: {Span: -3, Name: null, Shape: {enum: Delta}}
        range: {Span: {min: -5, max: 9}, Name: {max: 4}, Age: {}}
        cardinality: {Tails: {min: 1}}
";

#[test]
fn every_statement_reads_back_as_written() {
    let read = |text| read_text("a.yaml", text, read_cases::<Script>).unwrap();
    for (script, seed) in [SAMPLE, LATER].into_iter().flat_map(read) {
        let mut expected = Script {
            statements: Vec::new(),
            ..script.clone()
        };
        // Each claim about a type is written as a step of its own. The sample has them last.
        for statement in &script.statements {
            let mut actions = vec![statement.action.clone()];
            if let Action::ExpectType(holon, all) = &statement.action {
                let alone = |claim| crate::prelude::ExpectedDescriptor {
                    claims: vec![claim],
                };
                let claims = all.claims.iter().cloned();
                actions = claims
                    .map(|it| Action::ExpectType(holon.clone(), alone(it)))
                    .collect();
            }
            // The writer spells out a status that the fields imply.
            if let Action::Commit(plan) = &mut actions[0] {
                plan.is_incomplete =
                    plan.status() == Some(crate::prelude::ExpectedCommitStatus::Incomplete);
            }
            for action in actions {
                let id = expected.push(Origin::default(), action);
                expected.statements[id].fails_with = statement.fails_with;
            }
        }
        assert_eq!(meaning(&rewritten(&script, seed)), meaning(&expected));
    }
}

#[test]
fn every_value_reads_back_as_written() {
    let traps = "(no|On|null|~|007|1\\.0|1e3|-|<<|\\$a|#a|=a|holon0|a: b|a #b| a |\\x00|\\u{85}|\\u{feff}|\r\n|)";
    let text = || prop_oneof![traps, "(?s).{0,12}", "[ -~]{0,6}", "[a-z]{1100}"];
    let value = prop_oneof![
        text().prop_map(String::to_base_value),
        text().prop_map(|it| MapEnumValue(it.into()).to_base_value()),
        any::<Vec<u8>>().prop_map(|it| MapBytes(it).to_base_value()),
        any::<i64>().prop_map(i64::to_base_value),
        any::<bool>().prop_map(bool::to_base_value),
    ];
    let config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let check = |(key, name, value, float): (String, String, BaseValue, f64)| {
        let mut script = Script {
            name: "it".to_owned(),
            ..Script::default()
        };
        let data = json!({ name.clone(): [key, float, u64::MAX] });
        let (zome, function) = ("z".to_owned(), "f".to_owned());
        for action in [
            Action::Stage(Some(key.clone())),
            Action::With(Ref::Holon(0), PropertyName(name.into()), value),
            Action::Lookup(key.clone()),
            Action::DescribedBy(Ref::Holon(2), Ref::Key(key)),
            Action::Call {
                zome,
                function,
                input: Payload::new(data).unwrap(),
                expected: ExpectedResult::Succeeds,
            },
        ] {
            script.push(Origin::default(), action);
        }
        prop_assert_eq!(meaning(&rewritten(&script, None)), meaning(&script));
        Ok(())
    };
    let inputs = (text(), text(), value, any::<f64>());
    TestRunner::new_with_rng(config, rng)
        .run(&inputs, check)
        .unwrap();
}

fn schema() -> Value {
    serde_json::from_str(CASE_FILE_SCHEMA).unwrap()
}

#[test]
fn the_schema_has_the_words_of_the_reader() {
    fn words(value: &Value) -> BTreeSet<&str> {
        match value["properties"].as_object() {
            Some(fields) => fields.keys().map(String::as_str).collect(),
            None => value["anyOf"][0]["enum"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(Value::as_str)
                .collect(),
        }
    }
    let schema = schema();
    let of = |name: &str| words(&schema["definitions"][name]);
    assert_eq!(words(&schema), FILE_FIELDS.iter().copied().collect());
    assert_eq!(of("case"), CASE_FIELDS.iter().copied().collect());
    assert_eq!(
        of("error"),
        HolonErrorKind::ALL.iter().map(|it| it.as_str()).collect()
    );
    assert_eq!(of("rule"), rules().map(|it| it.0).collect());
    assert_eq!(of("slip"), Slip::ALL.map(Slip::word).into());
    assert_eq!(of("disposition"), DISPOSITIONS.map(|it| it.0).into());
    for (word, fields) in STEPS {
        assert_eq!(
            of(&format!("{word}_step")),
            fields.iter().chain([word]).copied().collect()
        );
    }
    let steps = schema["definitions"]["step"]["anyOf"].as_array().unwrap();
    assert_eq!(steps.len(), 1 + STEPS.len());
}

#[test]
fn the_schema_and_the_reader_accept_and_refuse_alike() {
    assert!(fits_schema(SAMPLE));
    for (right, wrong) in [
        ("version: 1\n", "version: 2\n"),
        ("- load_core", "- load_cor"),
        ("Count: -7", "Count: 1.5"),
        ("Count: -7", "Count: [1]"),
        ("{enum: Red}", "{enun: Red}"),
        ("key: Copy", "as: Copy"),
        ("listed: true", "listed: false"),
        ("expect_count: 3", "expect_count: -3"),
        ("fails_with: HolonNotFound", "fails_with: Lost"),
        ("holons: 1, links: 1", "holons: 1"),
        ("follow: Needs", "follow: [Needs]"),
        ("- delete: Soup", "- {delete: Soup, begin: null}"),
    ] {
        let text = SAMPLE.replace(right, wrong);
        assert!(
            read_text("a.yaml", &text, read_cases::<Script>).is_err(),
            "{wrong}"
        );
        assert!(!fits_schema(&text), "{wrong}");
    }
}

fn fits_schema(text: &str) -> bool {
    static SCHEMA: std::sync::LazyLock<Value> = std::sync::LazyLock::new(schema);
    let value = read_text("a.yaml", text, |_, root| Some(as_json(root))).unwrap();
    fits(&value, &SCHEMA, &SCHEMA)
}

fn as_json(node: &Node) -> Value {
    match &node.kind {
        Kind::List(items) => items.iter().map(as_json).collect(),
        Kind::Map(pairs) => pairs
            .iter()
            .map(|(k, v)| (k.text().unwrap(), as_json(v)))
            .collect(),
        _ if node.is_blank() || node.is_null() => Value::Null,
        Kind::Plain(text) if !matches!(Scalar::of_plain(text), Ok(Scalar::Text(_)) | Err(_)) => {
            serde_json::from_str(text).unwrap()
        }
        _ => json!(node.text()),
    }
}

/// Validates with the few keywords that the schema uses, and panics at any other.
fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let all = |rule: &Value| {
        rule.as_array()
            .cloned()
            .unwrap_or_else(|| vec![rule.clone()])
    };
    let fields = || value.as_object().into_iter().flatten();
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let Some(keywords) = schema.as_object() else {
        return schema == true;
    };
    keywords
        .iter()
        .all(|(keyword, rule)| match keyword.as_str() {
            "$schema" | "title" | "description" | "definitions" => true,
            "$ref" => fits(
                value,
                root.pointer(&rule.as_str().unwrap()[1..]).unwrap(),
                root,
            ),
            "anyOf" => rule
                .as_array()
                .unwrap()
                .iter()
                .any(|it| fits(value, it, root)),
            "enum" => all(rule).contains(value),
            "type" => all(rule)
                .iter()
                .any(|it| it == kind || (it == "number" && value.is_number())),
            "pattern" if rule == "^\\$" => value.as_str().is_none_or(|it| it.starts_with('$')),
            "minimum" => value.as_f64().is_none_or(|it| Some(it) >= rule.as_f64()),
            "minItems" => value
                .as_array()
                .is_none_or(|it| Some(it.len() as u64) >= rule.as_u64()),
            "items" => value
                .as_array()
                .into_iter()
                .flatten()
                .all(|it| fits(it, rule, root)),
            "required" => all(rule)
                .iter()
                .all(|it| value.get(it.as_str().unwrap()).is_some()),
            "properties" => {
                fields().all(|(name, it)| rule.get(name).is_none_or(|rule| fits(it, rule, root)))
            }
            "additionalProperties" => fields()
                .all(|(name, it)| schema["properties"].get(name).is_some() || fits(it, rule, root)),
            other => panic!("the keyword {other} is not checked"),
        })
}
