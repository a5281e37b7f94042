//! Reads a [`Schema`] from the model of a provisioned space.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use holon_cases::bootstrap::Bootstrap;
use holon_cases::model::{Model, Node};
use holon_cases::space::BootstrapError;
use holons_core::{Bound, Descriptors, Measure};
use holons_model::{EffectiveProperty, HolonError, PropertyMap};

use super::graph::{Graph, Holon};
use super::schema::{
    Cardinality, Constraint, ConstraintKind, Content, Entry, HolonType, Inverse, Member, Members,
    Property, Relationship, Schema, Source, ValueType,
};

type Read<T> = Result<Arc<T>, HolonError>;

impl Schema {
    /// What `bootstrap` provisions. Its last package is the schema's own. Nothing boots.
    pub(crate) fn read(bootstrap: &Bootstrap) -> Result<Self, BootstrapError> {
        let prepared = bootstrap.space_config.prepare()?;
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
        let is_constraint = self.constraints.contains(&node)
            || is_a("ValueConstraintType.HolonType")
            || is_a("ConstraintType.HolonType");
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
        let ban = model.reader().deletion_ban(node).ok().flatten();
        HolonType {
            key: self.key(node),
            ancestors: self.ancestors(node),
            is_abstract: flag("IsAbstractType"),
            allows_additional_properties: flag("AllowsAdditionalProperties"),
            allows_additional_relationships: flag("AllowsAdditionalRelationships"),
            deletion_ban: ban.map(|it| self.key(it)),
            properties,
            relationships,
            fault: fault.map(|it| it.to_string()),
        }
    }

    fn effective_property(&self, property: Holon) -> Result<EffectiveProperty, HolonError> {
        let holder = self.graph.holder("InstanceProperties", property);
        only(self.runtime.effective(holder)?.properties)
    }

    fn effective_value(&self, value_type: Holon) -> Result<EffectiveProperty, HolonError> {
        self.effective_property(self.graph.holder("ValueType", value_type))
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
        let kind = effective.value_kind;
        let read = |node| {
            let known = self.model.reader().constraint(node).ok().flatten();
            (
                self.key(node),
                known.filter(|it| it.measure.kind() == Some(kind)),
            )
        };
        let all = Vec::from_iter(constraints.into_iter().map(read));
        let measure = all.iter().find_map(|it| Some(it.1.as_ref()?.measure));
        let constraint = |(key, known): (String, Option<holons_core::Constraint>)| Constraint {
            key,
            bounds: known.and_then(|it| {
                it.bounds
                    .ok()?
                    .into_iter()
                    .map(|end| shown(it.measure, end))
                    .collect()
            }),
        };
        Arc::new(ValueType {
            key: effective.value_type.clone(),
            kind,
            variants: effective.variants.clone(),
            measure,
            min: effective.min,
            max: effective.max,
            constraints: all.into_iter().map(constraint).collect(),
        })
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
        let holder = (self.graph).holder("InstanceRelationships", Holon::Real(node));
        let effective = only(self.runtime.effective(holder)?.relationships)?;
        let value = |node, name| self.model.properties(node).get(name);
        let deletion_semantic = |node| value(node, "DeletionSemantic").map(ToString::to_string);
        let first = |name| self.model.targets(node, name).next();
        let inverse = first("HasInverse").zip(effective.inverse_name);
        let binds_lineage = |node| self.model.binds_lineage(node);
        let both = [Some(node), first("HasInverse")].into_iter().flatten();
        let constraints = both
            .flat_map(|it| self.model.chain(it))
            .flat_map(|it| self.model.targets(it, "Constraints"));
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
            binds_lineage: binds_lineage(node),
            deletion_semantic: deletion_semantic(node),
            constraints: constraints.map(|it| self.key(it)).collect(),
            inverse: inverse.map(|(inverse, name)| Inverse {
                key: self.key(inverse),
                name: name.to_string(),
                cardinality: Cardinality {
                    min: self.model.cardinality(inverse).map_or(0, |it| it.0),
                    max: effective.inverse_max,
                },
                binds_lineage: binds_lineage(inverse),
                deletion_semantic: deletion_semantic(inverse),
            }),
        }))
    }
}

/// None if it admits no value.
fn shown(measure: Measure, end: Bound) -> Option<(ConstraintKind, i64)> {
    let kind = match (measure == Measure::Value, end.is_minimum) {
        (true, true) => ConstraintKind::MinimumValue,
        (true, false) => ConstraintKind::MaximumValue,
        (false, true) => ConstraintKind::MinimumLength,
        (false, false) => ConstraintKind::MaximumLength,
    };
    Some((kind, i64::try_from(end.inclusive).ok()?))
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
