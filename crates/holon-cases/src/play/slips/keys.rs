//! Holons that are saved under another key than their type's key rule makes. No commit minds.

use crate::model::{Node, Provenance};
use crate::planning::Slip;
use crate::play::player::Player;

impl Player<'_> {
    /// Looks at the versions that were saved since it last did.
    pub(super) fn warn_of_keys(&mut self) {
        let model = &self.holons.model;
        let first = std::mem::replace(&mut self.slip_state.versions_seen, model.versions.len());
        let saved = (first..model.versions.len())
            .filter(|it| model.versions[*it].provenance == Provenance::Saved);
        let reader = model.reader();
        let warning = saved.map(Node::Version).find_map(|holon| {
            let (rule, key) = reader.derived_key(holon).ok()??;
            (model.key(holon) != Some(&key) && !model.belongs_to_schema(holon)).then(|| {
                let (name, rule) = (model.name(holon), model.name(rule));
                Slip::OtherKey.warning(
                    format!("{name:?} is saved under another key than {key:?}, which {rule} makes for it"),
                    "give it that key, or correct the values that the rule reads",
                )
            })
        });
        self.warn(warning);
    }
}
