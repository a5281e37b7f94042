//! What a load of import records saves.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use holons_model::{BaseValue, LoadRecord, LoadSet, PropertyMap, ToPropertyName};

use super::{DraftId, Model, Node, Phase};

impl Model {
    /// Stages every record, with its edges and defaults, ready for a commit.
    pub fn stage_records(&mut self, set: &LoadSet) -> Range<DraftId> {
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

    /// How many forward links the records make. A repeat counts where its relationship allows it.
    pub(crate) fn links_in(&self, set: &LoadSet) -> usize {
        let records = set.bundles.iter().flat_map(|it| &it.records);
        let mut edges = Vec::new();
        for (place, record) in records.enumerate() {
            let named = record.relationships.iter();
            edges.extend(
                named.flat_map(|it| it.targets.iter().map(move |key| (place, &it.name, key))),
            );
        }
        let mut seen = HashSet::with_capacity(edges.len());
        edges.retain(|it| !seen.insert(*it));
        if edges.is_empty() {
            return seen.len();
        }
        // A record's type may come in the same load.
        let mut staged = self.clone();
        let first = staged.stage_records(set).start;
        let declarations = edges.iter().filter_map(|(place, name, _)| {
            staged.declaration(Node::Draft(first + place), name.as_str())
        });
        seen.len() + declarations.filter(|it| it.allows_duplicates).count()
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
