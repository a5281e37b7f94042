//! The provisioned types, read once from the model into what generating and predicting need.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use holon_cases::model::{Model, Node, RequiredSource, SPACE, VersionId};
use holons_model::{PropertyName, RelationshipName};

use crate::value_rule::ValueRule;

/// The Integrity limits, with room for a key.
const LONGEST_NAME: usize = 128;
const MOST_PROPERTIES: usize = 255;

/// The one reason to leave a type out that is no fault in it.
const SCHEMA_CONTENT: &str = "its instances are schema content";

pub(super) struct Catalog {
    /// The space as each case finds it.
    pub(super) model: Model,
    /// The types that generated holons may have, abstract ones included.
    pub(super) shapes: BTreeMap<VersionId, Shape>,
    /// Those that are not abstract.
    pub(super) concrete: Vec<VersionId>,
    /// The key of each holon type that no case uses, and why.
    pub(super) left_out: Vec<(String, &'static str)>,
}

/// What a type asks of its instances.
pub(super) struct Shape {
    pub(super) key: String,
    pub(super) is_abstract: bool,
    pub(super) allows_other_properties: bool,
    pub(super) allows_other_relationships: bool,
    pub(super) properties: Vec<Property>,
    pub(super) relationships: Vec<Relationship>,
    /// The names under which links come back to its instances.
    pub(super) inverse_names: BTreeSet<String>,
    pub(super) required_sources: Vec<RequiredSource>,
}

pub(super) struct Property {
    pub(super) name: PropertyName,
    pub(super) is_required: bool,
    pub(super) rule: ValueRule,
}

pub(super) struct Relationship {
    pub(super) name: RelationshipName,
    pub(super) inverse: RelationshipName,
    pub(super) target_type: Option<Node>,
    pub(super) cardinality: RangeInclusive<i64>,
    /// How many lineages may have one member.
    pub(super) most_sources: Option<i64>,
    pub(super) allows_duplicates: bool,
    /// The concrete types whose instances fit.
    pub(super) fitting_types: Vec<VersionId>,
    /// The keys of a few provisioned holons that fit.
    pub(super) fitting_keys: Vec<String>,
}

impl Shape {
    pub(super) fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|it| it.name.as_str() == name)
    }

    pub(super) fn relationship(&self, name: &str) -> Option<&Relationship> {
        self.relationships
            .iter()
            .find(|it| it.name.as_str() == name)
    }
}

impl Relationship {
    /// Whether Core gives it to every type.
    pub(super) fn is_built_in(&self) -> bool {
        ["DescribedBy", "Predecessor", "OwnedBy"].contains(&self.name.as_str())
    }

    /// Whether `member`, or its descriptor, is or extends the target type.
    pub(super) fn fits(&self, model: &Model, member: Node) -> bool {
        if member == Node::Version(SPACE) && self.name.as_str() == "OwnedBy" {
            return true;
        }
        let Some(wanted) = self.target_type else {
            return true;
        };
        let mut starts = [member]
            .into_iter()
            .chain(model.targets(member, "DescribedBy"));
        starts.any(|start| model.chain(start).any(|it| it == wanted))
    }
}

impl Catalog {
    /// Reads the types among the versions from `first` on.
    pub(super) fn read(model: &Model, first: VersionId) -> Self {
        let all = || (0..model.versions.len()).map(Node::Version);
        let (mut shapes, mut left_out) = (BTreeMap::new(), Vec::new());
        for id in (first..model.versions.len()).filter(|id| is_holon_type(model, *id)) {
            match read_shape(model, Node::Version(id)) {
                Ok(shape) => drop(shapes.insert(id, shape)),
                Err(why) => left_out.push((model.name(Node::Version(id)).to_owned(), why)),
            }
        }
        let concrete = shapes.iter().filter(|(_, shape)| !shape.is_abstract);
        let mut catalog = Self {
            model: model.clone(),
            concrete: concrete.map(|(id, _)| *id).collect(),
            shapes,
            left_out,
        };
        let relationships = catalog.shapes.values_mut();
        for relationship in relationships.flat_map(|shape| &mut shape.relationships) {
            let is_fit = |id: &VersionId| {
                let mut chain = model.chain(Node::Version(*id));
                chain.any(|it| Some(it) == relationship.target_type)
            };
            relationship.fitting_types = catalog.concrete.iter().copied().filter(is_fit).collect();
            let fitting = all().rev().filter(|it| relationship.fits(model, *it));
            let keys = fitting.filter_map(|it| model.key(it)).take(4);
            relationship.fitting_keys = keys.map(str::to_owned).collect();
        }
        catalog
    }

    /// The types that are left out because they cannot be read, and why.
    pub(super) fn unreadable(&self) -> impl Iterator<Item = &(String, &'static str)> {
        self.left_out
            .iter()
            .filter(|(_, why)| *why != SCHEMA_CONTENT)
    }

    pub(super) fn shape(&self, descriptor: Node) -> Option<&Shape> {
        match descriptor {
            Node::Version(id) => self.shapes.get(&id),
            Node::Draft(_) => None,
        }
    }
}

fn is_holon_type(model: &Model, id: VersionId) -> bool {
    let reaches = |start, name| {
        model
            .chain(start)
            .any(|it| model.type_name(it) == Some(name))
    };
    let holon = Node::Version(id);
    reaches(holon, "HolonType")
        || model
            .type_of(holon)
            .is_some_and(|it| reaches(it, "MetaHolonType"))
}

/// The shape, or why no case can use the type.
fn read_shape(model: &Model, descriptor: Node) -> Result<Shape, &'static str> {
    const SHARED_NAME: &str = "two of its members have one name";
    let extends = |name| {
        model
            .chain(descriptor)
            .any(|it| model.type_name(it) == Some(name))
    };
    if extends("Schema") || extends("MetaTypeDescriptor") {
        return Err(SCHEMA_CONTENT);
    }
    let flag = |name| model.has_own_flag(descriptor, name);
    let properties = members(model, descriptor, "InstanceProperties").ok_or(SHARED_NAME)?;
    let relationships = members(model, descriptor, "InstanceRelationships").ok_or(SHARED_NAME)?;
    let property = |(name, member): (&str, Node)| {
        Some(Property {
            name: PropertyName(name.into()),
            is_required: model.is_required(member),
            rule: ValueRule::read(model, member)?,
        })
    };
    let shape = Shape {
        key: model.key(descriptor).ok_or("it has no key")?.to_owned(),
        is_abstract: flag("IsAbstractType"),
        allows_other_properties: flag("AllowsAdditionalProperties"),
        allows_other_relationships: flag("AllowsAdditionalRelationships"),
        properties: properties
            .into_iter()
            .map(property)
            .collect::<Option<_>>()
            .ok_or("the value type of a property cannot be read")?,
        relationships: relationships
            .into_iter()
            .map(|(name, member)| read_relationship(model, name, member))
            .collect::<Option<_>>()
            .ok_or("a relationship has no inverse, or a cardinality that cannot be read")?,
        inverse_names: inverse_names(model, descriptor),
        required_sources: model.required_sources(descriptor),
    };
    let is_structural = |name| shape.relationship(name).is_some();
    let makes_schema = ["ComponentOf", "Extends", "HasInverse"].map(is_structural);
    let relationships = || shape.relationships.iter().map(|it| it.name.as_str());
    let mut names = relationships().chain(shape.properties.iter().map(|it| it.name.as_str()));
    let faults = [
        (makes_schema.contains(&true), SCHEMA_CONTENT),
        (
            !extends("HolonType") || !is_structural("DescribedBy"),
            "it does not extend HolonType",
        ),
        (
            relationships().any(|it| shape.inverse_names.contains(it)),
            "a relationship has the name of an inverse that comes back to it",
        ),
        (
            names.any(|it| it.len() > LONGEST_NAME) || shape.properties.len() > MOST_PROPERTIES,
            "its members are past the limits of a node",
        ),
    ];
    drop(names);
    let fault = faults.into_iter().find(|(applies, _)| *applies);
    fault.map_or(Ok(shape), |(_, why)| Err(why))
}

/// What a type lists or inherits, unless two members share a name.
fn members<'a>(model: &'a Model, descriptor: Node, list: &'a str) -> Option<Vec<(&'a str, Node)>> {
    let mut members: Vec<(&str, Node)> = Vec::new();
    for (name, member) in model.declared(descriptor, list) {
        match members.iter().find(|(other, _)| *other == name) {
            None => members.push((name, member)),
            Some((_, other)) if *other == member => {}
            Some(_) => return None,
        }
    }
    Some(members)
}

fn read_relationship(model: &Model, name: &str, member: Node) -> Option<Relationship> {
    let (least, most) = model.cardinality(member)?;
    let least = if name == "OwnedBy" { 0 } else { least };
    let inverse = model.targets(member, "HasInverse").next()?;
    Some(Relationship {
        name: RelationshipName(name.into()),
        inverse: RelationshipName(model.type_name(inverse)?.into()),
        target_type: model.targets(member, "TargetType").next(),
        cardinality: least..=most.unwrap_or(i64::MAX),
        most_sources: model.cardinality(inverse)?.1,
        allows_duplicates: model.flag(member, "AllowsDuplicates").unwrap_or(false),
        fitting_types: Vec::new(),
        fitting_keys: Vec::new(),
    })
}

fn inverse_names(model: &Model, descriptor: Node) -> BTreeSet<String> {
    model
        .chain(descriptor)
        .flat_map(|ancestor| model.members(ancestor, "TargetOf"))
        .flat_map(|incoming| model.targets(incoming, "HasInverse"))
        .filter_map(|inverse| Some(model.type_name(inverse)?.to_owned()))
        .collect()
}
