//! What descriptors mean: inheritance, declared members and value types.
//!
//! Everything is read on demand and remembered, because reading a saved holon is a host call.

mod constraint;
mod effective;
mod graph;
mod incoming;
mod key_rule;
mod measure;
mod memo;
mod shape;
mod template;
mod value_rule;

use std::rc::Rc;

pub use constraint::{Bound, Constraint, ConstraintFault};
pub use graph::HolonGraph;
use holons_model::{BaseValue, HolonError, RelationshipName};
pub(crate) use incoming::Incoming;
pub use measure::Measure;
pub(crate) use memo::Memo;
pub use shape::LinkRules;
pub(crate) use shape::{RelationshipEnds, RelationshipShape, TypeShape};
pub use template::Template;
pub(crate) use value_rule::ValueRule;

/// The most types in one `Extends` chain, the first included.
const MAX_EXTENDS_DEPTH: usize = 64;

pub(crate) const DESCRIBED_BY: &str = "DescribedBy";
pub(crate) const EXTENDS: &str = "Extends";
pub(crate) const HAS_INVERSE: &str = "HasInverse";
const TYPE_NAME: &str = "TypeName";

/// Reads the descriptors in a graph that does not change meanwhile.
pub struct Descriptors<'g, G: HolonGraph> {
    graph: &'g G,
    chains: Memo<G::Holon, Rc<[G::Holon]>>,
    shapes: Memo<G::Holon, Rc<TypeShape<G::Holon>>>,
    ends: Memo<G::Holon, Rc<RelationshipEnds<G::Holon>>>,
    value_rules: Memo<G::Holon, Rc<ValueRule>>,
    inverse_names: Memo<G::Holon, Rc<[RelationshipName]>>,
}

impl<'g, G: HolonGraph> Descriptors<'g, G> {
    /// A reader that has read nothing yet.
    pub fn new(graph: &'g G) -> Self {
        Self {
            graph,
            chains: Memo::default(),
            shapes: Memo::default(),
            ends: Memo::default(),
            value_rules: Memo::default(),
            inverse_names: Memo::default(),
        }
    }

    pub(crate) fn graph(&self) -> &'g G {
        self.graph
    }

    /// The type of `holon`, if it has one.
    pub fn described_by(&self, holon: G::Holon) -> Result<Option<G::Holon>, HolonError> {
        match *self.graph.related(holon, DESCRIBED_BY)? {
            [] => Ok(None),
            [descriptor] => Ok(Some(descriptor)),
            _ => Err(HolonError::MultipleDescribedBy(self.graph.identity(holon))),
        }
    }

    /// `first` and the types that it extends, nearest first.
    pub(crate) fn chain(&self, first: G::Holon) -> Result<Rc<[G::Holon]>, HolonError> {
        self.chains.get_or(first, || {
            let mut chain = vec![first];
            let mut last = first;
            loop {
                last = match *self.graph.related(last, EXTENDS)? {
                    [] => return Ok(chain.into()),
                    [parent] => parent,
                    _ => return Err(HolonError::MultipleExtends(self.graph.identity(last))),
                };
                if chain.contains(&last) {
                    let names: Vec<_> = chain
                        .iter()
                        .chain([&last])
                        .map(|it| self.graph.identity(*it))
                        .collect();
                    return Err(HolonError::CyclicExtends(names.join(" -> ")));
                }
                if chain.len() == MAX_EXTENDS_DEPTH {
                    return Err(HolonError::CyclicExtends(format!(
                        "the chain of {} does not end within {MAX_EXTENDS_DEPTH} types",
                        self.graph.identity(first)
                    )));
                }
                chain.push(last);
            }
        })
    }

    /// Whether `first` or a type that it extends has that `TypeName`.
    pub(crate) fn is_kind(&self, first: G::Holon, type_name: &str) -> Result<bool, HolonError> {
        for &ancestor in self.chain(first)?.iter() {
            if self.type_name(ancestor)?.as_deref() == Some(type_name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `descriptor` or a type that it extends has the holon with this key in `list`.
    pub(crate) fn lists(
        &self,
        descriptor: G::Holon,
        list: &str,
        key: &str,
    ) -> Result<bool, HolonError> {
        for &ancestor in self.chain(descriptor)?.iter() {
            let members = self.graph.related(ancestor, list)?;
            if members.iter().any(|it| self.graph.identity(*it) == key) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the descriptor's Core has this setting. On an older one it is a stray property.
    fn has_setting(&self, descriptor: G::Holon, name: &str) -> Result<bool, HolonError> {
        let key = format!("{name}.PropertyType");
        let meta_type = self.described_by(descriptor)?;
        meta_type.map_or(Ok(false), |it| self.lists(it, "InstanceProperties", &key))
    }

    /// The nearest of `descriptor` and its ancestors whose `InstanceDeletionAllowed` is false.
    pub fn deletion_ban(&self, descriptor: G::Holon) -> Result<Option<G::Holon>, HolonError> {
        const SETTING: &str = "InstanceDeletionAllowed";
        self.nearest(descriptor, |it| {
            let is_allowed = self
                .graph
                .property(it, SETTING)?
                .and_then(|it| it.as_bool());
            Ok((is_allowed == Some(false) && self.has_setting(it, SETTING)?).then_some(it))
        })
    }

    /// The names of the inverse links that point back from a holon of the type `descriptor`.
    pub fn inverse_names(
        &self,
        descriptor: G::Holon,
    ) -> Result<Rc<[RelationshipName]>, HolonError> {
        self.inverse_names.get_or(descriptor, || {
            let mut names = Vec::new();
            for &ancestor in self.chain(descriptor)?.iter() {
                for relationship in self.graph.referrers(ancestor, "TargetType", "TargetOf")? {
                    for &inverse in self.graph.related(relationship, HAS_INVERSE)?.iter() {
                        names.push(RelationshipName(self.member_name(inverse)?.into()));
                    }
                }
            }
            names.sort();
            names.dedup();
            Ok(names.into())
        })
    }

    pub(crate) fn type_name(&self, descriptor: G::Holon) -> Result<Option<String>, HolonError> {
        Ok(match self.graph.property(descriptor, TYPE_NAME)? {
            Some(BaseValue::StringValue(name)) => Some(name.0),
            _ => None,
        })
    }

    fn member_name(&self, member: G::Holon) -> Result<String, HolonError> {
        self.type_name(member)?.ok_or_else(|| {
            let member = self.graph.identity(member);
            HolonError::EmptyField(format!("{member} has no {TYPE_NAME}"))
        })
    }

    /// Reads a property of a descriptor. A value of another kind is an error, never a default.
    fn typed<T>(
        &self,
        descriptor: G::Holon,
        name: &str,
        kind: &str,
        read: fn(&BaseValue) -> Option<T>,
    ) -> Result<Option<T>, HolonError> {
        let Some(value) = self.graph.property(descriptor, name)? else {
            return Ok(None);
        };
        read(&value).map(Some).ok_or_else(|| {
            let descriptor = self.graph.identity(descriptor);
            HolonError::ValidationError(format!("{name} of {descriptor} is not {kind}"))
        })
    }

    fn boolean(&self, descriptor: G::Holon, name: &str) -> Result<Option<bool>, HolonError> {
        self.typed(descriptor, name, "a boolean", BaseValue::as_bool)
    }

    fn integer(&self, descriptor: G::Holon, name: &str) -> Result<Option<i64>, HolonError> {
        self.typed(descriptor, name, "an integer", BaseValue::as_i64)
    }

    pub(crate) fn flag(&self, descriptor: G::Holon, name: &str) -> Result<bool, HolonError> {
        Ok(self.boolean(descriptor, name)?.unwrap_or(false))
    }

    /// The first answer of `read` along the chain, which is walked only if `first` has none.
    fn nearest<T>(
        &self,
        first: G::Holon,
        read: impl Fn(G::Holon) -> Result<Option<T>, HolonError>,
    ) -> Result<Option<T>, HolonError> {
        if let Some(found) = read(first)? {
            return Ok(Some(found));
        }
        for &ancestor in self.chain(first)?.iter().skip(1) {
            if let Some(found) = read(ancestor)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The only member of a relationship of a descriptor, if it has one.
    fn single(&self, descriptor: G::Holon, name: &str) -> Result<Option<G::Holon>, HolonError> {
        match *self.graph.related(descriptor, name)? {
            [] => Ok(None),
            [member] => Ok(Some(member)),
            _ => Err(HolonError::ValidationError(format!(
                "{} has more than one {name}",
                self.graph.identity(descriptor)
            ))),
        }
    }
}

/// Whether `error` says that a descriptor is malformed, and not that it could not be read.
pub fn is_schema_fault(error: &HolonError) -> bool {
    matches!(
        error,
        HolonError::CyclicExtends(_)
            | HolonError::DuplicateInheritedDeclaration(_)
            | HolonError::EmptyField(_)
            | HolonError::MultipleDescribedBy(_)
            | HolonError::MultipleExtends(_)
            | HolonError::ValidationError(_)
    )
}
