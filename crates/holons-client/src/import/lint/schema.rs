//! The holons of parsed files, linked both ways, and read without a space.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use dance_source::quoted;
use holons_model::BaseValue;

use super::kind::{Family, Kind, ROOTS, Root};
use crate::import::holon::{DESCRIBED_BY, ParsedHolon};
use crate::import::problem::Span;

/// Ends the walk round a cyclic `Extends`, which the load itself refuses.
const LONGEST_CHAIN: usize = 64;

pub(super) struct Schema<'p> {
    nodes: Vec<Node<'p>>,
    by_key: HashMap<&'p str, usize>,
    /// How many holons have each `TypeName` and parent.
    name_counts: HashMap<(&'p str, usize), usize>,
    /// The package's own holons come after those of Core and its dependencies.
    first_own: usize,
}

struct Node<'p> {
    holon: &'p ParsedHolon,
    links: BTreeMap<&'p str, Vec<(usize, &'p Span)>>,
    referrers: BTreeMap<&'p str, Vec<usize>>,
    parent: Option<usize>,
    is_root: Option<&'static Root>,
    is_resolved: bool,
    /// An earlier holon with the same key.
    namesake: Option<usize>,
}

/// One holon of a schema. It prints as its key, quoted.
#[derive(Clone, Copy)]
pub(super) struct Part<'s> {
    pub schema: &'s Schema<'s>,
    pub id: usize,
}

impl<'p> Schema<'p> {
    /// Of holons with one key, the last counts.
    pub fn new(
        context: impl Iterator<Item = &'p ParsedHolon>,
        own: impl Iterator<Item = &'p ParsedHolon>,
    ) -> Self {
        let mut holons = Vec::from_iter(context);
        let first_own = holons.len();
        holons.extend(own);
        let mut by_key = HashMap::new();
        let node = |(id, holon): (usize, &&'p ParsedHolon)| Node {
            holon,
            links: BTreeMap::new(),
            referrers: BTreeMap::new(),
            parent: None,
            is_root: ROOTS.iter().find(|it| it.key == holon.record.key),
            is_resolved: true,
            namesake: by_key.insert(holon.record.key.as_str(), id),
        };
        let mut nodes: Vec<_> = holons.iter().enumerate().map(node).collect();
        for (id, holon) in holons.into_iter().enumerate() {
            for (name, key, span) in holon.links() {
                // Core and the dependencies are loaded first, so none of their keys means one of the package's.
                let mut namesakes =
                    std::iter::successors(by_key.get(key).copied(), |it| nodes[*it].namesake);
                let Some(target) = namesakes.find(|it| id >= first_own || *it < first_own) else {
                    nodes[id].is_resolved = false;
                    continue;
                };
                nodes[id]
                    .links
                    .entry(name)
                    .or_default()
                    .push((target, span));
                let referrers = nodes[target].referrers.entry(name).or_default();
                if referrers.last() != Some(&id) {
                    referrers.push(id);
                }
                if name == "Extends" {
                    nodes[id].parent.get_or_insert(target);
                }
            }
        }
        let mut name_counts = HashMap::new();
        for node in &nodes {
            let name = node.holon.record.properties.get("TypeName");
            if let Some(both) = name.and_then(BaseValue::as_str).zip(node.parent) {
                *name_counts.entry(both).or_default() += 1;
            }
        }
        Self {
            nodes,
            by_key,
            name_counts,
            first_own,
        }
    }

    pub fn get(&self, key: &str) -> Option<Part<'_>> {
        self.by_key.get(key).map(|id| self.part(*id))
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Part<'_>> {
        (0..self.nodes.len()).map(|id| self.part(id))
    }

    /// Whether some type has this validation rule in its `ValidationBindings`.
    pub fn binds(&self, rule: &str) -> bool {
        let rule = self.get(&format!("{rule}.ValidationRule"));
        rule.is_some_and(|it| it.referrer("ValidationBindings").is_some())
    }

    /// The holons of the package, in the order of its files.
    pub fn own(&self) -> impl Iterator<Item = Part<'_>> {
        self.all().skip(self.first_own)
    }

    pub fn part(&self, id: usize) -> Part<'_> {
        Part { schema: self, id }
    }
}

impl<'s> Part<'s> {
    fn node(self) -> &'s Node<'s> {
        &self.schema.nodes[self.id]
    }

    pub fn holon(self) -> &'s ParsedHolon {
        self.node().holon
    }

    pub fn key(self) -> &'s str {
        &self.holon().record.key
    }

    pub fn is_own(self) -> bool {
        self.id >= self.schema.first_own
    }

    /// Whether every key that it names is known.
    pub fn is_resolved(self) -> bool {
        self.node().is_resolved
    }

    pub fn namesake(self) -> Option<Self> {
        self.node().namesake.map(|id| self.schema.part(id))
    }

    pub fn value(self, name: &str) -> Option<&'s BaseValue> {
        self.holon().record.properties.get(name)
    }

    pub fn text(self, name: &str) -> Option<&'s str> {
        self.value(name)?.as_str()
    }

    /// A load gives every flag that is left out the value false, so none is inherited.
    pub fn flag(self, name: &str) -> bool {
        self.value(name).and_then(BaseValue::as_bool) == Some(true)
    }

    pub fn name(self) -> Option<&'s str> {
        self.text("TypeName")
    }

    /// Whether another holon has its name and its parent.
    pub fn shares_name(self) -> bool {
        let both = self.name().zip(self.node().parent);
        both.is_some_and(|it| self.schema.name_counts.get(&it) > Some(&1))
    }

    pub fn is_abstract(self) -> bool {
        self.flag("IsAbstractType")
    }

    /// The names of the relationships that it has.
    pub fn link_names(self) -> impl Iterator<Item = &'s str> {
        self.node().links.keys().copied()
    }

    /// The targets of a relationship, each with its place.
    pub fn links(self, name: &str) -> impl Iterator<Item = (Self, &'s Span)> + use<'s> {
        let links = self.node().links.get(name).into_iter().flatten();
        links.map(move |(id, span)| (self.schema.part(*id), *span))
    }

    pub fn targets(self, name: &str) -> impl Iterator<Item = Self> + use<'s> {
        self.links(name).map(|(target, _)| target)
    }

    pub fn target(self, name: &str) -> Option<Self> {
        self.targets(name).next()
    }

    /// The holons that have this one as a target of `name`.
    pub fn referrers(self, name: &str) -> impl Iterator<Item = Self> + use<'s> {
        let ids = self.node().referrers.get(name).into_iter().flatten();
        ids.map(move |id| self.schema.part(*id))
    }

    pub fn referrer(self, name: &str) -> Option<Self> {
        self.referrers(name).next()
    }

    pub fn descriptor(self) -> Option<Self> {
        self.target(DESCRIBED_BY)
    }

    pub fn parent(self) -> Option<Self> {
        self.node().parent.map(|id| self.schema.part(id))
    }

    /// It and what it extends, nearest first.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.parent()).take(LONGEST_CHAIN)
    }

    pub fn extends(self, other: Self) -> bool {
        self.chain().any(|it| it == other)
    }

    /// The nearest target of `name` on its chain.
    pub fn inherited(self, name: &str) -> Option<Self> {
        self.chain().find_map(|it| it.target(name))
    }

    pub fn is_root(self) -> bool {
        self.node().is_root.is_some()
    }

    pub fn root(self) -> Option<&'static Root> {
        self.chain().find_map(|it| it.node().is_root)
    }

    pub fn kind(self) -> Option<Kind> {
        self.root().map(|it| it.kind)
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == Some(kind)
    }

    /// Whether its `type` is of that family.
    pub fn is_one_of(self, family: Family) -> bool {
        self.descriptor()
            .is_some_and(|it| it.is(Kind::Holon(family)))
    }

    /// Whether a commit spares it the rules for instances.
    pub fn is_schema_content(self) -> bool {
        self.target("ComponentOf").is_some()
            || self.is_one_of(Family::Descriptors)
            || self.is_one_of(Family::Schemas)
    }

    /// What it is, in words, such as "a string type".
    pub fn noun(self) -> &'static str {
        match self.root() {
            Some(root) => root.noun,
            None if self.is_one_of(Family::Schemas) => "a schema",
            None if self.is_one_of(Family::Constraints) => "a constraint",
            None => "an instance",
        }
    }

    pub fn at_key(self) -> &'s Span {
        &self.holon().key_span
    }

    /// Where a property's value is written, or else the key.
    pub fn at_value(self, name: &str) -> &'s Span {
        let spans = self.holon().property_spans.get(name);
        spans.map_or(self.at_key(), |it| &it.value)
    }

    /// Where a relationship's first target is written, or else the key.
    pub fn at_link(self, name: &str) -> &'s Span {
        self.links(name).next().map_or(self.at_key(), |it| it.1)
    }
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quoted(self.key()))
    }
}
