//! A package about ships, which tests edit to get another version.

use serde_json::{Value, json};

use crate::support::Desk;

pub const VESSEL: &str = "Vessel.HolonType";
pub const FERRY: &str = "Ferry.HolonType";
pub const TUG: &str = "Tug.HolonType";
pub const PORT: &str = "Port.HolonType";
pub const ROOT: &str = "HolonType.TypeDescriptor";
pub const TEXT: &str = "MapStringValueType.StringValueType";

#[derive(Clone)]
pub struct Fleet(Vec<Value>);

impl Fleet {
    /// Ferries and tugs are vessels. A ferry calls at ports, and a port shelters vessels.
    pub fn new() -> Self {
        let mut it = Self(vec![json!({
            "key": "Fleet",
            "type": "Schema.HolonType",
            "properties": { "SchemaName": "Fleet" },
            "relationships": { "DependsOn": ["MAP Core Schema-v0.0.7"] },
        })]);
        it.holon_type(VESSEL, ROOT)
            .set(VESSEL, "IsAbstractType", true);
        it.holon_type(FERRY, VESSEL)
            .holon_type(TUG, VESSEL)
            .holon_type(PORT, ROOT);
        it.descriptor(
            "Label",
            "MetaStringValueType.MetaValueType",
            "StringValueType.ValueType",
        )
        .constraint("Label", "Shortest", "MinimumLength", 2)
        .constraint("Label", "Longest", "MaximumLength", 8)
        .descriptor(
            "Count",
            "MetaIntegerValueType.MetaValueType",
            "IntegerValueType.ValueType",
        )
        .constraint("Count", "Fewest", "MinimumValue", 1)
        .descriptor("DeckCount", "MetaIntegerValueType.MetaValueType", "Count")
        .constraint("DeckCount", "Most", "MaximumValue", 9)
        .descriptor(
            "Fuels",
            "MetaEnumValueType.MetaValueType",
            "MapEnumValueType.EnumValueType",
        );
        for variant in ["Diesel", "Wind"] {
            let parent = "MapEnumVariantValueType.EnumVariantValueType";
            it.descriptor(variant, "MetaEnumVariantValueType.MetaValueType", parent)
                .link("Fuels", "Variants", variant);
        }
        it.property(VESSEL, "Callsign", "Label")
            .set("Callsign", "IsValueRequired", true)
            .property(FERRY, "Decks", "DeckCount")
            .property(PORT, "Berths", "Count")
            .property(TUG, "Fuel", "Fuels")
            .set("Fuel", "IsValueRequired", true)
            .set("Fuel", "DefaultValue", "Diesel")
            .relationship(FERRY, "CallsAt", PORT, "ServedBy")
            .relationship(PORT, "Shelters", VESSEL, "ShelteredBy");
        it
    }

    pub fn write(&self, desk: &Desk, folder: &str) {
        let holons = self.0.iter().cloned().map(|mut holon| {
            let links = holon["relationships"].as_object().unwrap().iter();
            let links = links.filter(|(_, targets)| **targets != json!([]));
            let links = links.map(|(name, targets)| json!({ "name": name, "target": targets }));
            holon["relationships"] = links.collect();
            holon
        });
        let file = json!({ "holons": Vec::from_iter(holons) });
        desk.write(&format!("{folder}/schema.json"), format!("{file:#}"));
    }

    fn holon(&mut self, key: &str) -> &mut Value {
        self.0.iter_mut().find(|it| it["key"] == key).unwrap()
    }

    pub fn add(&mut self, key: &str, descriptor: &str) -> &mut Self {
        let holon =
            json!({ "key": key, "type": descriptor, "properties": {}, "relationships": {} });
        self.0.push(holon);
        self
    }

    /// Removes a holon, and every link to it.
    pub fn remove(&mut self, key: &str) -> &mut Self {
        self.0.retain(|it| it["key"] != key);
        for holon in &mut self.0 {
            for targets in holon["relationships"].as_object_mut().unwrap().values_mut() {
                targets.as_array_mut().unwrap().retain(|it| it != key);
            }
        }
        self
    }

    pub fn set(&mut self, key: &str, name: &str, value: impl Into<Value>) -> &mut Self {
        self.holon(key)["properties"][name] = value.into();
        self
    }

    pub fn link(&mut self, key: &str, name: &str, target: &str) -> &mut Self {
        let links = self.holon(key)["relationships"].as_object_mut().unwrap();
        let targets = links.entry(name).or_insert(json!([]));
        targets.as_array_mut().unwrap().push(json!(target));
        self
    }

    /// Replaces all the targets of one relationship.
    pub fn point(&mut self, key: &str, name: &str, targets: &[&str]) -> &mut Self {
        self.holon(key)["relationships"][name] = json!(targets);
        self
    }

    pub fn descriptor(&mut self, key: &str, meta_type: &str, parent: &str) -> &mut Self {
        self.add(key, meta_type)
            .set(key, "TypeName", key.split('.').next())
            .link(key, "Extends", parent)
            .link(key, "ComponentOf", "Fleet")
    }

    pub fn holon_type(&mut self, key: &str, parent: &str) -> &mut Self {
        self.descriptor(key, "MetaHolonType.MetaTypeDescriptor", parent)
    }

    pub fn property(&mut self, owner: &str, name: &str, value_type: &str) -> &mut Self {
        self.descriptor(
            name,
            "MetaPropertyType.MetaTypeDescriptor",
            "PropertyType.TypeDescriptor",
        )
        .link(name, "ValueType", value_type)
        .link(owner, "InstanceProperties", name)
    }

    pub fn constraint(&mut self, value_type: &str, key: &str, kind: &str, bound: i64) -> &mut Self {
        match kind.ends_with("Length") {
            true => self.add(key, &format!("{kind}.StringValueConstraint")).set(
                key,
                "ConstraintLength",
                bound,
            ),
            false => self
                .add(key, &format!("{kind}.IntegerValueConstraint"))
                .set(key, "ConstraintIntegerValue", bound)
                .set(key, "ConstraintIsInclusive", true),
        }
        .link(value_type, "Constraints", key)
    }

    pub fn relationship(
        &mut self,
        source: &str,
        name: &str,
        target: &str,
        inverse: &str,
    ) -> &mut Self {
        for (key, side, from, to) in [
            (name, "Declared", source, target),
            (inverse, "Inverse", target, source),
        ] {
            let meta_type = format!("Meta{side}RelationshipType.MetaRelationshipType");
            self.descriptor(
                key,
                &meta_type,
                &format!("{side}RelationshipType.RelationshipType"),
            )
            .set(key, "MinCardinality", 0)
            .link(key, "SourceType", from)
            .link(key, "TargetType", to);
        }
        self.link(name, "HasInverse", inverse)
            .link(source, "InstanceRelationships", name)
    }
}
