//! The holons hApp and the bundled Core Schema, embedded.
//!
//! The schema and the names need no feature. With the feature `zomes`, the crate also holds the
//! zomes, which its build script compiles to WASM whenever they are missing or stale.

#[cfg(feature = "zomes")]
mod zomes;

#[cfg(feature = "zomes")]
pub use zomes::{COORDINATOR_WASM, DNAS, HAPP_MANIFEST, INTEGRITY_WASM, PROBES_WASM, WASMS};

/// The name of the hApp's one role.
pub const ROLE: &str = "holons";

/// The name of the integrity zome.
pub const INTEGRITY_ZOME: &str = "holons_integrity";

/// The name of the coordinator zome that clients dance with.
pub const COORDINATOR_ZOME: &str = "holons";

/// The name of the coordinator zome that only tests install.
pub const PROBES_ZOME: &str = "holons_test_probes";

/// The key of the bundled Core's schema, which is that of MAP's.
pub const CORE_SCHEMA: &str = "MAP Core Schema-v0.0.12";

macro_rules! schema_files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

/// The name and text of each file of the bundled Core Schema, in name order.
pub fn core_schema_files() -> &'static [(&'static str, &'static str)] {
    schema_files![
        "core-schema":
        "constraints.json",
        "kinds.json",
        "meta-types.json",
        "properties.json",
        "relationships.json",
        "rules.json",
        "values.json",
    ]
}

/// The same for the Core that packages in MAP's older format, that of v0.0.7, are loaded on.
pub fn older_core_schema_files() -> &'static [(&'static str, &'static str)] {
    schema_files![
        "older-core-schema":
        "constraints.json",
        "kinds.json",
        "meta-types.json",
        "properties.json",
        "relationships.json",
        "values.json",
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_schema_folders_is_embedded() {
        for (folder, files) in [
            ("core-schema", super::core_schema_files()),
            ("older-core-schema", super::older_core_schema_files()),
        ] {
            let mut on_disk: Vec<_> = std::fs::read_dir(folder)
                .unwrap()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap())
                .filter(|name| name.ends_with(".json"))
                .collect();
            on_disk.sort();
            let embedded: Vec<_> = files.iter().map(|(name, _)| *name).collect();
            assert_eq!(embedded, on_disk);
        }
    }
}
