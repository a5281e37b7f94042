//! Reads a [`Schema`] from the model of a provisioned space.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use holons_core::Descriptors;
use holons_model::{BaseValue, EffectiveProperty, HolonError, PropertyMap, ValueKind};

use super::graph::{Graph, Holon};
use super::schema::{
    Cardinality, Constraint, ConstraintKind, Content, Entry, HolonType, Inverse, Member, Members,
    Property, Relationship, Schema, Source, ValueType,
};
use crate::holons::bootstrap::Bootstrap;
use crate::holons::model::{Model, Node};
use crate::holons::venue::BootstrapError;

type Read<T> = Result<Arc<T>, HolonError>;

impl Schema {
    /// What `bootstrap` provisions. Its last package is the schema's own. Nothing boots.
    pub(crate) fn read(bootstrap: &Bootstrap) -> Result<Self, BootstrapError> {
        let prepared = bootstrap.venue.prepare()?;
        let model = prepared.model();
        let graph = Graph::new(model);
        let mut reader = Reader::new(model, &graph);
        let sources = prepared.records.iter().enumerate().flat_map(|(load, set)| {
            let source = match load {
                _ if load + 1 == prepared.records.len() => Source::Own,
                0 => Source::Core,
                _ => Source::Dependency,
            };
            let records = set.bundles.iter().flat_map(|it| &it.records);
            records.map(move |_| source)
        });
        let entries = (1..model.versions.len()).zip(sources);
        let entries = entries.map(|(id, source)| reader.entry(id, source));
        Ok(Self::new(entries.collect()))
    }
}

struct Reader<'a> {
    model: &'a Model,
    graph: &'a Graph<'a>,
    runtime: Descriptors<'a, Graph<'a>>,
    constraints: HashSet<Node>,
    /// By an inverse, the relationship that has it.
    declared: HashMap<Node, Node>,
    properties: HashMap<Node, Read<Property>>,
    values: HashMap<Node, Read<ValueType>>,
    relationships: HashMap<Node, Read<Relationship>>,
}

impl<'a> Reader<'a> {
    fn new(model: &'a Model, graph: &'a Graph<'a>) -> Self {
        let all = || (0..model.versions.len()).map(Node::Version);
        let pair = |it| Some((model.targets(it, "HasInverse").next()?, it));
        let constraints = all().flat_map(|it| model.targets(it, "Constraints"));
        Self {
            model,
            graph,
            runtime: Descriptors::new(graph),
            constraints: constraints.collect(),
            declared: all().filter_map(pair).collect(),
            properties: HashMap::new(),
            values: HashMap::new(),
            relationships: HashMap::new(),
        }
    }

    fn key(&self, node: Node) -> String {
        self.model.key(node).unwrap_or_default().to_owned()
    }

    fn ancestors(&self, node: Node) -> Vec<String> {
        let ancestors = self.model.chain(node).skip(1);
        ancestors.map(|it| self.key(it)).collect()
    }

    fn entry(&mut self, id: usize, source: Source) -> Entry {
        let (node, version) = (Node::Version(id), &self.model.versions[id]);
        let properties = version.properties.iter();
        let properties = properties.map(|(name, value)| (name.to_string(), value.to_string()));
        let links = version.forward.iter().map(|(name, targets)| {
            let keys = Vec::from_iter(targets.iter().map(|it| self.key(Node::Version(*it))));
            (name.to_string(), keys.join(", "))
        });
        Entry {
            key: self.key(node),
            name: self.model.type_name(node).map(str::to_owned),
            source,
            ancestors: self.ancestors(node),
            fields: properties.chain(links).collect(),
            content: (self.content(node)).unwrap_or_else(|it| Content::Unreadable(it.to_string())),
        }
    }

    fn content(&mut self, node: Node) -> Result<Content, HolonError> {
        let model = self.model;
        let reaches = |start, key| model.chain(start).any(|it| model.key(it) == Some(key));
        let extends = |key| reaches(node, key);
        let is_a = |key| model.type_of(node).is_some_and(|it| reaches(it, key));
        let is_constraint =
            self.constraints.contains(&node) || is_a("ValueConstraintType.HolonType");
        Ok(if let Some(&declared) = self.declared.get(&node) {
            Content::Inverse(self.relationship(declared)?)
        } else if is_constraint || extends("EnumVariantValueType.ValueType") {
            Content::Part
        } else if extends("HolonType.TypeDescriptor") || is_a("MetaHolonType.MetaTypeDescriptor") {
            Content::Type(self.holon_type(node))
        } else if extends("PropertyType.TypeDescriptor") {
            Content::Property(self.property(node)?)
        } else if extends("ValueType.TypeDescriptor") {
            Content::Value(self.value_type(node)?)
        } else if extends("RelationshipType.TypeDescriptor") {
            Content::Relationship(self.relationship(node)?)
        } else if is_a("Schema.HolonType") {
            Content::Schema
        } else if extends("TypeDescriptor") {
            Content::Part
        } else {
            Content::Instance
        })
    }

    fn holon_type(&mut self, node: Node) -> HolonType {
        let model = self.model;
        // Reading the defaults makes the runtime read every member's name and the type's flags.
        let defaults = (self.runtime).missing_defaults(Holon::Real(node), &PropertyMap::new());
        let mut fault = defaults.err();
        let (mut properties, mut relationships) = (Members::new(), Members::new());
        for ancestor in Vec::from_iter(model.chain(node)).into_iter().rev() {
            let key = self.key(ancestor);
            for property in model.targets(ancestor, "InstanceProperties") {
                match self.property(property) {
                    Ok(it) => properties.add(&it.name, member(&key, &it)),
                    Err(error) => fault = fault.or(Some(error)),
                }
            }
            for relationship in model.targets(ancestor, "InstanceRelationships") {
                match self.relationship(relationship) {
                    Ok(it) => relationships.add(&it.name, member(&key, &it)),
                    Err(error) => fault = fault.or(Some(error)),
                }
            }
        }
        let flag = |name| model.has_own_flag(node, name);
        HolonType {
            key: self.key(node),
            ancestors: self.ancestors(node),
            is_abstract: flag("IsAbstractType"),
            allows_additional_properties: flag("AllowsAdditionalProperties"),
            allows_additional_relationships: flag("AllowsAdditionalRelationships"),
            properties,
            relationships,
            fault: fault.map(|it| it.to_string()),
        }
    }

    fn effective_property(&self, property: Holon) -> Result<EffectiveProperty, HolonError> {
        let holder = self.graph.holder("", "InstanceProperties", property);
        only(self.runtime.effective(holder)?.properties)
    }

    fn effective_value(&self, value_type: Holon) -> Result<EffectiveProperty, HolonError> {
        self.effective_property(self.graph.holder("", "ValueType", value_type))
    }

    fn property(&mut self, node: Node) -> Read<Property> {
        if let Some(known) = self.properties.get(&node) {
            return known.clone();
        }
        let model = self.model;
        let read = self.effective_property(Holon::Real(node)).and_then(|it| {
            let mut named = model
                .chain(node)
                .flat_map(|it| model.targets(it, "ValueType"));
            let value = match named.next() {
                Some(value_type) => self.value_type(value_type)?,
                None => self.rule(&it, Vec::new()),
            };
            Ok(Arc::new(Property {
                key: self.key(node),
                name: it.name.to_string(),
                is_required: it.is_required,
                default: it.default,
                value,
            }))
        });
        self.properties.insert(node, read.clone());
        read
    }

    fn value_type(&mut self, node: Node) -> Read<ValueType> {
        if let Some(known) = self.values.get(&node) {
            return known.clone();
        }
        let model = self.model;
        let constraints = model
            .chain(node)
            .flat_map(|it| model.targets(it, "Constraints"));
        let effective = self.effective_value(Holon::Real(node));
        let read = effective.map(|it| self.rule(&it, constraints.collect()));
        self.values.insert(node, read.clone());
        read
    }

    fn rule(&self, effective: &EffectiveProperty, constraints: Vec<Node>) -> Arc<ValueType> {
        let constraint = |node| Constraint {
            key: self.key(node),
            bound: self.bound(node, effective.value_kind),
        };
        Arc::new(ValueType {
            key: effective.value_type.clone(),
            kind: effective.value_kind,
            variants: effective.variants.clone(),
            min: effective.min,
            max: effective.max,
            constraints: constraints.into_iter().map(constraint).collect(),
        })
    }

    /// What this constraint alone does to values of this kind.
    fn bound(&self, constraint: Node, kind: ValueKind) -> Option<(ConstraintKind, i64)> {
        use ConstraintKind::{MaximumLength, MaximumValue, MinimumLength, MinimumValue};
        let (root, least, greatest) = match kind {
            ValueKind::String => ("StringValueType", MinimumLength, MaximumLength),
            ValueKind::Integer => ("IntegerValueType", MinimumValue, MaximumValue),
            _ => return None,
        };
        let holder = (self.graph).holder(root, "Constraints", Holon::Real(constraint));
        let alone = self.effective_value(holder).ok()?;
        (alone.min.map(|it| (least, it))).or(alone.max.map(|it| (greatest, it)))
    }

    fn relationship(&mut self, node: Node) -> Read<Relationship> {
        if let Some(known) = self.relationships.get(&node) {
            return known.clone();
        }
        let read = self.read_relationship(node);
        self.relationships.insert(node, read.clone());
        read
    }

    fn read_relationship(&self, node: Node) -> Read<Relationship> {
        let holder = (self.graph).holder("", "InstanceRelationships", Holon::Real(node));
        let effective = only(self.runtime.effective(holder)?.relationships)?;
        let value = |node, name| self.model.properties(node).get(name);
        let deletion_semantic = |node| value(node, "DeletionSemantic").map(ToString::to_string);
        let first = |name| self.model.targets(node, name).next();
        let inverse = first("HasInverse").zip(effective.inverse_name);
        Ok(Arc::new(Relationship {
            key: self.key(node),
            name: effective.name.to_string(),
            source_type: first("SourceType").map(|it| self.key(it)),
            target_type: effective.target_type,
            cardinality: Cardinality {
                min: effective.min,
                max: effective.max,
            },
            is_ordered: effective.is_ordered,
            is_definitional: effective.is_definitional,
            allows_duplicates: effective.allows_duplicates,
            deletion_semantic: deletion_semantic(node),
            inverse: inverse.map(|(inverse, name)| Inverse {
                key: self.key(inverse),
                name: name.to_string(),
                cardinality: Cardinality {
                    min: (value(inverse, "MinCardinality").and_then(BaseValue::as_i64))
                        .unwrap_or(0),
                    max: effective.inverse_max,
                },
                deletion_semantic: deletion_semantic(inverse),
            }),
        }))
    }
}

fn member<T>(declared_by: &str, descriptor: &Arc<T>) -> Member<T> {
    Member {
        declared_by: declared_by.to_owned(),
        descriptor: descriptor.clone(),
    }
}

/// The member of a holder.
fn only<T>(members: Vec<T>) -> Result<T, HolonError> {
    let lost = || HolonError::ValidationError("it is not read as a member".into());
    members.into_iter().next().ok_or_else(lost)
}
