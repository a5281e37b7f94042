//! What `dance describe` shows of a package.

mod json;
mod text;

use dance_source::suggest;
use dance_source::yaml::shown;

use crate::inspect::inspected::Inspected;
use crate::inspect::schema::{Content, Entry, Source};

/// Some types of a package, as text through `Display` and as JSON through `Serialize`.
pub struct Description<'a> {
    package: &'a Inspected,
    entries: Vec<&'a Entry>,
    /// Whether what Core gives every type is only named, as it is the same for all.
    is_overview: bool,
}

/// Why a name gives nothing to describe.
#[derive(Debug, thiserror::Error)]
pub enum NoSuchType {
    /// Nothing has the name.
    #[error("no type has the key or TypeName {}{}", shown(name), hint(suggestion.as_deref()))]
    Unknown {
        /// As given.
        name: String,
        /// What it may misspell.
        suggestion: Option<String>,
    },
    /// It is the key of another holon.
    #[error("{} is a holon, but no holon, property, value or relationship type", shown(.0))]
    NotAType(String),
}

fn hint(suggestion: Option<&str>) -> String {
    suggestion.map_or_else(String::new, |it| format!("; did you mean {}?", shown(it)))
}

impl<'a> Description<'a> {
    /// Each holon type of the package.
    pub fn of_all(package: &'a Inspected) -> Self {
        let types = package.schema.own().filter(|it| it.holon_type().is_some());
        Self {
            package,
            entries: types.collect(),
            is_overview: true,
        }
    }

    /// The type with this key, or else every type with this `TypeName`, the package's own first.
    pub fn of_named(package: &'a Inspected, name: &str) -> Result<Self, NoSuchType> {
        let schema = &package.schema;
        let types = || schema.entries.iter().filter(|it| is_type(it));
        let keyed = schema.entry(name);
        let mut entries: Vec<_> = match keyed.filter(|it| is_type(it)) {
            Some(entry) => vec![entry],
            None => types()
                .filter(|it| it.name.as_deref() == Some(name))
                .collect(),
        };
        entries.sort_by_key(|it| it.source != Source::Own);
        match (entries.is_empty(), keyed) {
            (false, _) => Ok(Self {
                package,
                entries,
                is_overview: false,
            }),
            (true, Some(_)) => Err(NoSuchType::NotAType(name.to_owned())),
            (true, None) => {
                let names = types().flat_map(|it| [Some(it.key.as_str()), it.name.as_deref()]);
                Err(NoSuchType::Unknown {
                    name: name.to_owned(),
                    suggestion: suggest(name, names.flatten()).map(str::to_owned),
                })
            }
        }
    }
}

fn is_type(entry: &Entry) -> bool {
    match entry.content {
        Content::Type(_)
        | Content::Property(_)
        | Content::Value(_)
        | Content::Relationship(_)
        | Content::Inverse(_)
        | Content::Unreadable(_) => true,
        Content::Schema | Content::Part | Content::Instance => false,
    }
}
