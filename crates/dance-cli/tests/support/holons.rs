//! Import files to edit, holon by holon.
#![allow(dead_code, reason = "each test target uses a part")]

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::Desk;

/// A package with every constraint and setting of today's format.
pub const HARBOUR: &str = "tests/harbour";
pub const BUNDLED: &str = "../../happ/core-schema";
pub const SPACE: &str = "MAP.CoreSchemaSpace";

#[derive(Clone)]
pub struct Holons(pub Vec<Value>);

impl Holons {
    /// Those of the import files that are right in this folder.
    pub fn read(folder: impl AsRef<Path>) -> Self {
        let mut paths = Vec::from_iter(
            std::fs::read_dir(folder)
                .unwrap()
                .map(|it| it.unwrap().path()),
        );
        paths.retain(|it| it.extension().is_some_and(|it| it == "json"));
        paths.sort();
        let read = |path| {
            let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            file["holons"].as_array().unwrap().clone()
        };
        Self(paths.into_iter().flat_map(read).collect())
    }

    /// The holon with this key, or else the relationship with this name.
    pub fn get(&mut self, key: &str) -> &mut Value {
        let is_it = |it: &&mut Value| {
            let own = it["key"].as_str().unwrap();
            own == key || own.contains(&format!("-[{key}]->"))
        };
        self.0
            .iter_mut()
            .find(is_it)
            .unwrap_or_else(|| panic!("no {key}"))
    }

    /// A `null` takes the property away.
    pub fn set(&mut self, key: &str, name: &str, value: impl Into<Value>) -> &mut Self {
        self.get(key)["properties"][name] = value.into();
        self
    }

    pub fn link(&mut self, key: &str, name: &str, target: &str) -> &mut Self {
        let links = &mut self.get(key)["relationships"];
        let mut all = links.as_array().cloned().unwrap_or_default();
        all.push(json!({ "name": name, "target": target }));
        *links = all.into();
        self
    }

    pub fn unlink(&mut self, key: &str, name: &str) -> &mut Self {
        let links = self.get(key)["relationships"].as_array_mut().unwrap();
        links.retain(|it| it["name"] != name);
        self
    }

    pub fn relink(&mut self, key: &str, name: &str, target: &str) -> &mut Self {
        self.unlink(key, name).link(key, name, target)
    }

    /// Adds a holon like the one with the key `original`, named by the start of its own.
    pub fn copy(&mut self, original: &str, key: &str) -> &mut Self {
        let mut copy = self.get(original).clone();
        copy["key"] = key.into();
        for name in ["TypeName", "ConstraintName"] {
            if copy["properties"].get(name).is_some() {
                copy["properties"][name] = key.split('.').next().into();
            }
        }
        self.0.push(copy);
        self
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", json!({ "holons": self.0 }))
    }

    pub fn write(&self, desk: &Desk, folder: &str) {
        desk.write(&format!("{folder}/schema.json"), self.text());
    }
}

/// Lays Core and a package out in `bootstrap`, as MAP's generator does.
pub fn write_bootstrap_folder(desk: &Desk, core: Holons, package: Holons) {
    let schemas = [
        "MAP Core Schema-v0.0.12".into(),
        package.0[0]["key"].clone(),
    ];
    let space = Holons(vec![json!({
        "key": SPACE,
        "type": "HolonSpace.HolonType",
        "properties": { "HolonSpaceName": SPACE, "DisplayName": "Core", "Description": "The first space." },
        "relationships": [{ "name": "AvailableSchemas", "target": schemas }],
    })]);
    let mut imports = Vec::new();
    for (path, mut holons) in [
        ("core/all", core),
        ("other/schema", package),
        ("core/space", space),
    ] {
        for key in Vec::from_iter(
            holons
                .0
                .iter()
                .map(|it| it["key"].as_str().unwrap().to_owned()),
        ) {
            holons.link(&key, "OwnedBy", SPACE);
        }
        let (path, text) = (format!("imports/{path}.json"), holons.text());
        desk.write(&format!("bootstrap/{path}"), &text);
        imports.push(json!({ "path": path, "sha256": format!("{:x}", Sha256::digest(text)) }));
    }
    let manifest = json!({
        "release_identity": schemas[0],
        "core_schema_key": schemas[0],
        "core_schema_space_key": SPACE,
        "packages": [{ "name": "core", "import_directory": "core" }, { "name": "other", "import_directory": "other" }],
        "imports": imports,
        "required_holons": [{ "key": "TypeDescriptor", "type": "MetaHolonType.MetaTypeDescriptor" }],
    });
    desk.write("bootstrap/manifest.json", format!("{manifest:#}"));
}
