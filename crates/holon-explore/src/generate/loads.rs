//! The move that loads an import file.

use holon_cases::script::{Action, Ref};
use holons_model::{BaseValue, ContentSet, FileData};
use serde_json::{Map, Value, json};

use super::Generator;
use crate::catalog::{Relationship, Shape};

impl<'a> Generator<'a> {
    pub(super) fn load(&mut self) -> Option<()> {
        let mut loaded = Vec::new();
        for _ in 0..=self.dice.below(3) {
            loaded.push((self.plain_key(), self.some_type()?));
        }
        let records: Vec<Value> = loaded
            .iter()
            .map(|(key, shape)| self.record(key, shape, &loaded))
            .collect();
        let file = FileData {
            filename: "records.json".to_owned(),
            raw_contents: json!({ "holons": records }).to_string(),
        };
        let files = ContentSet {
            files_to_load: vec![file],
        };
        self.add(Action::Load(files, Default::default()))?;
        self.check_space();
        Some(())
    }

    /// The fields are in alphabetical order, so the text is the same whether or not `serde_json`
    /// is built to keep the order of insertion.
    fn record(&mut self, key: &str, shape: &'a Shape, loaded: &[(String, &Shape)]) -> Value {
        let mut properties = Map::new();
        for property in shape
            .properties
            .iter()
            .filter(|it| it.name.as_str() != "Key")
        {
            if !property.is_required && self.dice.percent(70) {
                continue;
            }
            let value = match self.slips() {
                true => self.doubtful_value(&property.rule),
                false => self.valid_value(&property.rule),
            };
            let value = match value {
                BaseValue::StringValue(text) if text.0.len() < 1000 => json!(text.0),
                BaseValue::EnumValue(token) => json!(token.0.0),
                BaseValue::IntegerValue(number) => json!(number.0),
                BaseValue::BooleanValue(truth) => json!(truth.0),
                _ => continue,
            };
            properties.insert(property.name.to_string(), value);
        }
        properties.sort_keys();
        let mut relationships = Vec::new();
        for declared in shape.relationships.iter().filter(|it| !it.is_built_in()) {
            let targets = self.load_targets(declared, loaded);
            if !targets.is_empty() {
                relationships.push(json!({"name": declared.name.as_str(), "target": targets}));
            }
        }
        json!({"key": key, "properties": properties, "relationships": relationships, "type": shape.key})
    }

    fn load_targets(
        &mut self,
        declared: &Relationship,
        loaded: &[(String, &Shape)],
    ) -> Vec<String> {
        let planner = &self.planner;
        let is_fitting_type = |shape: &Shape| {
            let mut fitting = declared.fitting_types.iter();
            fitting.any(|it| planner.catalog.shapes[it].key == shape.key)
        };
        let is_fitting_key = |key: &&String| {
            let saved = planner.node(&Ref::Key((*key).clone()));
            saved.is_some_and(|it| declared.fits(&planner.model, it))
        };
        let fresh = loaded
            .iter()
            .filter(|it| is_fitting_type(it.1))
            .map(|it| &it.0);
        let saved = self.keys.iter().filter(is_fitting_key);
        let mut options: Vec<String> = fresh.chain(saved).cloned().collect();
        if self.slips() {
            options.extend(self.dice.pick(&self.keys).cloned());
        }
        let count = (*declared.cardinality.start()).max(self.dice.below(3) as i64);
        let mut targets = Vec::new();
        while !options.is_empty() && (targets.len() as i64) < count.min(*declared.cardinality.end())
        {
            let target = options.remove(self.dice.below(options.len()));
            options.retain(|it| *it != target);
            targets.push(target);
        }
        targets
    }
}
