//! A JSON Schema of one hApp's case files, from which an editor completes and checks them.
//!
//! It finds less than the reader does, since it knows no names. It refuses two odd spellings that the
//! reader takes: a number or `true` in quotes, and a column in place of a field's name.

mod input;
mod parts;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use dance_engine::case_file::{FILE_FIELDS, Vocabulary, Word};
use serde_json::{Value, json};
use zome_probe::Shape;

use self::input::input_of;
use self::parts::{closed, one_or_many, or_stand_in, reference, stand_in};
use self::words::field;
use crate::app::App;
use crate::script::Script;
use crate::steps::WORDS;

/// The input of each function of one name. A callback's is not learnt.
type Inputs = Vec<Arc<Shape>>;

/// What the opening of every such schema holds.
pub const TITLE: &str = "dance-test cases on a hApp";

/// The schema's text, in draft 7, which editors know best.
pub fn schema_of(app: &App) -> String {
    let mut functions: BTreeMap<&str, Inputs> = BTreeMap::new();
    for zome in &app.catalog.zomes {
        for name in &zome.functions {
            let is_offered = !zome.code.is_integrity && zome.offered().any(|it| it == name);
            let input = if is_offered {
                zome.input(name)
            } else {
                Shape::Any.into()
            };
            functions.entry(name).or_default().push(input);
        }
    }
    let file = object(&[FILE_FIELDS, Script::SHARED_FIELDS].concat(), &["version"]);
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": TITLE,
        "allOf": [file],
        "definitions": {
            "case": object(Script::CASE_FIELDS, &["name", "steps"]),
            "step": step(&functions),
            "steps": one_or_many(reference("step")),
            "stand_in": stand_in(),
        },
    });
    format!("{schema:#}\n")
}

fn object(fields: &[&str], required: &[&str]) -> Value {
    closed(fields.iter().map(|it| (*it, field(it))), required)
}

fn step(functions: &BTreeMap<&str, Inputs>) -> Value {
    let with_fields = WORDS.iter().map(|(word, fields): &Word| {
        let mut step = object(&[&[*word], *fields].concat(), &[word]);
        if ["call", "run_scheduled"].contains(word) {
            let known = or_stand_in(json!({ "enum": Vec::from_iter(functions.keys()) }));
            step["properties"][word]["anyOf"] = known["anyOf"].clone();
        }
        if *word == "call" {
            step["allOf"] = functions
                .iter()
                .map(|(name, it)| call_of(name, it))
                .collect();
        }
        step
    });
    let alone = json!({ "enum": ["await_agreement", "heal", "upgrade"] });
    json!({ "anyOf": Vec::from_iter(with_fields.chain([alone, reference("stand_in")])) })
}

fn call_of(function: &str, inputs: &Inputs) -> Value {
    let shown = Vec::from_iter(inputs.iter().map(ToString::to_string)).join(", or ");
    let input = json!({ "description": shown, "anyOf": Vec::from_iter(inputs.iter().map(|it| input_of(it))) });
    // No `input` is required, since a case that is skipped may lack one.
    json!({
        "if": { "properties": { "call": { "const": function } }, "required": ["call"] },
        "then": { "properties": { "input": input } },
    })
}
