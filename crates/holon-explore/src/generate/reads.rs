//! Moves that only read. They go through the client's caches, which `expect_saved` does not.

use holon_cases::script::{Action, Ref};
use holon_cases::steps::Claim;
use holons_model::ToRelationshipName;

use super::Generator;
use crate::Move;

impl Generator<'_> {
    pub(super) fn look_up(&mut self) -> Option<()> {
        let key = self.dice.pick(&self.keys)?.clone();
        let is_unsaved = self.planner.model.key_holders(&key).next().is_none();
        if is_unsaved && self.dice.percent(50) {
            return None;
        }
        self.add(Action::Lookup(key)).map(drop)
    }

    /// Asks for a key that several saved holons share, which `look_up` seldom hits.
    pub(super) fn look_up_namesakes(&mut self) -> Option<()> {
        let is_shared = |key: &&String| self.planner.model.heads_with_key(key).len() > 1;
        let key = self.keys.iter().rfind(is_shared)?.clone();
        if !self.allows(Move::Lookup) || self.dice.percent(50) {
            return None;
        }
        self.add(Action::Lookup(key)).map(drop)
    }

    /// The planner fills in what each read must see.
    pub(super) fn read(&mut self) -> Option<()> {
        let holon = match self.dice.percent(75) {
            true => self.saved_holon()?,
            false => self.subject(|_, _| true)?,
        };
        let (model, node) = (&self.planner.model, self.planner.node(&holon)?);
        let mut names: Vec<_> = model.relationships(node).into_keys().collect();
        names.extend(
            names
                .clone()
                .into_iter()
                .filter(|it| it.as_str() != "DescribedBy"),
        );
        names.push("Successor".to_relationship_name());
        if let Some(shape) = self.planner.shape(node) {
            names.extend(
                self.dice
                    .pick(&shape.relationships)
                    .map(|it| it.name.clone()),
            );
        }
        let name = self.dice.pick(&names)?.clone();
        let properties: Vec<_> = model.properties(node).keys().cloned().collect();
        let action = match self.dice.below(12) {
            0 => Action::ExpectCount(0),
            1 => Action::ExpectType(Ref::Key(self.some_type()?.key.clone()), Default::default()),
            2..4 => {
                let property = self.dice.pick(&properties)?.clone();
                Action::Expect(holon, Claim::Property(property, None))
            }
            4..8 => Action::Query(holon, name, None),
            _ => Action::Expect(holon, Claim::Related(name, Vec::new())),
        };
        self.add(action).map(drop)
    }
}
