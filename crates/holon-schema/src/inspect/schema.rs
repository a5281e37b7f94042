//! The provisioned holons as plain data, each type with all that it inherits.

use std::collections::HashMap;
use std::sync::Arc;

use holons_core::Measure;
use holons_model::{BaseValue, ValueKind};

/// Core, the dependencies and one package, in the order loaded.
pub struct Schema {
    pub(crate) entries: Vec<Entry>,
    positions: HashMap<String, usize>,
    /// By the key of their target type.
    incoming: HashMap<String, Vec<Arc<Relationship>>>,
    /// By a type's key, the positions of the usable concrete types that are or extend it.
    concrete: HashMap<String, Vec<usize>>,
    /// By a relationship's key, the position of the first usable concrete type that has it.
    holders: HashMap<String, usize>,
}

/// One provisioned holon.
pub(crate) struct Entry {
    pub(crate) key: String,
    /// Its `TypeName`.
    pub(crate) name: Option<String>,
    pub(crate) source: Source,
    /// The keys of what it extends, nearest first.
    pub(crate) ancestors: Vec<String>,
    /// Its own properties and the keys in its own relationships, as text.
    pub(crate) fields: HashMap<String, String>,
    pub(crate) content: Content,
}

/// Which load brought a holon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Core,
    Dependency,
    /// The last load, which is Core if there is no package.
    Own,
}

#[expect(
    clippy::large_enum_variant,
    reason = "there is one for each descriptor, and they are seldom moved"
)]
pub(crate) enum Content {
    Type(HolonType),
    Property(Arc<Property>),
    Value(Arc<ValueType>),
    Relationship(Arc<Relationship>),
    /// The inverse of this relationship.
    Inverse(Arc<Relationship>),
    /// A property, value or relationship type that the runtime cannot read, and why.
    Unreadable(String),
    /// The holon that names a schema.
    Schema,
    /// A variant, a constraint or an anchor, which means something only through another holon.
    Part,
    /// Data that comes with the package.
    Instance,
}

pub(crate) struct HolonType {
    pub(crate) key: String,
    /// Nearest first.
    pub(crate) ancestors: Vec<String>,
    pub(crate) is_abstract: bool,
    pub(crate) allows_additional_properties: bool,
    pub(crate) allows_additional_relationships: bool,
    /// The key of the type, itself or an ancestor, that forbids deleting its instances.
    pub(crate) deletion_ban: Option<String>,
    pub(crate) properties: Members<Property>,
    pub(crate) relationships: Members<Relationship>,
    /// Why the runtime gives this type to no holon. Its members may then be incomplete.
    pub(crate) fault: Option<String>,
}

/// Members with distinct names, ancestors' first.
pub(crate) struct Members<T> {
    in_order: Vec<Member<T>>,
    positions: HashMap<String, usize>,
}

pub(crate) struct Member<T> {
    /// The key of the type that lists it.
    pub(crate) declared_by: String,
    pub(crate) descriptor: Arc<T>,
}

pub(crate) struct Property {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) is_required: bool,
    /// It is filled in only if the property is required.
    pub(crate) default: Option<BaseValue>,
    pub(crate) value: Arc<ValueType>,
}

pub struct ValueType {
    /// None for a property that names no value type.
    pub(crate) key: Option<String>,
    pub(crate) kind: ValueKind,
    pub(crate) variants: Vec<String>,
    /// What its constraints count, if it has any.
    pub(crate) measure: Option<Measure>,
    /// The least integer or length that all its constraints allow.
    pub(crate) min: Option<i64>,
    pub(crate) max: Option<i64>,
    /// Its own and those that it inherits.
    pub(crate) constraints: Vec<Constraint>,
}

pub(crate) struct Constraint {
    pub(crate) key: String,
    /// Each of its ends, with the last value that it allows. None if it cannot be applied, and then
    /// no value passes.
    pub(crate) bounds: Option<Vec<(ConstraintKind, i64)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum ConstraintKind {
    MinimumLength,
    MaximumLength,
    MinimumValue,
    MaximumValue,
}

pub(crate) struct Relationship {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) source_type: Option<String>,
    pub(crate) target_type: Option<String>,
    pub(crate) cardinality: Cardinality,
    pub(crate) is_ordered: bool,
    pub(crate) is_definitional: bool,
    pub(crate) allows_duplicates: bool,
    pub(crate) binds_lineage: bool,
    pub(crate) deletion_semantic: Option<String>,
    /// The keys of its constraints, and of those of its inverse.
    pub(crate) constraints: Vec<String>,
    pub(crate) inverse: Option<Inverse>,
}

pub(crate) struct Inverse {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) cardinality: Cardinality,
    pub(crate) binds_lineage: bool,
    pub(crate) deletion_semantic: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cardinality {
    pub(crate) min: i64,
    pub(crate) max: Option<i64>,
}

impl Schema {
    pub(super) fn new(entries: Vec<Entry>) -> Self {
        let mut positions = HashMap::new();
        let mut incoming: HashMap<_, Vec<_>> = HashMap::new();
        let mut concrete: HashMap<_, Vec<_>> = HashMap::new();
        let mut holders = HashMap::new();
        for (position, entry) in entries.iter().enumerate() {
            positions.insert(entry.key.clone(), position);
            if let Content::Relationship(it) = &entry.content
                && let (Some(target), Some(_)) = (&it.target_type, &it.inverse)
            {
                incoming.entry(target.clone()).or_default().push(it.clone());
            }
            let Some(it) = entry.holon_type().filter(|it| it.can_have_instances()) else {
                continue;
            };
            for key in it.lineage() {
                concrete.entry(key.to_owned()).or_default().push(position);
            }
            for relationship in it.relationships.descriptors() {
                holders.entry(relationship.key.clone()).or_insert(position);
            }
        }
        Self {
            entries,
            positions,
            incoming,
            concrete,
            holders,
        }
    }

    /// What the package itself brought.
    pub(crate) fn own(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|it| it.source == Source::Own)
    }

    /// The holon types that the package itself brought.
    pub(crate) fn own_types(&self) -> impl Iterator<Item = &HolonType> {
        self.own().filter_map(Entry::holon_type)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(*self.positions.get(key)?)
    }

    pub(crate) fn holon_type(&self, key: &str) -> Option<&HolonType> {
        self.entry(key)?.holon_type()
    }

    /// The relationships whose target type is exactly this one. Each has an inverse.
    pub(crate) fn targeting(&self, key: &str) -> &[Arc<Relationship>] {
        self.incoming.get(key).map_or(&[], Vec::as_slice)
    }

    /// The relationships that may point at an instance, nearest target first, with their inverses.
    pub(crate) fn incoming<'a>(
        &'a self,
        holon_type: &'a HolonType,
    ) -> impl Iterator<Item = (&'a Relationship, &'a Inverse)> {
        let all = holon_type.lineage().flat_map(|key| self.targeting(key));
        all.filter_map(|it| Some((&**it, it.inverse.as_ref()?)))
    }

    /// The types that can have instances, and are or extend this one.
    pub(crate) fn concrete_types(
        &self,
        key: &str,
    ) -> impl DoubleEndedIterator<Item = &HolonType> + use<'_> {
        let positions = self.concrete.get(key).into_iter().flatten();
        positions.filter_map(|it| self.entries[*it].holon_type())
    }

    /// A type whose instances have this relationship.
    pub(crate) fn holder(&self, relationship: &Relationship) -> Option<&HolonType> {
        self.entries[*self.holders.get(&relationship.key)?].holon_type()
    }
}

impl Entry {
    pub(crate) fn holon_type(&self) -> Option<&HolonType> {
        let Content::Type(it) = &self.content else {
            return None;
        };
        Some(it)
    }

    pub(crate) fn value_type(&self) -> Option<&ValueType> {
        let Content::Value(it) = &self.content else {
            return None;
        };
        Some(it)
    }
}

impl HolonType {
    /// Its key, then those of its ancestors.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &str> {
        let all = std::iter::once(&self.key).chain(&self.ancestors);
        all.map(String::as_str)
    }

    pub(crate) fn can_have_instances(&self) -> bool {
        !self.is_abstract && self.fault.is_none()
    }

    /// Whether its instances may be members of this relationship.
    pub(crate) fn fits(&self, relationship: &Relationship) -> bool {
        let target = relationship.target_type.as_ref();
        target.is_none_or(|target| self.lineage().any(|it| it == target))
    }
}

impl<T> Members<T> {
    pub(super) fn new() -> Self {
        Self {
            in_order: Vec::new(),
            positions: HashMap::new(),
        }
    }

    /// The first to have a name keeps it.
    pub(super) fn add(&mut self, name: &str, member: Member<T>) {
        if !self.positions.contains_key(name) {
            self.positions.insert(name.to_owned(), self.in_order.len());
            self.in_order.push(member);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Member<T>> {
        self.in_order.iter()
    }

    pub(crate) fn descriptors(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|it| &*it.descriptor)
    }

    pub(crate) fn named(&self, name: &str) -> Option<&T> {
        Some(&self.in_order[*self.positions.get(name)?].descriptor)
    }
}

impl ValueType {
    /// A constraint that cannot be applied.
    pub(crate) fn unusable_constraint(&self) -> Option<&Constraint> {
        self.constraints.iter().find(|it| it.bounds.is_none())
    }
}
