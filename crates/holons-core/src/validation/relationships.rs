//! The rules about relationships: their names, their targets and their sizes.

use std::collections::HashSet;

use holons_model::{BrokenBound, HolonError, RelationshipName, Rule};

use super::{Assessment, SpaceGraph, Validator, as_count};
use crate::descriptors::{DESCRIBED_BY, RelationshipShape, TypeShape};

impl<G: SpaceGraph> Validator<'_, G> {
    pub(super) fn check_relationships(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
        shape: &TypeShape<G::Holon>,
        with_targets: bool,
    ) -> Result<(), HolonError> {
        for name in it.staged.relationships.keys() {
            match shape.relationships.named(name.as_str()) {
                Some(declared) if with_targets => self.check_targets(it, declared)?,
                Some(_) => {}
                None => self.check_undeclared(it, descriptor, shape, name)?,
            }
        }
        Ok(())
    }

    fn check_undeclared(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
        shape: &TypeShape<G::Holon>,
        name: &RelationshipName,
    ) -> Result<(), HolonError> {
        if self.graph.related(it.holon, name.as_str())?.is_empty() {
            return Ok(());
        }
        let subject = it.relationship(name.as_str(), None);
        // A link does not record its direction, so not even an open type may write an inverse.
        if self.descriptors.inverse_names(descriptor)?.contains(name)
            || self.descriptors.inverse_names(it.holon)?.contains(name)
        {
            let text = format!("has {name}, which is an inverse; write it from the other end");
            it.report(Rule::RelationshipOccurrenceBinding, subject, &text);
        } else if !shape.allows_additional_relationships {
            let descriptor = self.graph.identity(descriptor);
            let text = format!("has the relationship {name}, which {descriptor} does not declare");
            it.report(Rule::AdditionalRelationshipPolicy, subject, &text);
        }
        Ok(())
    }

    fn check_targets(
        &self,
        it: &mut Assessment<G::Holon>,
        declared: &RelationshipShape<G::Holon>,
    ) -> Result<(), HolonError> {
        let name = declared.name.as_str();
        let ends = self.descriptors.ends(declared.descriptor)?;
        let (members, mut seen) = (self.graph.related(it.holon, name)?, HashSet::new());
        let is_first = |it: &&G::Holon| !ends.rules.allows_duplicates || seen.insert(**it);
        for &target in members.iter().filter(is_first) {
            // The space holon is older than any schema, so it has no descriptor.
            let is_own_space = name == "OwnedBy" && self.graph.is_space(target);
            if let Some(target_type) = ends.target_type
                && !is_own_space
                && !self.fits(target, target_type)?
            {
                let target = self.graph.identity(target);
                let expected = self.graph.identity(target_type);
                let text = format!("has {target} in {name}, which takes only {expected}");
                let subject = it.relationship(name, Some(target));
                it.report(Rule::RelationshipEndpointCompatibility, subject, &text);
            }
            if let (Some(inverse), Some(_)) = (&ends.inverse_name, ends.inverse_max) {
                let sources = as_count(
                    self.sources(declared.descriptor, name, inverse, target)?
                        .len(),
                );
                if let Some(bound) = BrokenBound::of(sources, None, ends.inverse_max) {
                    let target = self.graph.identity(target);
                    let text = format!(
                        "has {target} in {name}, which gives {target} {sources} in {inverse}"
                    );
                    let subject = it.relationship(name, Some(target));
                    it.report_count(subject, &text, bound, Some(inverse.as_str()));
                }
            }
        }
        Ok(())
    }

    /// Whether the chain of `target` or of its descriptor reaches any version of `target_type`.
    fn fits(&self, target: G::Holon, target_type: G::Holon) -> Result<bool, HolonError> {
        let mut ancestors = Vec::new();
        // A target with several descriptors has a finding of its own, and is no fault of its source.
        let descriptors = self.graph.related(target, DESCRIBED_BY)?;
        for first in descriptors.iter().copied().chain([target]) {
            let chain = self.descriptors.chain(first)?;
            if chain.contains(&target_type) {
                return Ok(true);
            }
            ancestors.extend_from_slice(&chain);
        }
        let lineage = self.graph.lineage(target_type)?;
        for ancestor in ancestors {
            if self.graph.lineage(ancestor)? == lineage {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn check_cardinalities(
        &self,
        it: &mut Assessment<G::Holon>,
        shape: &TypeShape<G::Holon>,
    ) -> Result<(), HolonError> {
        for declared in &shape.relationships.in_order {
            if declared.min <= 0 && declared.max.is_none() {
                continue;
            }
            let name = declared.name.as_str();
            let members = as_count(self.graph.related(it.holon, name)?.len());
            if let Some(bound) = BrokenBound::of(members, Some(declared.min), declared.max) {
                let subject = it.relationship(name, None);
                let text = format!("has {members} in {name}");
                it.report_count(subject, &text, bound, None);
            }
        }
        Ok(())
    }
}
