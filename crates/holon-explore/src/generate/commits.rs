//! Commits, and the corrections that follow one that is not complete.

use holon_cases::model::Node;
use holon_cases::script::{Action, Ref};
use holons_model::{PropertyName, RelationshipName, Rule, ToBaseValue, ToPropertyName};

use super::Generator;
use crate::Move;
use crate::predict::Finding;

impl Generator<'_> {
    pub(super) fn commit(&mut self) -> Option<()> {
        if self.holons(Self::is_live).is_empty() && !self.slips() {
            return None;
        }
        self.add(Action::Commit(Default::default()));
        self.check_space();
        if !self.planner.model.is_open {
            return self.look_up_namesakes();
        }
        match self.dice.below(10) {
            0 => Some(()),
            1 => self.add(Action::Begin).map(drop),
            _ => self.retry(),
        }
    }

    fn retry(&mut self) -> Option<()> {
        let mut findings = self.planner.findings();
        findings.dedup_by_key(|it| (it.draft, it.rule));
        for finding in &findings {
            self.correct(finding);
        }
        let is_stuck = |this: &Self, holon| matches!(holon, Node::Draft(it) if this.is_live(holon) && this.planner.model.node_failure(it).is_some());
        for holon in self.holons(is_stuck) {
            self.give_up(holon);
        }
        self.add(Action::Commit(Default::default()));
        self.check_space();
        // A link that failed fails again, so only a new transaction gets any further.
        if self.planner.model.is_open && self.dice.percent(70) {
            self.add(Action::Begin);
        }
        Some(())
    }

    fn correct(&mut self, finding: &Finding) -> Option<Ref> {
        let node = Some(Node::Draft(finding.draft)).filter(|it| self.is_live(*it))?;
        let holon = self.planner.name(node)?;
        let (shape, name) = (self.planner.shape(node)?, finding.member.as_deref());
        let action = match (finding.rule, name, name.and_then(|it| shape.property(it))) {
            _ if self.dice.percent(25) => return self.give_up(holon),
            (Rule::KeyUniqueness, ..) => {
                Action::With(holon, "Key".to_property_name(), self.key().to_base_value())
            }
            (Rule::NoUndescribedProperties | Rule::BaseValueKindMatchesArray, Some(name), _) => {
                Action::Without(holon, PropertyName(name.into()))
            }
            (_, _, Some(it)) => Action::With(holon, it.name.clone(), self.valid_value(&it.rule)),
            (_, Some(name), None) => {
                let mut required = shape.required_sources.iter();
                if let Some(required) = required.find(|it| it.inverse.as_str() == name) {
                    return self.supply(&holon, required).map(|()| holon);
                }
                let members = self.planner.model.members(node, name).into_iter();
                let members: Vec<Ref> = members.filter_map(|it| self.planner.name(it)).collect();
                if !members.is_empty() {
                    let name = RelationshipName(name.into());
                    self.add(Action::Unrelate(holon.clone(), name, members));
                }
                self.fill_in(&holon, shape, 1);
                return Some(holon);
            }
            _ => return self.give_up(holon),
        };
        self.add(action)
    }

    fn give_up(&mut self, holon: Ref) -> Option<Ref> {
        self.allows(Move::Abandon)
            .then(|| self.add(Action::Abandon(holon)))?
    }
}
