//! What a package's cases exercised of its schema, and what they never did.

mod rules;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use dance_report::stored::schema_coverage::{SchemaCoverage, Share};
use holon_cases::bootstrap::Bootstrap;
use holon_cases::exercised::Exercised;
use holon_cases::space::BootstrapError;
use parking_lot::Mutex;

use crate::inspect::schema::{Content, HolonType, Member, Schema, Source};

/// Watches the cases of one package. Only those that pass count.
#[derive(Default)]
pub struct CoverageRecorder(Arc<Mutex<Exercised>>);

impl CoverageRecorder {
    /// `bootstrap`, with its cases watched.
    pub fn watch(&self, bootstrap: &Bootstrap) -> Bootstrap {
        let mut watched = bootstrap.clone();
        watched.exercised = Some(self.0.clone());
        watched
    }

    /// What they reached of the last package that `bootstrap` loads.
    pub fn coverage(&self, bootstrap: &Bootstrap) -> Result<SchemaCoverage, BootstrapError> {
        Ok(measure(&Schema::read(bootstrap)?, &self.0.lock()))
    }
}

/// Things of one kind by name, each with whether a case reached it.
#[derive(Default)]
struct Checklist(BTreeMap<String, bool>);

impl Checklist {
    fn tick(&mut self, name: impl Into<String>, is_reached: bool) {
        *self.0.entry(name.into()).or_default() |= is_reached;
    }

    fn share(self) -> Share {
        Share {
            total: self.0.len(),
            missed: (self.0.into_iter().filter(|it| !it.1).map(|it| it.0)).collect(),
        }
    }
}

/// The package's types, and the members that they list themselves.
struct Scope<'a> {
    schema: &'a Schema,
    own_types: HashSet<&'a str>,
    exercised: &'a Exercised,
}

impl<'a> Scope<'a> {
    /// Its own types, and those of the cases that may extend them.
    fn types(&self) -> impl Iterator<Item = &'a HolonType> {
        let exercised = self.exercised.types.iter();
        let exercised = exercised.filter_map(|key| self.schema.holon_type(key));
        self.schema.own_types().chain(exercised)
    }

    fn lists<T>(&self, member: &Member<T>) -> bool {
        self.own_types.contains(member.declared_by.as_str())
    }

    /// What Core gives every string, or offers every relationship, is not the package's to try.
    fn is_beyond_core(&self, key: &str) -> bool {
        self.schema
            .entry(key)
            .is_some_and(|it| it.source != Source::Core)
    }

    fn had(&self, holon_type: &HolonType, name: &str) -> bool {
        (self.exercised.members).contains(&(holon_type.key.clone(), name.to_owned()))
    }
}

fn measure(schema: &Schema, exercised: &Exercised) -> SchemaCoverage {
    let own_types = HashSet::from_iter(schema.own_types().map(|it| it.key.as_str()));
    let scope = Scope {
        schema,
        own_types,
        exercised,
    };
    let [
        mut types,
        mut properties,
        mut relationships,
        mut constraints,
    ] = std::array::from_fn(|_| Checklist::default());
    let mut listed = HashSet::new();
    for holon_type in scope.types() {
        for key in holon_type
            .lineage()
            .filter(|it| scope.own_types.contains(it))
        {
            types.tick(key, exercised.types.contains(&holon_type.key));
        }
        for member in holon_type.properties.iter().filter(|it| scope.lists(it)) {
            let property = &member.descriptor;
            let had = scope.had(holon_type, &property.name);
            properties.tick(format!("{} of {}", property.name, member.declared_by), had);
            (property.value.constraints.iter()).for_each(|it| constraints.tick(&it.key, had));
            listed.insert(&property.key);
        }
        for member in holon_type.relationships.iter().filter(|it| scope.lists(it)) {
            let relationship = &member.descriptor;
            let had = scope.had(holon_type, &relationship.name);
            relationships.tick(&relationship.key, had);
            (relationship.constraints.iter()).for_each(|it| constraints.tick(it, had));
            listed.insert(&relationship.key);
        }
    }
    let unlisted = |key| format!("{key}, which no type of this package lists");
    for entry in schema.own().filter(|it| !listed.contains(&it.key)) {
        match &entry.content {
            Content::Property(_) => properties.tick(unlisted(&entry.key), false),
            Content::Relationship(_) => relationships.tick(unlisted(&entry.key), false),
            Content::Value(it) => {
                (it.constraints.iter()).for_each(|it| constraints.tick(&it.key, false))
            }
            Content::Type(_)
            | Content::Inverse(_)
            | Content::Unreadable(_)
            | Content::Schema
            | Content::Part
            | Content::Instance => {}
        }
    }
    constraints.0.retain(|key, _| scope.is_beyond_core(key));
    SchemaCoverage {
        types: types.share(),
        properties: properties.share(),
        relationships: relationships.share(),
        constraints: constraints.share(),
        rules: rules::checklist(&scope).share(),
    }
}
