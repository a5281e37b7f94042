//! Moves that edit one holon.

use holon_cases::model::Node;
use holon_cases::script::{Action, Ref};
use holons_model::{PropertyName, RelationshipName, ToBaseValue};

use super::Generator;
use crate::Move;
use crate::catalog::{Relationship, Shape};

/// Names that no type is likely to declare.
const OTHER_PROPERTIES: [&str; 2] = ["Scribble", "Tally"];
const OTHER_RELATIONSHIPS: [&str; 2] = ["Resembles", "Shuns"];

impl<'a> Generator<'a> {
    pub(super) fn set_property(&mut self, holon: Ref) -> Option<()> {
        let shape = self.shape(&holon);
        let declared = shape.and_then(|it| self.dice.pick(&it.properties));
        let takes_others = shape.is_none_or(|it| it.allows_other_properties);
        let wants_other = self.slips() || takes_others && self.dice.percent(50);
        let (name, value) = match declared.filter(|_| !wants_other) {
            _ if self.dice.percent(8) => ("Key", self.key().to_base_value()),
            Some(it) if self.slips() || self.slips() => {
                (it.name.as_str(), self.doubtful_value(&it.rule))
            }
            Some(it) => (it.name.as_str(), self.valid_value(&it.rule)),
            None if takes_others || wants_other => {
                (self.dice.one_of(OTHER_PROPERTIES), self.any_value())
            }
            None => ("Key", self.key().to_base_value()),
        };
        self.add(Action::With(holon, PropertyName(name.into()), value))
            .map(drop)
    }

    pub(super) fn remove_property(&mut self, holon: Ref) -> Option<()> {
        let properties = self.planner.model.properties(self.planner.node(&holon)?);
        let mut names: Vec<PropertyName> = properties.keys().cloned().collect();
        if self.dice.percent(70) {
            names.retain(|name| name.as_str() != "Key");
        }
        names.push(PropertyName(OTHER_PROPERTIES[0].into()));
        let name = self.dice.pick(&names)?.clone();
        self.add(Action::Without(holon, name)).map(drop)
    }

    pub(super) fn describe(&mut self, holon: Ref) -> Option<()> {
        let current = self.shape(&holon).filter(|_| self.dice.percent(30));
        let shape = current.or_else(|| self.some_type())?;
        self.add(Action::DescribedBy(
            holon.clone(),
            Ref::Key(shape.key.clone()),
        ))?;
        self.fill_in(&holon, shape, 0)
    }

    pub(super) fn relate(&mut self, holon: Ref) -> Option<()> {
        let shape = self.shape(&holon);
        if shape.is_none() && self.planner.catalog.concrete.len() > 1 && self.dice.percent(60) {
            return None;
        }
        self.relate_as(holon, shape)
    }

    /// Adds members under a name that is, or by mistake is not, one of `shape`'s.
    pub(super) fn relate_as(&mut self, holon: Ref, shape: Option<&'a Shape>) -> Option<()> {
        let node = self.planner.node(&holon)?;
        let is_untyped = self.shape(&holon).is_none();
        let takes_others = is_untyped || shape.is_some_and(|it| it.allows_other_relationships);
        let wants_other = self.slips() || takes_others && self.dice.percent(50);
        let mut members = Vec::new();
        let name = match shape.filter(|_| !wants_other) {
            Some(shape) => {
                let with_built_in = self.dice.percent(6);
                let mut declared: Vec<&Relationship> = shape.relationships.iter().collect();
                declared.retain(|it| it.is_built_in() == with_built_in);
                let declared = *self.dice.pick(&declared)?;
                let present = self
                    .planner
                    .model
                    .targets(node, declared.name.as_str())
                    .count();
                let room = declared.cardinality.end().saturating_sub(present as i64);
                let room = room + i64::from(room < 3 && self.slips());
                for _ in 0..self.dice.one_of([1, 1, 2, 3]).min(room) {
                    let avoided = if self.dice.percent(85) {
                        &members[..]
                    } else {
                        &[]
                    };
                    let member = match self.slips() {
                        true => self.subject(|_, _| true),
                        false => self.fitting_member(node, declared, avoided, 1),
                    };
                    members.extend(member);
                }
                declared.name.clone()
            }
            None => {
                let name = self.other_relationship(shape);
                members.extend(match name.as_str() {
                    "DescribedBy" => self.some_type().map(|it| Ref::Key(it.key.clone())),
                    _ => self.subject(|this, it| this.is_live(it) || this.is_saved(it)),
                });
                name
            }
        };
        members.first()?;
        self.add(Action::Relate(holon, name, members)).map(drop)
    }

    fn other_relationship(&mut self, shape: Option<&Shape>) -> RelationshipName {
        let inverses: Vec<&String> = shape.iter().flat_map(|it| &it.inverse_names).collect();
        let name = match self.dice.pick(&inverses) {
            _ if self.dice.percent(15) => "DescribedBy",
            Some(inverse) if self.dice.percent(40) => inverse,
            _ => self.dice.one_of(OTHER_RELATIONSHIPS),
        };
        RelationshipName(name.into())
    }

    /// A holon that fits `declared`, made for the purpose if need be.
    pub(super) fn fitting_member(
        &mut self,
        holon: Node,
        declared: &'a Relationship,
        avoided: &[Ref],
        depth: usize,
    ) -> Option<Ref> {
        let catalog = self.planner.catalog;
        if declared.name.as_str() == "DescribedBy" {
            return self.some_type().map(|it| Ref::Key(it.key.clone()));
        }
        let mut options = self.holons(|this, it| {
            (this.is_live(it)
                || this.is_saved(it)
                || this.is_transient(it) && this.is_transient(holon))
                && declared.fits(&this.planner.model, it)
        });
        if declared.fitting_types.is_empty() {
            options.extend(declared.fitting_keys.iter().cloned().map(Ref::Key));
        }
        options.retain(|it| !avoided.contains(it));
        let wants_new = options.is_empty() || self.dice.percent(15);
        match self.dice.pick(&declared.fitting_types) {
            Some(fitting) if wants_new && self.allows(Move::Create) => {
                self.create_as(catalog.shapes.get(fitting), depth)
            }
            _ => self.dice.pick(&options).cloned(),
        }
    }

    /// Names `member` or, as often, another version of it.
    fn some_version(&mut self, member: Node) -> Option<Ref> {
        let root = self.planner.model.root_of(member);
        let others = self.holons(|this, it| {
            it != member && root.is_some() && this.planner.model.root_of(it) == root
        });
        match !others.is_empty() && self.dice.percent(50) {
            true => self.dice.pick(&others).cloned(),
            false => self.planner.name(member),
        }
    }

    pub(super) fn unrelate(&mut self, holon: Ref) -> Option<()> {
        let node = self.planner.node(&holon)?;
        let mut held = self.planner.model.relationships(node);
        if !self.slips() {
            held.remove("DescribedBy");
        }
        let held: Vec<_> = held.into_iter().collect();
        let (name, members) = match self.dice.pick(&held) {
            _ if self.slips() => {
                let name = self.other_relationship(self.shape(&holon));
                (name, vec![self.subject(|_, _| true)?])
            }
            Some((name, _)) if self.dice.percent(15) => {
                (name.clone(), vec![self.subject(|_, _| true)?])
            }
            Some((name, members)) => {
                let chosen = match self.dice.percent(25) {
                    true => members,
                    false => std::slice::from_ref(self.dice.pick(members)?),
                };
                (
                    name.clone(),
                    chosen
                        .iter()
                        .filter_map(|it| self.some_version(*it))
                        .collect(),
                )
            }
            None => return None,
        };
        members.first()?;
        self.add(Action::Unrelate(holon, name, members)).map(drop)
    }
}
