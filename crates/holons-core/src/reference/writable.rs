//! Writing a holon through a reference.

use holons_model::{HolonError, ToBaseValue, ToPropertyName, ToRelationshipName};

use super::Located;
use crate::HolonReference;

/// Edits of a transient or live staged holon. Any other holon gives `NotAccessible`.
///
/// A refused edit changes nothing.
pub trait WritableHolon: Located {
    /// Sets a property. On an update this makes a new version.
    fn with_property_value(
        &mut self,
        name: impl ToPropertyName,
        value: impl ToBaseValue,
    ) -> Result<&mut Self, HolonError> {
        let (context, place) = self.locate();
        let value = Some(value.to_base_value());
        context.edit(place)?.set(name.to_property_name(), value)?;
        Ok(self)
    }

    /// Removes a property, whether or not it is set. On an update this makes a new version.
    fn remove_property_value(
        &mut self,
        name: impl ToPropertyName,
    ) -> Result<&mut Self, HolonError> {
        let (context, place) = self.locate();
        context.edit(place)?.set(name.to_property_name(), None)?;
        Ok(self)
    }

    /// Appends members to a relationship.
    ///
    /// A staged holon takes only live staged and saved members and, once it is described, only
    /// the relationships that its type allows.
    fn add_related_holons(
        &mut self,
        name: impl ToRelationshipName,
        holons: Vec<HolonReference>,
    ) -> Result<&mut Self, HolonError> {
        let (context, place) = self.locate();
        let name = name.to_relationship_name();
        context.edit(place)?.add(&name, &holons)?;
        Ok(self)
    }

    /// Removes every occurrence of `holons` from a relationship that the holon has.
    ///
    /// A holon that is not itself a member stands for the members that are other versions of it.
    fn remove_related_holons(
        &mut self,
        name: impl ToRelationshipName,
        holons: Vec<HolonReference>,
    ) -> Result<&mut Self, HolonError> {
        let (context, place) = self.locate();
        let name = name.to_relationship_name();
        context.edit(place)?.remove(&name, &holons)?;
        Ok(self)
    }

    /// Makes `descriptor` the holon's one type, and fills in the type's required defaults.
    fn with_descriptor(
        &mut self,
        descriptor: impl Into<HolonReference>,
    ) -> Result<&mut Self, HolonError> {
        let (context, place) = self.locate();
        context.edit(place)?.describe(&descriptor.into())?;
        Ok(self)
    }
}
