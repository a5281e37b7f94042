//! The holons of an example: one that runs into the change, and those that it needs to be valid.

use holons_model::BaseValue;

use super::trigger::{Deviation, Trigger};
use super::values::sample;
use crate::inspect::schema::{HolonType, Relationship, Schema};

/// A larger example would explain nothing.
const MOST_HOLONS: usize = 32;

pub(super) struct Planned<'a> {
    pub(super) key: String,
    pub(super) holon_type: &'a HolonType,
    pub(super) values: Vec<(&'a str, BaseValue)>,
    /// A property that it must not get by default.
    pub(super) removed_default: Option<&'a str>,
    pub(super) links: Vec<(&'a str, Target<'a>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target<'a> {
    Planned(usize),
    /// By its key.
    Provisioned(&'a str),
}

struct HolonPlanner<'a> {
    schema: &'a Schema,
    holons: Vec<Planned<'a>>,
}

/// Holons that `schema` should accept, of which the first has the trigger.
pub(super) fn plan<'a>(
    schema: &'a Schema,
    key: &str,
    trigger: &'a Trigger,
) -> Option<Vec<Planned<'a>>> {
    let holons = Vec::new();
    let mut planner = HolonPlanner { schema, holons };
    planner.commit(
        schema.holon_type(trigger.holon_type.as_deref().unwrap_or(key))?,
        trigger,
    )?;
    let mut next = 0;
    while next < planner.holons.len() {
        planner.give_members(next)?;
        planner.give_sources(next)?;
        next += 1;
    }
    Some(planner.holons)
}

impl<'a> HolonPlanner<'a> {
    fn commit(&mut self, holon_type: &'a HolonType, trigger: &'a Trigger) -> Option<()> {
        let (first, name) = (self.add(holon_type)?, trigger.name.as_str());
        let declared = holon_type.relationships.named(name);
        match &trigger.deviation {
            Deviation::Nothing => {}
            Deviation::RemovesDefault => self.holons[first].removed_default = Some(name),
            Deviation::Omits => self.holons[first].values.retain(|it| it.0 != name),
            Deviation::Has(value) => {
                let values = &mut self.holons[first].values;
                values.retain(|(other, _)| *other != name);
                values.push((name, value.clone()));
            }
            Deviation::Members(count) => {
                for _ in 0..*count {
                    let target = match declared {
                        Some(it) => self.new_target(first, it)?,
                        None => Target::Planned(self.add(holon_type)?),
                    };
                    self.holons[first].links.push((name, target));
                }
            }
            Deviation::Target(key) => {
                let target = match (key, declared.and_then(|it| it.target_type.as_ref())) {
                    (Some(key), _) => Target::Planned(self.add(self.schema.holon_type(key)?)?),
                    (None, Some(key)) => Target::Provisioned(key),
                    (None, None) => Target::Provisioned("TypeDescriptor"),
                };
                self.holons[first].links.push((name, target));
            }
            Deviation::Sources(count) => {
                let target = self.new_target(first, declared?)?;
                self.holons[first].links.push((name, target));
                for _ in 1..*count {
                    let source = self.add(holon_type)?;
                    self.holons[source].links.push((name, target));
                }
            }
        }
        Some(())
    }

    /// A holon with its required properties.
    fn add(&mut self, holon_type: &'a HolonType) -> Option<usize> {
        let index = self.holons.len();
        if index == MOST_HOLONS {
            return None;
        }
        let required = holon_type
            .properties
            .descriptors()
            .filter(|it| it.is_required);
        let values = required.filter(|it| it.name != "Key");
        let values = values.map(|it| Some((it.name.as_str(), sample(&it.value)?)));
        let stem = holon_type
            .key
            .split(|it: char| !it.is_alphanumeric())
            .next()?;
        let is_free = |key: &String| {
            self.schema.entry(key).is_none() && self.holons.iter().all(|it| it.key != *key)
        };
        let key = (1..)
            .map(|number| format!("{stem}{number}"))
            .find(is_free)?;
        self.holons.push(Planned {
            key,
            holon_type,
            values: values.collect::<Option<_>>()?,
            removed_default: None,
            links: Vec::new(),
        });
        Some(index)
    }

    /// A member that `source` does not have yet: a new holon, or else a type that fits.
    fn new_target(&mut self, source: usize, relationship: &'a Relationship) -> Option<Target<'a>> {
        let (schema, own_type) = (self.schema, self.holons[source].holon_type);
        let wanted = relationship.target_type.as_deref();
        let fitting = match wanted {
            Some(key) if !own_type.fits(relationship) => schema.concrete_types(key).next(),
            _ => Some(own_type),
        };
        if let Some(holon_type) = fitting {
            return self.add(holon_type).map(Target::Planned);
        }
        let entries = schema.entries.iter().rev();
        let fitting = entries.filter(|it| {
            it.ancestors
                .iter()
                .chain([&it.key])
                .any(|it| Some(&**it) == wanted)
        });
        let mut targets = fitting.map(|it| Target::Provisioned(&it.key));
        targets.find(|it| self.can_link(source, relationship, *it))
    }

    fn members(&self, source: usize, name: &str) -> i64 {
        self.holons[source]
            .links
            .iter()
            .filter(|it| it.0 == name)
            .count() as i64
    }

    fn sources(&self, target: Target<'_>, name: &str) -> i64 {
        self.holons
            .iter()
            .filter(|it| it.links.contains(&(name, target)))
            .count() as i64
    }

    fn can_link(&self, source: usize, relationship: &Relationship, target: Target<'_>) -> bool {
        let name = relationship.name.as_str();
        let most_sources = relationship
            .inverse
            .as_ref()
            .and_then(|it| it.cardinality.max);
        !self.holons[source].links.contains(&(name, target))
            && (relationship.cardinality.max).is_none_or(|max| self.members(source, name) < max)
            && most_sources.is_none_or(|max| self.sources(target, name) < max)
    }

    /// Holons that are there already serve first, so that needs in a circle come to an end.
    fn give_members(&mut self, source: usize) -> Option<()> {
        let relationships = self.holons[source].holon_type.relationships.descriptors();
        for it in relationships.filter(|it| it.name != "DescribedBy") {
            while self.members(source, &it.name) < it.cardinality.min {
                let others = (0..self.holons.len()).filter(|other| *other != source);
                let fitting = others.filter(|other| self.holons[*other].holon_type.fits(it));
                let known = fitting
                    .map(Target::Planned)
                    .find(|target| self.can_link(source, it, *target));
                let target = known.or_else(|| self.new_target(source, it))?;
                self.holons[source].links.push((&it.name, target));
            }
        }
        Some(())
    }

    fn give_sources(&mut self, index: usize) -> Option<()> {
        let target = Target::Planned(index);
        for (it, inverse) in self.schema.incoming(self.holons[index].holon_type) {
            while self.sources(target, &it.name) < inverse.cardinality.min {
                let has_it = |other: &usize| {
                    let theirs = self.holons[*other].holon_type.relationships.named(&it.name);
                    *other != index && theirs.is_some_and(|theirs| theirs.key == it.key)
                };
                let mut holders = (0..self.holons.len()).filter(has_it);
                let known = holders.find(|source| self.can_link(*source, it, target));
                let source = known.or_else(|| self.add(self.schema.holder(it)?))?;
                self.holons[source].links.push((&it.name, target));
            }
        }
        Some(())
    }
}
