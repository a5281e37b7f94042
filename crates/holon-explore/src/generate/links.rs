//! Moves that only some schemas give cause for.

use holon_cases::model::RequiredSource;
use holon_cases::script::{Action, Ref};

use super::Generator;
use crate::Move;
use crate::catalog::Shape;

/// Each source may need sources of its own, which only a correction gives it.
const MOST_SUPPLIED: i64 = 4;

impl Generator<'_> {
    /// Makes the holons that must have `member` in a relationship.
    pub(super) fn supply(&mut self, member: &Ref, required: &RequiredSource) -> Option<()> {
        (self.allows(Move::Create) && self.allows(Move::Relate)).then_some(())?;
        let can_have_it = |shape: &&Shape| {
            let declared = shape.relationship(required.name.as_str());
            !shape.is_abstract && declared.is_some_and(|it| it.inverse == required.inverse)
        };
        let shapes: Vec<&Shape> = self
            .planner
            .catalog
            .shapes
            .values()
            .filter(can_have_it)
            .collect();
        for _ in 0..required.least.min(MOST_SUPPLIED) {
            let shape = *self.dice.pick(&shapes)?;
            let source = self.create_as(Some(shape), 1)?;
            self.add(Action::Relate(
                source,
                required.name.clone(),
                vec![member.clone()],
            ));
        }
        Some(())
    }

    /// Moves a member to the end, where the order matters and the update can keep its id.
    pub(super) fn reorder(&mut self, update: &Ref) -> Option<()> {
        (self.allows(Move::Relate) && self.allows(Move::Unrelate)).then_some(())?;
        let (model, node) = (&self.planner.model, self.planner.node(update)?);
        let mut lists = Vec::from_iter(model.relationships(node));
        lists.retain(|(name, members)| {
            let declaration = model.declaration(node, name.as_str());
            members.len() > 1 && declaration.is_some_and(|it| it.is_ordered && !it.is_definitional)
        });
        if lists.is_empty() || self.dice.percent(30) {
            return None;
        }
        let (name, members) = self.dice.pick(&lists)?;
        let member = vec![self.planner.name(*self.dice.pick(members)?)?];
        self.add(Action::Unrelate(
            update.clone(),
            name.clone(),
            member.clone(),
        ))?;
        self.add(Action::Relate(update.clone(), name.clone(), member))
            .map(drop)
    }
}
