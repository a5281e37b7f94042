//! What the checks share: their warnings, who is to blame, and answers worked out once.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use dance_source::{Diagnostic, suggest};
use holons_core::Constraint;
use holons_model::ToPropertyName;

use super::bound::Range;
use super::declarations::Declarations;
use super::kind::{EVERY_PROPERTY, Family, Kind};
use super::schema::{Part, Schema};
use crate::import::limits::COMPARISONS;
use crate::import::problem::Span;

/// A part's owners, who share its faults, are those that name it in one of these.
const OWNERS: [(&str, &str); 5] = [
    ("Constraints", "a constraint of"),
    ("Variants", "a variant of"),
    ("HasInverse", "the inverse of"),
    ("ValueType", "the value type of"),
    ("InstanceProperties", "a property of"),
];
const OWNERS_SHOWN: usize = 3;

pub(super) struct Linter<'s> {
    pub schema: &'s Schema<'s>,
    notes: Vec<Notes<'s>>,
    /// By type and name, the first property, relationship or inverse to have that name there.
    members: HashMap<(usize, String), Part<'s>>,
    /// The first of the package's types to have each name, by the key of its root.
    types: HashMap<(&'static str, &'s str), Part<'s>>,
    /// For each kind of value, the first of the package's properties to take it from another package.
    plain_properties: HashMap<&'static str, Part<'s>>,
    /// The types that some holon is, or can be, an instance of.
    inhabited: HashSet<usize>,
    /// The first of the package's schema holons that has a component.
    pub own_schema: Option<Part<'s>>,
    /// By a kind of constraint, a few descriptors that could have one and do not.
    unlimited: RefCell<HashMap<&'static str, Vec<Part<'s>>>>,
    load_fails: Cell<bool>,
    comparisons: Cell<usize>,
}

#[derive(Default)]
struct Notes<'s> {
    warnings: RefCell<Vec<(&'s Span, Diagnostic)>>,
    is_blamed: Cell<bool>,
    declarations: OnceCell<Declarations<'s>>,
    range: OnceCell<Range<'s>>,
    cardinality: OnceCell<Range<'s>>,
    variants: OnceCell<HashSet<&'s str>>,
}

impl<'s> Linter<'s> {
    pub fn new(schema: &'s Schema<'s>) -> Self {
        let (mut types, mut plain_properties) = (HashMap::new(), HashMap::new());
        for part in schema.own() {
            if let Some(root) = part
                .target("ValueType")
                .filter(|it| !it.is_own())
                .and_then(Part::root)
            {
                plain_properties.entry(root.key).or_insert(part);
            }
            if let (Some(root), Some(name)) = (part.root(), part.name()) {
                types.entry((root.key, name)).or_insert(part);
            }
        }
        let is_inhabited =
            |it: &Part<'_>| !it.is_abstract() || it.referrer("DescribedBy").is_some();
        let inhabited = schema.all().filter(is_inhabited).flat_map(Part::chain);
        let is_used = |it: &Part<'_>| it.referrer("ComponentOf").is_some();
        let mut schemas = schema.own().filter(|it| it.is_one_of(Family::Schemas));
        Self {
            schema,
            notes: schema.all().map(|_| Notes::default()).collect(),
            members: members_by_name(schema),
            types,
            plain_properties,
            inhabited: inhabited.map(|it| it.id).collect(),
            own_schema: schemas.find(is_used),
            unlimited: Default::default(),
            load_fails: Cell::new(false),
            comparisons: Cell::new(0),
        }
    }

    pub fn warn(&self, part: Part<'s>, at: &'s Span, message: String, help: &str) {
        self.report(part, at, Diagnostic::warning(message).with_help(help));
    }

    pub fn report(&self, part: Part<'s>, at: &'s Span, warning: Diagnostic) {
        self.blame(part);
        self.remark(part, at, with_owners(warning, part));
    }

    /// A warning that leaves the part's meaning whole, so that the other checks go on.
    pub fn remark(&self, part: Part<'s>, at: &'s Span, warning: Diagnostic) {
        let warnings = &self.notes[part.id].warnings;
        warnings
            .borrow_mut()
            .push((at, warning.with_key(part.key())));
    }

    pub fn take_warnings(&self, part: Part<'s>) -> Vec<(&'s Span, Diagnostic)> {
        self.notes[part.id].warnings.take()
    }

    /// Spares `part` further checks, since a warning accounts for it.
    pub fn blame(&self, part: Part<'s>) {
        self.notes[part.id].is_blamed.set(part.is_own());
    }

    /// Spares `part` further checks, since the load reports it.
    pub fn leave_to_load(&self, part: Part<'s>) {
        self.blame(part);
        self.load_fails.set(true);
    }

    /// If so, a holon that nothing names may be the one that a broken link was meant for.
    pub fn load_fails(&self) -> bool {
        self.load_fails.get()
    }

    pub fn is_sound(&self, part: Part<'s>) -> bool {
        !part.chain().any(|it| self.notes[it.id].is_blamed.get())
    }

    pub fn declarations(&self, descriptor: Part<'s>) -> &Declarations<'s> {
        let known = &self.notes[descriptor.id].declarations;
        known.get_or_init(|| Declarations::of(descriptor))
    }

    /// The tightest bounds that `value_type` sets or inherits.
    pub fn range(&self, value_type: Part<'s>) -> Range<'s> {
        let own = |it: Part<'s>| *self.notes[it.id].range.get_or_init(|| Range::set_by(it));
        Range::tightest(value_type.chain().map(own).flat_map(Range::bounds))
    }

    /// The tightest bounds on the members of a relationship or an inverse.
    pub fn cardinality(&self, relationship: Part<'s>) -> Range<'s> {
        let known = &self.notes[relationship.id].cardinality;
        *known.get_or_init(|| Range::of_members(relationship))
    }

    /// The first few of the package's descriptors that could have such a constraint and do not.
    pub fn lacking(&self, constraint: &Constraint) -> Vec<Part<'s>> {
        let lacks = |part: &Part<'s>| {
            let suits = match constraint.measure.kind() {
                Some(kind) => part.is(Kind::Value(kind)),
                None => part.is(Kind::Declared) || part.is(Kind::Inverse),
            };
            // What Core gives every string does not count.
            let own = part.chain().filter(|it| it.is_own());
            let mut present = own
                .flat_map(|it| it.targets("Constraints"))
                .filter_map(Part::constraint);
            suits && !present.any(|it| it.name == constraint.name)
        };
        let find = || self.schema.own().filter(lacks).take(OWNERS_SHOWN).collect();
        let mut known = self.unlimited.borrow_mut();
        known.entry(constraint.name).or_insert_with(find).clone()
    }

    /// The names of the nearest `Variants` on the chain, which replace any further up.
    pub fn variants(&self, value_type: Part<'s>) -> Option<&HashSet<&'s str>> {
        let owner = value_type
            .chain()
            .find(|it| it.target("Variants").is_some())?;
        let names = || owner.targets("Variants").filter_map(Part::name).collect();
        Some(self.notes[owner.id].variants.get_or_init(names))
    }

    /// The first member of each type on the chain of `owner` that goes by `name`.
    pub fn members_named(&self, owner: Part<'s>, name: &str) -> impl Iterator<Item = Part<'s>> {
        let name = normal(name);
        (owner.chain()).filter_map(move |it| self.members.get(&(it.id, name.clone())).copied())
    }

    /// The first of the package's types that has the kind and the name of `part`.
    pub fn first_named_as(&self, part: Part<'s>) -> Option<Part<'s>> {
        self.types.get(&(part.root()?.key, part.name()?)).copied()
    }

    /// A property of the package that `value_type` may have been written for: one that has its
    /// name, or else one that takes its kind of value from another package.
    pub fn likely_user(&self, value_type: Part<'s>) -> Option<Part<'s>> {
        let namesake = self.types.get(&(EVERY_PROPERTY, value_type.name()?));
        namesake
            .or(self.plain_properties.get(value_type.root()?.key))
            .copied()
    }

    pub fn is_inhabited(&self, holon_type: Part<'s>) -> bool {
        self.inhabited.contains(&holon_type.id)
    }

    /// Each suggestion reads every name, so a package full of slips gets them for its first only.
    pub fn suggest<'n>(&self, word: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        let counted = names.inspect(|_| self.comparisons.update(|count| count + 1));
        (self.comparisons.get() < COMPARISONS).then(|| suggest(word, counted))?
    }
}

/// A name as import files and cases read it.
pub(super) fn normal(name: &str) -> String {
    name.to_property_name().as_str().to_owned()
}

fn members_by_name<'s>(schema: &'s Schema<'s>) -> HashMap<(usize, String), Part<'s>> {
    let listed = schema.all().flat_map(|owner| {
        let lists = ["InstanceProperties", "InstanceRelationships"].into_iter();
        lists.flat_map(move |list| owner.targets(list).map(move |it| (owner, it)))
    });
    let inverses =
        (schema.all()).filter_map(|it| it.target("TargetType").zip(it.target("HasInverse")));
    let mut members = HashMap::new();
    for (owner, member) in listed.chain(inverses) {
        if let Some(name) = member.name() {
            members.entry((owner.id, normal(name))).or_insert(member);
        }
    }
    members
}

fn with_owners<'s>(mut warning: Diagnostic, part: Part<'s>) -> Diagnostic {
    for (link, role) in OWNERS {
        let owners = part.referrers(link).filter(|it| *it != part);
        let owners: Vec<_> = owners.take(OWNERS_SHOWN).map(|it| it.to_string()).collect();
        if owners.iter().any(|it| !warning.message.contains(it)) {
            warning.message += &format!(" (this is {role} {})", owners.join(", "));
            break;
        }
    }
    warning
}
