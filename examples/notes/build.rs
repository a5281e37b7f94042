//! Builds the zomes to WASM.

fn main() -> Result<(), zome_builder::BuildError> {
    zome_builder::ZomeBuild::new("zomes/notes/Cargo.toml")
        .package("notes_integrity")
        .package("notes")
        .package("notes_probes")
        .build()
        .map(drop)
}
