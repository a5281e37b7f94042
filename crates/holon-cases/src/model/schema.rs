//! What a type declares, read from the model's own holons.

use std::collections::{BTreeMap, HashSet};

use holons_model::{BaseValue, PropertyMap, PropertyName, RelationshipName};

use super::{Model, Node};

/// What the model needs to know of a declared relationship.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub inverse: Option<RelationshipName>,
    pub is_definitional: bool,
    pub is_ordered: bool,
    pub(crate) allows_duplicates: bool,
    pub(super) binds_lineage: bool,
    pub(super) inverse_descriptor: Option<Node>,
}

impl Declaration {
    /// The inverse's name, if the number of holons that have one member is bounded.
    pub(super) fn bounded_inverse(self, model: &Model) -> Option<RelationshipName> {
        let (min, max) = model.cardinality(self.inverse_descriptor?)?;
        self.inverse.filter(|_| min > 0 || max.is_some())
    }
}

impl Model {
    /// The holon's descriptor, if it has any.
    pub fn type_of(&self, node: Node) -> Option<Node> {
        self.targets(node, "DescribedBy").next()
    }

    /// The forward members of one relationship.
    pub fn targets(&self, node: Node, name: &str) -> impl Iterator<Item = Node> {
        let (drafted, saved) = match node {
            Node::Draft(draft) => (self.drafts[draft].relationships.get(name), None),
            Node::Version(version) => (None, self.versions[version].forward.get(name)),
        };
        let saved = saved
            .into_iter()
            .flatten()
            .map(|target| Node::Version(*target));
        drafted.into_iter().flatten().copied().chain(saved).filter(
            |target| !matches!(self.settled(*target), Node::Version(version) if self.is_deleted(version)),
        )
    }

    /// The descriptor, then each of its ancestors.
    pub fn chain(&self, descriptor: Node) -> impl Iterator<Item = Node> {
        let mut seen = HashSet::new();
        std::iter::successors(Some(descriptor), |child| {
            self.targets(*child, "Extends").next()
        })
        .take_while(move |node| seen.insert(*node))
    }

    /// The value of a boolean property.
    pub fn flag(&self, node: Node, name: &str) -> Option<bool> {
        self.properties(node).get(name).and_then(BaseValue::as_bool)
    }

    /// For the flags that a type does not inherit: whether it is abstract, and whether it is open.
    pub fn has_own_flag(&self, descriptor: Node, name: &str) -> bool {
        self.flag(descriptor, name) == Some(true)
    }

    /// The descriptor's `TypeName`.
    pub fn type_name(&self, descriptor: Node) -> Option<&str> {
        self.properties(descriptor)
            .get("TypeName")
            .and_then(BaseValue::as_str)
    }

    /// The members that a type lists under `list`, or inherits, each with its name.
    pub fn declared(&self, descriptor: Node, list: &str) -> impl Iterator<Item = (&str, Node)> {
        self.chain(descriptor)
            .flat_map(move |ancestor| self.targets(ancestor, list))
            .filter_map(|member| Some((self.type_name(member)?, member)))
    }

    /// Every relationship that instances of `descriptor` may author.
    pub(crate) fn declarations(&self, descriptor: Node) -> BTreeMap<String, Declaration> {
        self.declared(descriptor, "InstanceRelationships")
            .map(|(name, member)| (name.to_owned(), self.read_declaration(member)))
            .collect()
    }

    /// How the holon's type declares the relationship `name`, if it does.
    pub fn declaration(&self, holon: Node, name: &str) -> Option<Declaration> {
        let mut members = self.declared(self.type_of(holon)?, "InstanceRelationships");
        members
            .find(|(it, _)| *it == name)
            .map(|(_, member)| self.read_declaration(member))
    }

    fn read_declaration(&self, member: Node) -> Declaration {
        let inverse_descriptor = self.targets(member, "HasInverse").next();
        let inverse = inverse_descriptor.and_then(|it| self.type_name(it));
        let flag = |name| self.flag(member, name).unwrap_or(false);
        Declaration {
            inverse: inverse.map(|name| RelationshipName(name.into())),
            is_definitional: flag("IsDefinitional"),
            is_ordered: flag("IsOrdered"),
            allows_duplicates: flag("AllowsDuplicates"),
            binds_lineage: self.binds_lineage(member),
            inverse_descriptor,
        }
    }

    /// Whether an instance must have the property.
    pub fn is_required(&self, property: Node) -> bool {
        self.chain(property)
            .find_map(|it| self.flag(it, "IsValueRequired"))
            .unwrap_or(false)
    }

    /// The values that instances of `descriptor` get where they have none.
    pub(crate) fn defaults(&self, descriptor: Node) -> PropertyMap {
        self.declared(descriptor, "InstanceProperties")
            .filter_map(|(name, property)| {
                let default = self.properties(property).get("DefaultValue")?;
                self.is_required(property)
                    .then(|| (PropertyName(name.into()), default.clone()))
            })
            .collect()
    }
}
