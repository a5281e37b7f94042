//! A description for a program.

use holons_model::BaseValue;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Description;
use crate::inspect::inspected::{FORMAT, Inspected};
use crate::inspect::schema::{
    Content, Entry, HolonType, Inverse, Property, Relationship, Source, ValueType,
};
use crate::inspect::words;

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    dance_version: &'static str,
    package: &'a Inspected,
    types: Vec<Value>,
}

impl Serialize for Description<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            format: FORMAT,
            dance_version: env!("CARGO_PKG_VERSION"),
            package: self.package,
            types: self.entries.iter().map(|it| self.entry(it)).collect(),
        };
        stored.serialize(serializer)
    }
}

impl Description<'_> {
    fn entry(&self, entry: &Entry) -> Value {
        let (category, mut all) = match &entry.content {
            Content::Type(it) => ("holon", self.holon_type(it)),
            Content::Property(it) => ("property", property(it)),
            Content::Value(it) => ("value", value_type(it)),
            Content::Relationship(it) => ("relationship", relationship(it)),
            Content::Inverse(it) => {
                let inverse = it.inverse.as_ref();
                (
                    "inverse",
                    json!(inverse.map(|inverse| incoming(it, inverse))),
                )
            }
            Content::Unreadable(why) => ("unreadable", json!({ "fault": why })),
            Content::Schema | Content::Part | Content::Instance => ("other", json!({})),
        };
        all["key"] = json!(entry.key);
        all["name"] = json!(entry.name);
        all["category"] = json!(category);
        all["description"] = json!(entry.fields.get("Description"));
        all["ancestors"] = json!(entry.ancestors);
        all["source"] = json!(match entry.source {
            Source::Core => "core",
            Source::Dependency => "dependency",
            Source::Own => "package",
        });
        all
    }

    fn holon_type(&self, it: &HolonType) -> Value {
        let from = |mut member: Value, key: &str| {
            member["declared_by"] = json!(key);
            member
        };
        let properties =
            (it.properties.iter()).map(|it| from(property(&it.descriptor), &it.declared_by));
        let relationships =
            (it.relationships.iter()).map(|it| from(relationship(&it.descriptor), &it.declared_by));
        let inverses = self.package.schema.incoming(it);
        json!({
            "abstract": it.is_abstract,
            "allows_additional_properties": it.allows_additional_properties,
            "allows_additional_relationships": it.allows_additional_relationships,
            "deletion_allowed": it.deletion_ban.is_none(),
            "fault": it.fault,
            "properties": Vec::from_iter(properties),
            "relationships": Vec::from_iter(relationships),
            "inverses": Vec::from_iter(inverses.map(|(it, inverse)| incoming(it, inverse))),
        })
    }
}

fn property(it: &Property) -> Value {
    let default = it.default.as_ref().map(|default| match default {
        BaseValue::BooleanValue(it) => json!(it.0),
        BaseValue::IntegerValue(it) => json!(it.0),
        BaseValue::StringValue(_) | BaseValue::EnumValue(_) | BaseValue::BytesValue(_) => {
            json!(default.to_string())
        }
    });
    json!({
        "key": it.key,
        "name": it.name,
        "required": it.is_required,
        "default": default,
        "value": value_type(&it.value),
    })
}

fn value_type(it: &ValueType) -> Value {
    let constraints = it.constraints.iter().flat_map(|it| {
        let mut ends = Vec::from_iter(it.bounds.iter().flatten().copied().map(Some));
        ends.resize(ends.len().max(1), None);
        ends.into_iter()
            .map(Option::unzip)
            .map(|(kind, bound)| json!({ "key": it.key, "kind": kind, "bound": bound }))
    });
    json!({
        "key": it.key,
        "kind": it.kind,
        "min": it.min,
        "max": it.max,
        "length_unit": it.measure.and_then(words::unit),
        "variants": it.variants,
        "constraints": Vec::from_iter(constraints),
    })
}

fn relationship(it: &Relationship) -> Value {
    json!({
        "key": it.key,
        "name": it.name,
        "source_type": it.source_type,
        "target_type": it.target_type,
        "min": it.cardinality.min,
        "max": it.cardinality.max,
        "ordered": it.is_ordered,
        "definitional": it.is_definitional,
        "allows_duplicates": it.allows_duplicates,
        "target_binding": words::binding(it.binds_lineage),
        "deletion_semantic": it.deletion_semantic,
        "inverse": it.inverse.as_ref().map(|inverse| incoming(it, inverse)),
    })
}

fn incoming(declared: &Relationship, inverse: &Inverse) -> Value {
    json!({
        "key": inverse.key,
        "name": inverse.name,
        "inverse_of": declared.name,
        "source_type": declared.target_type,
        "target_type": declared.source_type,
        "min": inverse.cardinality.min,
        "max": inverse.cardinality.max,
        "target_binding": words::binding(inverse.binds_lineage),
        "deletion_semantic": inverse.deletion_semantic,
    })
}
