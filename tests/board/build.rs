//! Builds the zome to WASM.

fn main() -> Result<(), zome_builder::BuildError> {
    let zomes = zome_builder::ZomeBuild::new("zome/Cargo.toml");
    zomes.package("board").build().map(drop)
}
