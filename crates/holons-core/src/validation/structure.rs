//! The rules about types themselves: inheritance, and the pairing of inverses.

use holons_model::{HolonError, Rule};

use super::{Assessment, SpaceGraph, Validator};
use crate::descriptors::{EXTENDS, HAS_INVERSE};

impl<G: SpaceGraph> Validator<'_, G> {
    /// Returns whether the holon's own chain is sound enough for further checks.
    pub(super) fn check_structure(
        &self,
        it: &mut Assessment<G::Holon>,
    ) -> Result<bool, HolonError> {
        match self.graph.related(it.holon, EXTENDS)?.len() {
            0 => return Ok(true),
            1 => {}
            parents => {
                let text = format!("extends {parents} types, and may extend one");
                it.report(Rule::AtMostOneDirectParent, it.whole(), &text);
                return Ok(false);
            }
        }
        match self
            .descriptors
            .is_kind(it.holon, "DeclaredRelationshipType")
        {
            Ok(true) if !self.descriptors.flag(it.holon, "IsAbstractType")? => {
                self.check_pairing(it)?;
            }
            Ok(_) => {}
            Err(HolonError::CyclicExtends(cycle)) => {
                let text = format!("has no root type: {cycle}");
                it.report(Rule::AcyclicExtendsLineage, it.whole(), &text);
                return Ok(false);
            }
            Err(other) => return Err(other),
        }
        Ok(true)
    }

    fn check_pairing(&self, it: &mut Assessment<G::Holon>) -> Result<(), HolonError> {
        let inverses = self.graph.related(it.holon, HAS_INVERSE)?;
        let [inverse] = *inverses else {
            let text = format!(
                "has {} {HAS_INVERSE} targets, and needs one",
                inverses.len()
            );
            let subject = it.relationship(HAS_INVERSE, None);
            it.report(Rule::RelationshipInversePairing, subject, &text);
            return Ok(());
        };
        if let Some([first, second]) = self.sharers_of(inverse)? {
            let is_first = self.graph.lineage(first)? == self.graph.lineage(it.holon)?;
            let other = self.graph.identity(if is_first { second } else { first });
            let inverse = self.graph.identity(inverse);
            let text = format!("shares its inverse {inverse} with {other}");
            let subject = it.relationship(HAS_INVERSE, Some(inverse));
            it.report(Rule::RelationshipInversePairing, subject, &text);
        }
        Ok(())
    }

    fn sharers_of(&self, inverse: G::Holon) -> Result<Option<[G::Holon; 2]>, HolonError> {
        self.sharers.get_or(inverse, || {
            let declared = self.graph.referrers(inverse, HAS_INVERSE, "InverseOf")?;
            if let Some((&first, others)) = declared.split_first() {
                for &other in others {
                    if self.graph.lineage(other)? != self.graph.lineage(first)? {
                        return Ok(Some([first, other]));
                    }
                }
            }
            Ok(None)
        })
    }
}
