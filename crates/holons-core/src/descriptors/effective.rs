//! A type with all that it inherits, as data for a client.

use holons_model::{EffectiveDescriptor, EffectiveProperty, EffectiveRelationship, HolonError};

use super::shape::PropertyShape;
use super::{Descriptors, HolonGraph, RelationshipShape};

impl<G: HolonGraph> Descriptors<'_, G> {
    /// Everything that `descriptor` declares or inherits.
    pub fn effective(&self, descriptor: G::Holon) -> Result<EffectiveDescriptor, HolonError> {
        let shape = self.shape(descriptor)?;
        let properties = shape.properties.in_order.iter();
        let relationships = shape.relationships.in_order.iter();
        Ok(EffectiveDescriptor {
            type_name: self.type_name(descriptor)?.unwrap_or_default(),
            is_abstract: shape.is_abstract,
            allows_additional_properties: shape.allows_additional_properties,
            allows_additional_relationships: shape.allows_additional_relationships,
            properties: properties
                .map(|it| self.effective_property(it))
                .collect::<Result<_, _>>()?,
            relationships: relationships
                .map(|it| self.effective_relationship(it))
                .collect::<Result<_, _>>()?,
        })
    }

    fn effective_property(
        &self,
        property: &PropertyShape<G::Holon>,
    ) -> Result<EffectiveProperty, HolonError> {
        let rule = self.value_rule(property.descriptor)?;
        Ok(EffectiveProperty {
            name: property.name.clone(),
            is_required: property.is_required,
            default: property.default.clone(),
            value_kind: rule.kind,
            value_type: rule.value_type.clone(),
            variants: rule.variants.clone(),
            min: rule.min,
            max: rule.max,
        })
    }

    fn effective_relationship(
        &self,
        relationship: &RelationshipShape<G::Holon>,
    ) -> Result<EffectiveRelationship, HolonError> {
        let descriptor = relationship.descriptor;
        let ends = self.ends(descriptor)?;
        Ok(EffectiveRelationship {
            name: relationship.name.clone(),
            inverse_name: ends.inverse_name.clone(),
            is_definitional: self.flag(descriptor, "IsDefinitional")?,
            is_ordered: self.flag(descriptor, "IsOrdered")?,
            allows_duplicates: ends.rules.allows_duplicates,
            min: relationship.min,
            max: relationship.max,
            inverse_max: ends.inverse_max,
            target_type: ends.target_type.map(|it| self.graph.identity(it)),
            target_descriptor: ends.target_type.map(|it| self.graph.reference(it)),
        })
    }
}
