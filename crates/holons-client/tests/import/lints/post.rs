//! A sound schema, and a notation for editing it and its Core.
//!
//! Edits are parted by `;`. A holon goes by its key, or by the name in its key.
//!
//! - `A Name = JSON` sets a property, and `null` removes it.
//! - `A Name -> B C` sets a relationship's targets, and `+>` adds to them.
//! - `A key KEY` renames a holon everywhere, `A type B` retypes it, and `A field NAME` adds a field.
//! - `A copy KEY` adds a copy to the package, which is named after its key.

use std::sync::LazyLock;

use dance_source::Diagnostic;
use holons_client::lint_descriptors;
use serde_json::{Value, json};

use crate::package::{bundled_core, without_notes};
use crate::support::content;

const CORE: &str = "MAP Core Schema-v0.0.7";

const POST: &str = r#"
    HolonSpace copy Parcel.HolonType; Parcel ComponentOf -> Post; Parcel copy Van.HolonType;
    Description copy Weight.PropertyType; Weight ComponentOf -> Post;
    Weight copy Label.PropertyType; Weight copy Speed.PropertyType;
    MapIntegerValueType copy Grams.IntegerValueType; Grams ComponentOf -> Post;
    MapStringValueType copy Line.StringValueType; Line ComponentOf -> Post;
    DeletionSemantic.MapEnumValueType copy Service.MapEnumValueType; Service ComponentOf -> Post;
    Allow copy Service.MapEnumValueType.Slow; Slow ComponentOf -> Post;
    Slow copy Service.MapEnumValueType.Fast; Service Variants -> Slow Fast;
    Grams Constraints -> Light Heavy; Line Constraints -> Short Long;
    Weight ValueType -> Grams; Label ValueType -> Line; Speed ValueType -> Service;
    Weight IsValueRequired = true; Label IsValueRequired = true; Speed IsValueRequired = true;
    DependsOn copy (Van.HolonType)-[Carries]->(Parcel.HolonType); Carries ComponentOf -> Post;
    Dependents copy (Parcel.HolonType)-[Rides]->(Van.HolonType); Rides ComponentOf -> Post;
    Carries SourceType -> Van; Carries TargetType -> Parcel; Carries HasInverse -> Rides;
    Rides SourceType -> Parcel; Rides TargetType -> Van;
    Carries DeletionSemantic = null; Rides DeletionSemantic = null;
    Parcel InstanceProperties -> Weight Label Speed; Van InstanceRelationships -> Carries"#;

#[derive(Clone)]
struct Holons {
    all: Vec<Value>,
    in_core: usize,
}

/// The warnings about the schema after `edits`, and the key that `holon` has by then.
pub fn warnings_after(edits: &str, holon: &str) -> (Vec<Diagnostic>, String) {
    static SOUND: LazyLock<Holons> = LazyLock::new(|| Holons::new().edited(POST));
    let holons = SOUND.clone().edited(edits);
    let (core, own) = holons.all.split_at(holons.in_core);
    let file = |name, holons| content(&[(name, &json!({ "holons": holons }).to_string())]);
    let warnings = lint_descriptors(&file("post.json", own), [&file("core.json", core)]);
    (without_notes(warnings.unwrap()), holons.key(holon))
}

impl Holons {
    fn new() -> Self {
        let mut all = Vec::new();
        for file in bundled_core().files_to_load {
            let file: Value = serde_json::from_str(&file.raw_contents).unwrap();
            all.extend_from_slice(file["holons"].as_array().unwrap());
        }
        let in_core = all.len();
        all.push(
            json!({"key": "Post", "type": "Schema.HolonType", "properties": {"SchemaName": "Post"},
            "relationships": [{"name": "DependsOn", "target": CORE}]}),
        );
        for (key, length) in [("Short.MinimumLength", 3), ("Long.MaximumLength", 40)] {
            let kind = format!("{}.StringValueConstraint", key.split_once('.').unwrap().1);
            all.push(json!({"key": key, "type": kind, "properties": {"ConstraintLength": length}}));
        }
        for (key, number) in [("Light.MinimumValue", 5), ("Heavy.MaximumValue", 900)] {
            let kind = format!("{}.IntegerValueConstraint", key.split_once('.').unwrap().1);
            let properties =
                json!({"ConstraintIntegerValue": number, "ConstraintIsInclusive": true});
            all.push(json!({"key": key, "type": kind, "properties": properties}));
        }
        Self { all, in_core }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = if name == "Core" { CORE } else { name };
        let last = |test: &dyn Fn(&str) -> bool| {
            (self.all.iter()).rposition(|it| test(it["key"].as_str().unwrap()))
        };
        last(&|key| key == name).or_else(|| last(&|key| name_in(key) == name))
    }

    fn key(&self, name: &str) -> String {
        let key = self.find(name).and_then(|it| self.all[it]["key"].as_str());
        key.unwrap_or(name).to_owned()
    }

    fn edited(mut self, edits: &str) -> Self {
        edits.split(';').for_each(|edit| self.edit(edit));
        self
    }

    fn edit(&mut self, edit: &str) {
        let words = Vec::from_iter(edit.split_whitespace());
        let Some((name, rest)) = words.split_first() else {
            return;
        };
        let at = self.find(name).expect(edit);
        match *rest {
            [name, "=", ref value @ ..] => {
                self.all[at]["properties"][name] =
                    serde_json::from_str(&value.join(" ")).expect(edit);
            }
            [name, arrow @ ("->" | "+>"), ref targets @ ..] => {
                let targets = Vec::from_iter(targets.iter().map(|it| self.key(it)));
                let mut links = self.all[at]["relationships"]
                    .as_array()
                    .cloned()
                    .unwrap_or_default();
                links.retain(|it| arrow == "+>" || it["name"] != name);
                links.extend(targets.iter().map(|it| json!({"name": name, "target": it})));
                self.all[at]["relationships"] = links.into();
            }
            ["type", descriptor] => self.all[at]["type"] = self.key(descriptor).into(),
            ["field", name] => self.all[at][name] = json!("anything"),
            ["key", key] => {
                let (old, new) = (self.all[at]["key"].to_string(), json!(key).to_string());
                self.all =
                    serde_json::from_str(&json!(self.all).to_string().replace(&old, &new)).unwrap();
            }
            ["copy", key] => {
                let mut copy = self.all[at].clone();
                copy["key"] = key.into();
                for property in ["TypeName", "SchemaName"] {
                    if let Some(value) = copy["properties"].get_mut(property) {
                        *value = name_in(key).into();
                    }
                }
                self.all.push(copy);
            }
            _ => panic!("not an edit: {edit}"),
        }
    }
}

fn name_in(key: &str) -> &str {
    match Vec::from_iter(key.split(['[', ']']))[..] {
        [_, name, _] => name,
        _ => match Vec::from_iter(key.split('.'))[..] {
            [_, _, variant] => variant,
            ref parts => parts[0],
        },
    }
}
