//! Moves that make and end holons.

use holon_cases::model::{Node, SPACE};
use holon_cases::script::{Action, Ref};

use super::Generator;
use crate::Move;
use crate::catalog::Shape;

/// Required members may have required members of their own, without end.
const DEEPEST_REQUIREMENT: usize = 2;
const MOST_REQUIRED_MEMBERS: i64 = 8;

impl<'a> Generator<'a> {
    pub(super) fn create(&mut self) -> Option<()> {
        let shape = self.some_type().filter(|_| !self.dice.percent(12));
        let holon = self.create_as(shape, 0)?;
        for required in shape.iter().flat_map(|it| &it.required_sources) {
            if !self.slips() {
                self.supply(&holon, required);
            }
        }
        if self.dice.percent(30) && self.allows(Move::SetProperty) {
            self.set_property(holon);
        }
        Some(())
    }

    /// Stages a holon with what `shape` requires, barring slips.
    pub(super) fn create_as(&mut self, shape: Option<&'a Shape>, depth: usize) -> Option<Ref> {
        // Only holons without a type may be saved under one key.
        let namesake = (shape.is_none() && self.dice.percent(30)).then(|| self.used_key());
        let key = (namesake.flatten()).or_else(|| (!self.dice.percent(6)).then(|| self.key()));
        let holon = self.add(Action::Stage(key))?;
        let Some(shape) = shape else {
            return Some(holon);
        };
        // Before a holon has a type, it takes relationships that only a commit will question.
        if depth == 0 && self.slips() && self.allows(Move::Relate) {
            self.relate_as(holon.clone(), Some(shape));
        }
        self.add(Action::DescribedBy(
            holon.clone(),
            Ref::Key(shape.key.clone()),
        ));
        self.fill_in(&holon, shape, depth);
        Some(holon)
    }

    /// Gives the holon the required properties and members that it lacks.
    pub(super) fn fill_in(&mut self, holon: &Ref, shape: &'a Shape, depth: usize) -> Option<()> {
        let node = self.planner.node(holon)?;
        for property in shape.properties.iter().filter(|it| it.is_required) {
            if !self
                .planner
                .model
                .properties(node)
                .contains_key(&property.name)
                && !self.slips()
            {
                let value = self.valid_value(&property.rule);
                self.add(Action::With(holon.clone(), property.name.clone(), value));
            }
        }
        for declared in shape
            .relationships
            .iter()
            .filter(|_| depth < DEEPEST_REQUIREMENT)
        {
            let present = self
                .planner
                .model
                .targets(node, declared.name.as_str())
                .count();
            let least = MOST_REQUIRED_MEMBERS.min(*declared.cardinality.start());
            let mut members = Vec::new();
            for _ in present as i64..least {
                members.extend(self.fitting_member(node, declared, &members, depth + 1));
            }
            if !members.is_empty() && !self.slips() {
                self.add(Action::Relate(
                    holon.clone(),
                    declared.name.clone(),
                    members,
                ));
            }
        }
        Some(())
    }

    pub(super) fn transient(&mut self) -> Option<()> {
        if let Some(source) = self
            .subject(Self::is_transient)
            .filter(|_| self.dice.percent(70))
        {
            let staged = self.add(Action::StageFrom(source))?;
            return self.fill_in(&staged, self.shape(&staged)?, 0);
        }
        let key = self.key();
        let holon = self.add(Action::Transient(Some(key)))?;
        self.describe(holon)
    }

    pub(super) fn clone_holon(&mut self) -> Option<()> {
        let original = self.subject(|this, it| this.is_live(it) || this.is_saved(it))?;
        let key = self.key();
        self.add(Action::CloneAs(original, key)).map(drop)
    }

    /// An update, mostly followed at once by an edit of it.
    pub(super) fn update(&mut self) -> Option<()> {
        let original = self.saved_holon()?;
        let update = self.add(Action::Update(original))?;
        self.edit_update(update)
    }

    pub(super) fn edit_update(&mut self, update: Ref) -> Option<()> {
        if self.reorder(&update).is_some() {
            return Some(());
        }
        // Few saved holons have a link of the case's own, so the chance to remove one is taken.
        let links = self
            .planner
            .model
            .relationships(self.planner.node(&update)?);
        let is_linked = links.keys().any(|name| name.as_str() != "DescribedBy");
        if is_linked && self.allows(Move::Unrelate) && self.dice.percent(50) {
            return self.unrelate(update);
        }
        let edits = [
            Move::SetProperty,
            Move::Relate,
            Move::Unrelate,
            Move::Update,
        ];
        match Some(self.dice.one_of(edits)).filter(|it| self.allows(*it))? {
            Move::SetProperty => self.set_property(update),
            Move::Relate => self.relate(update),
            Move::Unrelate => self.unrelate(update),
            _ => Some(()),
        }
    }

    pub(super) fn abandon(&mut self) -> Option<()> {
        let holon = self.subject(Self::is_live)?;
        self.add(Action::Abandon(holon)).map(drop)
    }

    pub(super) fn delete(&mut self) -> Option<()> {
        let holon = if self.slips() && self.dice.percent(30) {
            self.planner.name(Node::Version(SPACE))?
        } else {
            self.saved_holon()?
        };
        self.add(Action::Delete(holon));
        self.check_space();
        Some(())
    }

    /// A saved holon, by its variable or by its key, which is how loaded ones are reached.
    pub(super) fn saved_holon(&mut self) -> Option<Ref> {
        if self.dice.percent(20) {
            let key = Ref::Key(self.dice.pick(&self.keys)?.clone());
            if self.planner.node(&key).is_some() {
                return Some(key);
            }
        }
        self.subject(Self::is_saved)
    }
}
