//! The members that a type declares or inherits.

use std::collections::BTreeMap;
use std::rc::Rc;

use holons_model::{BaseValue, HolonError, PropertyMap, PropertyName, RelationshipName};

use super::{Descriptors, HAS_INVERSE, HolonGraph};

/// What every instance of a type is checked against. What only some instances need, a value
/// type or the ends of a relationship, is read separately.
pub(crate) struct TypeShape<H> {
    pub is_abstract: bool,
    pub is_schema: bool,
    pub allows_additional_properties: bool,
    pub allows_additional_relationships: bool,
    pub properties: Members<PropertyShape<H>>,
    pub relationships: Members<RelationshipShape<H>>,
}

/// Members with distinct names, ancestors' first.
pub(crate) struct Members<M> {
    pub in_order: Vec<M>,
    positions: BTreeMap<String, usize>,
}

pub(crate) struct PropertyShape<H> {
    pub descriptor: H,
    pub name: PropertyName,
    pub is_required: bool,
    pub default: Option<BaseValue>,
}

pub(crate) struct RelationshipShape<H> {
    pub descriptor: H,
    pub name: RelationshipName,
    pub min: i64,
    pub max: Option<i64>,
}

/// The far end of a declared relationship.
pub(crate) struct RelationshipEnds<H> {
    pub target_type: Option<H>,
    pub inverse_name: Option<RelationshipName>,
    pub inverse_min: i64,
    pub inverse_max: Option<i64>,
    pub rules: LinkRules,
}

/// How the members of a relationship become links. The default is for one that is not declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkRules {
    /// Whether a member may repeat.
    pub allows_duplicates: bool,
    /// Whether a link leads to the root of the member's lineage, and not to the version named.
    pub binds_lineage: bool,
    /// Whether the link back leads to the root of the source's lineage.
    pub inverse_binds_lineage: bool,
}

impl<H> TypeShape<H> {
    pub fn refuses_property(&self, name: &str) -> bool {
        name != "Key" && !self.allows_additional_properties && self.properties.named(name).is_none()
    }
}

impl<M> Members<M> {
    pub fn named(&self, name: &str) -> Option<&M> {
        self.in_order.get(*self.positions.get(name)?)
    }
}

impl<G: HolonGraph> Descriptors<'_, G> {
    pub(crate) fn shape(
        &self,
        descriptor: G::Holon,
    ) -> Result<Rc<TypeShape<G::Holon>>, HolonError> {
        self.shapes.get_or(descriptor, || {
            let properties = self.members(descriptor, "InstanceProperties", |member, name| {
                let is_required = self.nearest(member, |it| self.boolean(it, "IsValueRequired"))?;
                Ok(PropertyShape {
                    descriptor: member,
                    name: PropertyName(name.into()),
                    is_required: is_required.unwrap_or(false),
                    default: self.graph.property(member, "DefaultValue")?,
                })
            })?;
            let relationships =
                self.members(descriptor, "InstanceRelationships", |member, name| {
                    let (min, max) = self.cardinality(member)?;
                    Ok(RelationshipShape {
                        descriptor: member,
                        name: RelationshipName(name.into()),
                        // A holon belongs to its space without saying so.
                        min: if name == "OwnedBy" { 0 } else { min },
                        max,
                    })
                })?;
            Ok(Rc::new(TypeShape {
                is_abstract: self.flag(descriptor, "IsAbstractType")?,
                is_schema: self.is_kind(descriptor, "Schema")?,
                allows_additional_properties: self
                    .flag(descriptor, "AllowsAdditionalProperties")?,
                allows_additional_relationships: self
                    .flag(descriptor, "AllowsAdditionalRelationships")?,
                properties,
                relationships,
            }))
        })
    }

    fn members<M>(
        &self,
        descriptor: G::Holon,
        relationship: &str,
        read: impl Fn(G::Holon, &str) -> Result<M, HolonError>,
    ) -> Result<Members<M>, HolonError> {
        let mut holons = Vec::new();
        let mut members = Members {
            in_order: Vec::new(),
            positions: BTreeMap::new(),
        };
        for &ancestor in self.chain(descriptor)?.iter().rev() {
            for &member in self.graph.related(ancestor, relationship)?.iter() {
                let name = self.member_name(member)?;
                match members.positions.get(&name) {
                    Some(&position) if holons.get(position) == Some(&member) => {}
                    Some(_) => {
                        return Err(HolonError::DuplicateInheritedDeclaration(format!(
                            "{} has two {relationship} named {name}",
                            self.graph.identity(descriptor)
                        )));
                    }
                    None => {
                        members.in_order.push(read(member, &name)?);
                        members.positions.insert(name, holons.len());
                        holons.push(member);
                    }
                }
            }
        }
        Ok(members)
    }

    pub(crate) fn ends(
        &self,
        relationship: G::Holon,
    ) -> Result<Rc<RelationshipEnds<G::Holon>>, HolonError> {
        self.ends.get_or(relationship, || {
            let mut ends = RelationshipEnds {
                target_type: self.single(relationship, "TargetType")?,
                inverse_name: None,
                inverse_min: 0,
                inverse_max: None,
                rules: LinkRules {
                    allows_duplicates: self.flag(relationship, "AllowsDuplicates")?,
                    binds_lineage: self.binds_lineage(relationship)?,
                    inverse_binds_lineage: false,
                },
            };
            if let Some(inverse) = self.single(relationship, HAS_INVERSE)? {
                ends.inverse_name = Some(RelationshipName(self.member_name(inverse)?.into()));
                (ends.inverse_min, ends.inverse_max) = self.cardinality(inverse)?;
                ends.rules.inverse_binds_lineage = self.binds_lineage(inverse)?;
            }
            Ok(Rc::new(ends))
        })
    }

    /// Whether the links of a relationship or an inverse lead to the roots of lineages.
    pub fn binds_lineage(&self, relationship: G::Holon) -> Result<bool, HolonError> {
        let binding = self.graph.property(relationship, "TargetBinding")?;
        match binding.map(|it| it.to_string()).as_deref() {
            None | Some("Version") => Ok(false),
            Some(_) if !self.has_setting(relationship, "TargetBinding")? => Ok(false),
            Some("Lineage") => Ok(true),
            Some(other) => Err(HolonError::ValidationError(format!(
                "TargetBinding of {} is {other:?}, and not Version or Lineage",
                self.graph.identity(relationship)
            ))),
        }
    }

    /// How the members that `holon` has in `name` become links.
    pub fn link_rules(&self, holon: G::Holon, name: &str) -> Result<LinkRules, HolonError> {
        let Some(descriptor) = self.described_by(holon)? else {
            return Ok(LinkRules::default());
        };
        match self.shape(descriptor)?.relationships.named(name) {
            Some(declared) => Ok(self.ends(declared.descriptor)?.rules),
            None => Ok(LinkRules::default()),
        }
    }

    /// The name of the link that points back along `name` from its members to an instance of
    /// `descriptor`. A relationship that the type merely tolerates has none.
    pub fn inverse_name(
        &self,
        descriptor: G::Holon,
        name: &str,
    ) -> Result<Option<RelationshipName>, HolonError> {
        let shape = self.shape(descriptor)?;
        match shape.relationships.named(name) {
            Some(declared) => match &self.ends(declared.descriptor)?.inverse_name {
                Some(inverse_name) => Ok(Some(inverse_name.clone())),
                None => Err(HolonError::MissingRequiredRelationship(format!(
                    "{} has no {HAS_INVERSE}",
                    self.graph.identity(declared.descriptor)
                ))),
            },
            None if shape.allows_additional_relationships => Ok(None),
            None => Err(HolonError::DescriptorDeclarationNotFound(format!(
                "{} has no relationship {name}",
                self.graph.identity(descriptor)
            ))),
        }
    }

    /// Whether `descriptor` declares `name`, and the order of its members matters.
    pub fn is_ordered(&self, descriptor: G::Holon, name: &str) -> Result<bool, HolonError> {
        match self.shape(descriptor)?.relationships.named(name) {
            Some(declared) => self.flag(declared.descriptor, "IsOrdered"),
            None => Ok(false),
        }
    }

    /// Whether `holon`, whose type has `shape`, is a schema or a component of one.
    pub(crate) fn is_schema_content(
        &self,
        holon: G::Holon,
        shape: &TypeShape<G::Holon>,
    ) -> Result<bool, HolonError> {
        Ok(shape.is_schema || !self.graph.related(holon, "ComponentOf")?.is_empty())
    }

    /// Whether `holon` is the space of MAP's bootstrap, which owns itself and comes with Core.
    pub fn is_bootstrap_space(&self, holon: G::Holon) -> Result<bool, HolonError> {
        match *self.graph.related(holon, super::DESCRIBED_BY)? {
            [descriptor] if *self.graph.related(holon, "OwnedBy")? == [holon] => {
                self.is_kind(descriptor, "HolonSpace")
            }
            _ => Ok(false),
        }
    }

    /// The defaults of the required properties of `descriptor` that `present` lacks.
    pub fn missing_defaults(
        &self,
        descriptor: G::Holon,
        present: &PropertyMap,
    ) -> Result<Vec<(PropertyName, BaseValue)>, HolonError> {
        let mut defaults = Vec::new();
        for property in &self.shape(descriptor)?.properties.in_order {
            if let (true, Some(default)) = (property.is_required, &property.default)
                && !present.contains_key(property.name.as_str())
            {
                defaults.push((property.name.clone(), default.clone()));
            }
        }
        Ok(defaults)
    }
}
