//! Relationships as their members see them.

use holons_model::{HolonError, RelationshipName};

use super::{Descriptors, HAS_INVERSE, HolonGraph, TypeShape};

/// A declared relationship that points at the instances of a type.
pub(crate) struct Incoming<H> {
    pub descriptor: H,
    pub name: RelationshipName,
    pub inverse_name: RelationshipName,
}

/// Some relationships, each with what its inverse declares.
type Marked<H, T> = Vec<(Incoming<H>, T)>;

impl<G: HolonGraph> Descriptors<'_, G> {
    /// The relationships whose inverse starts at `source_type`, each with what `read` finds on that
    /// inverse. Only where it finds something is more read. `shape` is that of a type that extends
    /// `source_type`, and tells what is no inverse.
    pub(crate) fn incoming<T: Copy>(
        &self,
        source_type: G::Holon,
        shape: &TypeShape<G::Holon>,
        read: impl Fn(G::Holon) -> Result<Option<T>, HolonError>,
    ) -> Result<Marked<G::Holon, T>, HolonError> {
        let mut all = Vec::new();
        for inverse in self
            .graph
            .referrers(source_type, "SourceType", "SourceOf")?
        {
            let Some(inverse_name) = self.type_name(inverse)? else {
                continue;
            };
            let namesake = shape.relationships.named(&inverse_name);
            if namesake.is_some_and(|it| it.descriptor == inverse) {
                continue;
            }
            let Some(found) = read(inverse)? else {
                continue;
            };
            for descriptor in self.graph.referrers(inverse, HAS_INVERSE, "InverseOf")? {
                let incoming = Incoming {
                    descriptor,
                    name: RelationshipName(self.member_name(descriptor)?.into()),
                    inverse_name: RelationshipName(inverse_name.as_str().into()),
                };
                all.push((incoming, found));
            }
        }
        Ok(all)
    }

    /// Whether this is the type that all holon types extend.
    pub(crate) fn is_holon_root(&self, descriptor: G::Holon) -> Result<bool, HolonError> {
        Ok(self.type_name(descriptor)?.as_deref() == Some("HolonType"))
    }

    /// Whether the type of `holon` declares `name` with that inverse, and not merely a namesake.
    pub(crate) fn declares(
        &self,
        holon: G::Holon,
        name: &str,
        inverse_name: &RelationshipName,
    ) -> Result<bool, HolonError> {
        let [descriptor] = *self.graph.related(holon, super::DESCRIBED_BY)? else {
            return Ok(false);
        };
        let shape = self.shape(descriptor)?;
        let Some(declared) = shape.relationships.named(name) else {
            return Ok(false);
        };
        Ok(self.ends(declared.descriptor)?.inverse_name.as_ref() == Some(inverse_name))
    }
}
