//! The rules that a commit checks before it writes. `docs/schema-packages.md` lists them.

mod inverses;
mod properties;
mod relationships;
mod structure;

use std::collections::HashSet;
use std::rc::Rc;

use holons_model::{
    BrokenBound, Finding, FindingSubject, HolonError, Rule, StagedHolon, ValidationState, key_of,
};
use inverses::Minimums;
pub(crate) use inverses::current_sources;

use crate::descriptors::{DESCRIBED_BY, Descriptors, HolonGraph, Memo, is_schema_fault};

/// What validation needs to know of a space, beyond its descriptors.
pub trait SpaceGraph: HolonGraph {
    /// The root of the holon's lineage, which may be itself.
    fn lineage(&self, holon: Self::Holon) -> Result<Self::Holon, HolonError>;

    /// Whether a staged or surviving lineage other than that of `holon` has or once had `key`.
    fn is_key_taken(&self, key: &str, holon: Self::Holon) -> Result<bool, HolonError>;

    /// Whether this is the space holon.
    fn is_space(&self, holon: Self::Holon) -> bool;

    /// Every version of the holon's lineage, saved or staged. By default a holon has one.
    fn versions(&self, holon: Self::Holon) -> Result<Vec<Self::Holon>, HolonError> {
        Ok(vec![holon])
    }

    /// Whether a saved or staged version follows this one. By default none does.
    fn is_superseded(&self, _holon: Self::Holon) -> Result<bool, HolonError> {
        Ok(false)
    }

    /// The surviving members that an update started with. By default no holon is an update.
    fn copied(&self, _holon: Self::Holon, _name: &str) -> Result<Vec<Self::Holon>, HolonError> {
        Ok(Vec::new())
    }
}

/// The roots of some lineages.
type Lineages<H> = Rc<HashSet<H>>;

/// By relationship type and lineage, the lineages that point at it.
type Sources<H> = Memo<(H, H), Lineages<H>>;

/// Checks staged holons against their descriptors.
pub struct Validator<'v, G: SpaceGraph> {
    descriptors: &'v Descriptors<'v, G>,
    graph: &'v G,
    sources: Sources<G::Holon>,
    /// By type, the sources that its instances need.
    minimums: Memo<G::Holon, Minimums<G::Holon>>,
    /// By inverse relationship type, two declared ones that share it, if any do.
    sharers: Memo<G::Holon, Option<[G::Holon; 2]>>,
}

/// One holon under assessment, and what has been found so far.
struct Assessment<'a, H> {
    holon: H,
    staged: &'a StagedHolon,
    identity: String,
    findings: Vec<Finding>,
}

impl<'v, G: SpaceGraph> Validator<'v, G> {
    /// A validator for the graph that `descriptors` reads.
    pub fn new(descriptors: &'v Descriptors<'v, G>) -> Self {
        Self {
            descriptors,
            graph: descriptors.graph(),
            sources: Memo::default(),
            minimums: Memo::default(),
            sharers: Memo::default(),
        }
    }

    /// Assesses `staged`, whose handle is `holon`. It fails only if the graph cannot be read.
    pub fn assess(
        &self,
        holon: G::Holon,
        staged: &StagedHolon,
    ) -> Result<(ValidationState, Vec<Finding>), HolonError> {
        let types = self.graph.related(holon, DESCRIBED_BY)?;
        if types.is_empty() {
            return Ok((ValidationState::NoDescriptor, Vec::new()));
        }
        let mut it = Assessment {
            holon,
            staged,
            identity: self.graph.identity(holon),
            findings: Vec::new(),
        };
        if let [descriptor] = *types {
            match self.check(&mut it, descriptor) {
                Err(fault) if is_schema_fault(&fault) => it.unresolved(it.whole(), &fault),
                other => other?,
            }
            for finding in &mut it.findings {
                finding.descriptor_identity = Some(self.graph.identity(descriptor));
            }
        } else {
            let text = format!("has {} descriptors, and may have one", types.len());
            it.report(Rule::ExactlyOneDescribedBy, it.whole(), &text);
        }
        let state = match it.findings.is_empty() {
            true => ValidationState::Validated,
            false => ValidationState::Invalid,
        };
        Ok((state, it.findings))
    }

    fn check(&self, it: &mut Assessment<G::Holon>, descriptor: G::Holon) -> Result<(), HolonError> {
        if !self.check_structure(it)? {
            return Ok(());
        }
        let shape = self.descriptors.shape(descriptor)?;
        if self.descriptors.is_schema_content(it.holon, &shape)?
            || (it.staged.relationships.contains_key("OwnedBy")
                && self.descriptors.is_bootstrap_space(it.holon)?)
        {
            self.check_property_names(it, descriptor, &shape)?;
            return self.check_relationships(it, descriptor, &shape, false);
        }
        if shape.is_abstract {
            let descriptor = self.graph.identity(descriptor);
            let text = format!("is described by {descriptor}, which is abstract");
            it.report(Rule::ConcreteDescribingType, it.whole(), &text);
        }
        self.check_properties(it, descriptor, &shape)?;
        self.check_relationships(it, descriptor, &shape, true)?;
        self.check_cardinalities(it, &shape)?;
        self.check_own_sources(it, descriptor)?;
        self.check_former_members(it)?;
        if let Some(key) = key_of(&it.staged.property_map)
            && self.graph.is_key_taken(key.as_str(), it.holon)?
        {
            let text = "has a key that another lineage has, or once had";
            it.report(Rule::KeyUniqueness, it.whole(), text);
        }
        Ok(())
    }
}

impl<H> Assessment<'_, H> {
    /// Adds a finding whose message is the holon's identity followed by `text`.
    fn report(&mut self, rule: Rule, subject: FindingSubject, text: &str) -> &mut Finding {
        let (message, index) = (format!("{} {text}", self.identity), self.findings.len());
        self.findings
            .push(Finding::violation(rule, subject, message));
        &mut self.findings[index]
    }

    /// Adds a finding that a relationship, or its opposite, has too few or too many members.
    fn report_count(
        &mut self,
        subject: FindingSubject,
        text: &str,
        bound: BrokenBound,
        opposite_name: Option<&str>,
    ) {
        let text = format!("{text}; {bound}");
        let finding = self.report(Rule::RelationshipCardinality, subject, &text);
        finding.bound = Some(bound);
        finding.opposite_name = opposite_name.map(str::to_owned);
    }

    fn unresolved(&mut self, subject: FindingSubject, fault: &HolonError) {
        let message = format!("{} cannot be checked: {fault}", self.identity);
        self.findings.push(Finding::unresolved(subject, message));
    }

    fn whole(&self) -> FindingSubject {
        FindingSubject::Holon {
            holon_identity: self.identity.clone(),
        }
    }

    fn relationship(&self, name: &str, target_identity: Option<String>) -> FindingSubject {
        FindingSubject::Relationship {
            source_identity: self.identity.clone(),
            name: name.to_owned(),
            target_identity,
        }
    }
}

fn as_count(length: usize) -> i64 {
    i64::try_from(length).unwrap_or(i64::MAX)
}
