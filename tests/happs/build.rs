//! Builds the zomes to WASM.

use zome_builder::{BuildError, ZomeBuild};

fn main() -> Result<(), BuildError> {
    let forum = ZomeBuild::new("../../examples/forum/Cargo.toml");
    forum.package("forum_integrity").package("forum").build()?;
    let sampler = ZomeBuild::new("sampler/Cargo.toml");
    sampler
        .package("sampler")
        .package("workshop")
        .package("library")
        .build()
        .map(drop)
}
