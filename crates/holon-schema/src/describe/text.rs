//! A description for a reader.

use std::fmt;

use dance_report::words::counted;
use dance_source::plain;

use super::Description;
use crate::inspect::schema::{
    Content, Entry, HolonType, Inverse, Property, Relationship, Source, ValueType,
};
use crate::inspect::words;

/// A longer name does not push the others' text aside.
const WIDEST_NAME: usize = 28;

/// A member: its name, what it allows, and the key of the type that it comes from.
type Row<'a> = (&'a str, String, &'a str);

impl fmt::Display for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", plain(&self.package.name))?;
        if self.is_overview {
            write!(f, ": {}", counted(self.entries.len(), "holon type"))?;
        }
        write!(f, "\nCore: {}", self.package.core_in_words())?;
        for entry in &self.entries {
            write!(f, "\n\n{}", plain(&entry.key))?;
            match entry.source {
                Source::Own => {}
                Source::Dependency => f.write_str(" (of a dependency)")?,
                Source::Core => f.write_str(" (of Core)")?,
            }
            for line in self.lines(entry) {
                write!(f, "\n  {}", plain(&line))?;
            }
        }
        Ok(())
    }
}

impl Description<'_> {
    fn lines(&self, entry: &Entry) -> Vec<String> {
        let mut lines = Vec::from_iter(entry.fields.get("Description").cloned());
        if !entry.ancestors.is_empty() {
            lines.push(format!("extends {}", entry.ancestors.join(", ")));
        }
        let source = |it: &Relationship| words::or_none(it.source_type.as_ref());
        match &entry.content {
            Content::Type(it) => lines.extend(self.type_lines(it)),
            Content::Property(it) => {
                lines.push(format!("the property {}: {}", it.name, property(it)));
                lines.extend(it.value.key.iter().map(|key| format!("value type {key}")));
                lines.extend(constraints(&it.value));
            }
            Content::Value(it) => {
                lines.push(format!("a value type: {}", words::rule(it)));
                lines.extend(constraints(it));
            }
            Content::Relationship(it) => {
                let (name, source, text) = (&it.name, source(it), relationship(it));
                lines.push(format!("the relationship {name} of {source}: {text}"));
            }
            Content::Inverse(it) => lines.extend(it.inverse.iter().map(|inverse| {
                let (name, target) = (&inverse.name, words::or_none(it.target_type.as_ref()));
                format!("the inverse {name} of {target}: {}", incoming(it, inverse))
            })),
            Content::Unreadable(why) => lines.push(format!("it cannot be used: {why}")),
            Content::Schema | Content::Part | Content::Instance => {}
        }
        lines
    }

    fn type_lines(&self, it: &HolonType) -> Vec<String> {
        let being = if it.is_abstract {
            "abstract"
        } else {
            "concrete"
        };
        let openness = match (
            it.allows_additional_properties,
            it.allows_additional_relationships,
        ) {
            (false, false) => "closed to other properties and relationships",
            (true, false) => "open to other properties, closed to other relationships",
            (false, true) => "closed to other properties, open to other relationships",
            (true, true) => "open to other properties and relationships",
        };
        let mut lines = vec![format!("{being}; {openness}")];
        let bans = it.deletion_ban.iter();
        lines.extend(bans.map(|key| format!("no instance can be deleted, as {key} forbids it")));
        lines.extend(
            it.fault
                .iter()
                .map(|why| format!("no holon can have this type: {why}")),
        );
        let properties = (it.properties.iter()).map(|it| {
            (
                &*it.descriptor.name,
                property(&it.descriptor),
                &*it.declared_by,
            )
        });
        let relationships = (it.relationships.iter()).map(|it| {
            (
                &*it.descriptor.name,
                relationship(&it.descriptor),
                &*it.declared_by,
            )
        });
        let inverses = self.package.schema.incoming(it).map(|(declared, inverse)| {
            let target = declared.target_type.as_deref().unwrap_or_default();
            (&*inverse.name, incoming(declared, inverse), target)
        });
        lines.extend(self.table("properties", &it.key, properties.collect()));
        lines.extend(self.table("relationships", &it.key, relationships.collect()));
        lines.extend(self.table(
            "inverses, which a commit writes",
            &it.key,
            inverses.collect(),
        ));
        lines
    }

    fn table(&self, heading: &str, owner: &str, rows: Vec<Row<'_>>) -> Vec<String> {
        if rows.is_empty() {
            return vec![format!("{heading}: none")];
        }
        let is_only_named = |(_, _, from): &Row<'_>| {
            let source = self.package.schema.entry(from).map(|it| it.source);
            self.is_overview && source == Some(Source::Core)
        };
        let (named, full): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_only_named);
        let widths = full.iter().map(|it| it.0.chars().count());
        let width = widths.max().unwrap_or(0).min(WIDEST_NAME);
        let mut lines = vec![format!("{heading}:")];
        lines.extend(full.iter().map(|(name, text, from)| match *from == owner {
            true => format!("  {name:width$}  {text}"),
            false => format!("  {name:width$}  {text} (from {from})"),
        }));
        let names = Vec::from_iter(named.iter().map(|it| it.0));
        lines.extend((!names.is_empty()).then(|| format!("  from Core: {}", names.join(", "))));
        lines
    }
}

fn property(it: &Property) -> String {
    let need = if it.is_required {
        "required"
    } else {
        "optional"
    };
    let default = it.default.as_ref().map(|default| match it.is_required {
        true => format!("; default {}", words::value(default)),
        false => format!(
            "; default {}, which is never filled in",
            words::value(default)
        ),
    });
    format!(
        "{}; {need}{}",
        words::rule(&it.value),
        default.unwrap_or_default()
    )
}

fn constraints(value: &ValueType) -> impl Iterator<Item = String> {
    value.constraints.iter().map(|it| {
        let ends = it
            .bounds
            .iter()
            .flatten()
            .map(|(kind, bound)| format!("{kind:?} {bound}"));
        let text = match (
            ends.reduce(|min, max| format!("{min} and {max}")),
            &it.bounds,
        ) {
            (Some(ends), _) => format!("{ends}, inclusive"),
            (None, Some(_)) => "it has no bounds".to_owned(),
            (None, None) => "it cannot be applied".to_owned(),
        };
        format!("constraint {}: {text}", it.key)
    })
}

fn relationship(it: &Relationship) -> String {
    let either = |is: bool, yes, no| if is { yes } else { no };
    let inverse = it.inverse.as_ref().map(|it| &it.name);
    format!(
        "{} of {}; {}, {}, {}{}; inverse {}",
        words::cardinality(it.cardinality),
        it.target_type.as_deref().unwrap_or("any holon"),
        either(it.is_ordered, "ordered", "unordered"),
        either(it.is_definitional, "definitional", "not definitional"),
        either(it.allows_duplicates, "duplicates allowed", "no duplicates"),
        settings(it.binds_lineage, it.deletion_semantic.as_deref()),
        words::or_none(inverse),
    )
}

fn incoming(declared: &Relationship, inverse: &Inverse) -> String {
    format!(
        "{} of {}, through {}{}",
        words::cardinality(inverse.cardinality),
        declared.source_type.as_deref().unwrap_or("any holon"),
        declared.name,
        settings(inverse.binds_lineage, inverse.deletion_semantic.as_deref()),
    )
}

fn settings(binds_lineage: bool, semantic: Option<&str>) -> String {
    let binding = if binds_lineage {
        "; TargetBinding Lineage"
    } else {
        ""
    };
    let semantic = semantic.map(|it| format!("; DeletionSemantic {it}"));
    format!("{binding}{}", semantic.unwrap_or_default())
}
