//! What a load of import records saves.

use std::collections::HashMap;
use std::ops::Range;

use holons_model::{BaseValue, LoadRecord, LoadSet, PropertyMap, ToPropertyName};

use super::{DraftId, Model, Node, Phase};

impl Model {
    /// Stages every record, with its edges and defaults, ready for a commit.
    pub(crate) fn stage_records(&mut self, set: &LoadSet) -> Range<DraftId> {
        let records: Vec<&LoadRecord> = set.bundles.iter().flat_map(|it| &it.records).collect();
        let drafts = self.drafts.len()..self.drafts.len() + records.len();
        let mut by_key: HashMap<&str, Node> = HashMap::new();
        for record in &records {
            let mut properties = record.properties.clone();
            properties.insert(
                "Key".to_property_name(),
                BaseValue::StringValue(record.key.as_str().into()),
            );
            by_key.insert(
                &record.key,
                Node::Draft(self.add_draft(Phase::Live, properties)),
            );
        }
        for (draft, record) in drafts.clone().zip(&records) {
            for edges in &record.relationships {
                for key in &edges.targets {
                    let target = *by_key
                        .entry(key)
                        .or_insert_with(|| Node::Version(self.look_up(key)));
                    self.drafts[draft]
                        .relationships
                        .entry(edges.name.clone())
                        .or_default()
                        .push(target);
                }
            }
        }
        self.fill_defaults(drafts.clone());
        drafts
    }

    /// Defaults are themselves properties of descriptors, so all are read before any is written.
    fn fill_defaults(&mut self, drafts: Range<DraftId>) {
        let mut defaults: HashMap<Node, PropertyMap> = HashMap::new();
        let described: Vec<(DraftId, Node)> = drafts
            .filter_map(|draft| Some((draft, self.type_of(Node::Draft(draft))?)))
            .collect();
        for (_, descriptor) in &described {
            defaults
                .entry(*descriptor)
                .or_insert_with(|| self.defaults(*descriptor));
        }
        for (draft, descriptor) in described {
            for (name, value) in &defaults[&descriptor] {
                self.drafts[draft]
                    .properties
                    .entry(name.clone())
                    .or_insert_with(|| value.clone());
            }
        }
    }
}
