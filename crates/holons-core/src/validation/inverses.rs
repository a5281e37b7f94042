//! How many holons point at a holon, and the rule about the fewest that may.

use std::collections::HashSet;
use std::rc::Rc;

use holons_model::{BrokenBound, HolonError, RelationshipName};

use super::{Assessment, Lineages, SpaceGraph, Validator, as_count};
use crate::descriptors::{DESCRIBED_BY, Descriptors, Incoming};

/// The relationships that must point at an instance, each with its inverse's minimum.
pub(super) type Minimums<H> = Rc<[(Incoming<H>, i64)]>;

/// The holons that have `target` in one relationship, and that no later version has replaced.
pub(crate) fn current_sources<G: SpaceGraph>(
    descriptors: &Descriptors<G>,
    name: &str,
    inverse_name: &RelationshipName,
    target: G::Holon,
) -> Result<Vec<G::Holon>, HolonError> {
    let (graph, mut sources) = (descriptors.graph(), Vec::new());
    for source in graph.referrers(target, name, inverse_name.as_str())? {
        if !graph.is_superseded(source)? && descriptors.declares(source, name, inverse_name)? {
            sources.push(source);
        }
    }
    Ok(sources)
}

impl<G: SpaceGraph> Validator<'_, G> {
    /// The lineages that have any version of `target` in `relationship`. A link stays on the
    /// version that it was made to, so one version does not know them all.
    pub(super) fn sources(
        &self,
        relationship: G::Holon,
        name: &str,
        inverse_name: &RelationshipName,
        target: G::Holon,
    ) -> Result<Lineages<G::Holon>, HolonError> {
        self.sources
            .get_or((relationship, self.graph.lineage(target)?), || {
                let mut lineages = HashSet::new();
                for version in self.graph.versions(target)? {
                    for source in current_sources(self.descriptors, name, inverse_name, version)? {
                        lineages.insert(self.graph.lineage(source)?);
                    }
                }
                Ok(Rc::new(lineages))
            })
    }

    pub(super) fn check_own_sources(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
    ) -> Result<(), HolonError> {
        for (incoming, min) in self.minimums(descriptor)?.iter() {
            let (name, inverse) = (incoming.name.as_str(), &incoming.inverse_name);
            let count = as_count(
                self.sources(incoming.descriptor, name, inverse, it.holon)?
                    .len(),
            );
            if let Some(bound) = BrokenBound::of(count, Some(*min), None) {
                let text = format!("has {count} in {inverse}, the inverse of {name}");
                let subject = it.relationship(inverse.as_str(), None);
                it.report_count(subject, &text, bound, Some(name));
            }
        }
        Ok(())
    }

    /// Checks that an update leaves enough sources to each member that it gives up.
    pub(super) fn check_former_members(
        &self,
        it: &mut Assessment<G::Holon>,
    ) -> Result<(), HolonError> {
        let [former_type] = *self.graph.copied(it.holon, DESCRIBED_BY)? else {
            return Ok(());
        };
        let shape = self.descriptors.shape(former_type)?;
        for name in it.staged.copied_links.keys().map(RelationshipName::as_str) {
            let Some(declared) = shape.relationships.named(name) else {
                continue;
            };
            let ends = self.descriptors.ends(declared.descriptor)?;
            let Some(inverse) = ends.inverse_name.as_ref().filter(|_| ends.inverse_min > 0) else {
                continue;
            };
            for member in self.graph.copied(it.holon, name)? {
                let sources = self.sources(declared.descriptor, name, inverse, member)?;
                let count = as_count(sources.len());
                if let Some(bound) = BrokenBound::of(count, Some(ends.inverse_min), None)
                    && !sources.contains(&self.graph.lineage(it.holon)?)
                    && self.needs_sources(member, declared.descriptor)?
                {
                    let member = self.graph.identity(member);
                    let text = format!(
                        "no longer has {member} in {name}, which leaves {member} {count} in {inverse}"
                    );
                    let subject = it.relationship(name, Some(member));
                    it.report_count(subject, &text, bound, Some(inverse.as_str()));
                }
            }
        }
        Ok(())
    }

    /// Whether the minimum of the relationship's inverse binds `member` as it now is.
    fn needs_sources(&self, member: G::Holon, relationship: G::Holon) -> Result<bool, HolonError> {
        for version in self.graph.versions(member)? {
            if !self.graph.is_superseded(version)?
                && let [descriptor] = *self.graph.related(version, DESCRIBED_BY)?
                && !self
                    .descriptors
                    .is_schema_content(version, &*self.descriptors.shape(descriptor)?)?
                && self
                    .minimums(descriptor)?
                    .iter()
                    .any(|(it, _)| it.descriptor == relationship)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn minimums(&self, descriptor: G::Holon) -> Result<Minimums<G::Holon>, HolonError> {
        self.minimums.get_or(descriptor, || {
            let (descriptors, mut minimums) = (self.descriptors, Vec::new());
            let shape = descriptors.shape(descriptor)?;
            let min = |it| Ok(Some(descriptors.cardinality(it)?.0).filter(|min| *min > 0));
            for &ancestor in descriptors.chain(descriptor)?.iter() {
                // A minimum from here up would bind every holon, and finding none reads much of Core.
                if descriptors.is_holon_root(ancestor)? {
                    break;
                }
                let versions = match self.graph.lineage(ancestor)? == ancestor {
                    true => vec![ancestor],
                    false => self.graph.versions(ancestor)?,
                };
                for version in versions {
                    for (incoming, min) in descriptors.incoming(version, &shape, min)? {
                        if self.is_between_instances(incoming.descriptor)? {
                            minimums.push((incoming, min));
                        }
                    }
                }
            }
            Ok(minimums.into())
        })
    }

    /// What only meta-types list runs between types, and asks nothing of their instances.
    fn is_between_instances(&self, relationship: G::Holon) -> Result<bool, HolonError> {
        let (list, listed_by) = ("InstanceRelationships", "InstanceRelationshipFor");
        for owner in self.graph.referrers(relationship, list, listed_by)? {
            if !self.descriptors.is_kind(owner, "MetaTypeDescriptor")? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
