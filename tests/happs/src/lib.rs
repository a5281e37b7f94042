//! Projects on disk, as their authors have them after a build.

mod variants;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use variants::apply_variant;
use walkdir::WalkDir;
use zome_builder::{BuildError, ZomeBuild};

macro_rules! built {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// Where a project has its zomes.
pub const BUILT: &str = "target/wasm32-unknown-unknown/release";

/// The forum's zomes, by their files' names.
pub const FORUM_WASMS: &[(&str, &[u8])] = &[
    ("forum_integrity.wasm", built!("forum_integrity.wasm")),
    ("forum.wasm", built!("forum.wasm")),
];

/// A coordinator with 70 functions, which needs no integrity zome.
pub const SAMPLER_WASM: &[u8] = built!("sampler.wasm");

/// One module that is an integrity zome and a coordinator.
const WORKSHOP_WASM: &[u8] = built!("workshop.wasm");

/// The same.
const LIBRARY_WASM: &[u8] = built!("library.wasm");

/// The folder `examples/forum`, where nothing need be built.
pub fn forum_source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/forum")
}

/// Copies `examples/forum` into `folder`, with its zomes built.
pub fn lay_out_forum(folder: &Path) -> io::Result<()> {
    let source = forum_source();
    let walk = WalkDir::new(&source).into_iter();
    for entry in walk.filter_entry(|it| it.file_name() != "target") {
        let entry = entry?;
        let copy = folder.join(
            entry
                .path()
                .strip_prefix(&source)
                .map_err(io::Error::other)?,
        );
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    fs::create_dir_all(folder.join(BUILT))?;
    (FORUM_WASMS.iter()).try_for_each(|(name, wasm)| fs::write(folder.join(BUILT).join(name), wasm))
}

/// Builds the zomes of a copy of the forum. One below Cargo's target folder has its dependencies at hand.
pub fn build_forum(forum: &Path) -> Result<(), BuildError> {
    let zomes = ZomeBuild::new(forum.join("Cargo.toml")).out_dir(forum.join(BUILT));
    zomes
        .package("forum_integrity")
        .package("forum")
        .build()
        .map(drop)
}

/// Writes a `dna.yaml` for the sampler into `folder`, with its zomes beside it.
pub fn lay_out_sampler(folder: &Path) -> io::Result<()> {
    const MANIFEST: &str = "manifest_version: '0'
name: sampler
integrity: {zomes: [{name: forum_integrity, path: forum_integrity.wasm}]}
coordinator: {zomes: [{name: sampler, path: sampler.wasm}]}
";
    fs::create_dir_all(folder)?;
    fs::write(folder.join(FORUM_WASMS[0].0), FORUM_WASMS[0].1)?;
    fs::write(folder.join("sampler.wasm"), SAMPLER_WASM)?;
    fs::write(folder.join("dna.yaml"), MANIFEST)
}

/// Writes the workshop into `folder`: its zome, its manifests, and a `dance.yaml` with these settings.
pub fn lay_out_workshop(folder: &Path, settings: &str) -> io::Result<()> {
    lay_out_module(folder, "workshop", WORKSHOP_WASM, settings)
}

/// The same, of the library.
pub fn lay_out_library(folder: &Path, settings: &str) -> io::Result<()> {
    lay_out_module(folder, "library", LIBRARY_WASM, settings)
}

fn lay_out_module(folder: &Path, name: &str, wasm: &[u8], settings: &str) -> io::Result<()> {
    let dna = format!(
        "manifest_version: '0'
name: {name}
integrity: {{zomes: [{{name: rules, path: rules.wasm}}]}}
coordinator: {{zomes: [{{name: {name}, path: {name}.wasm, dependencies: [{{name: rules}}]}}]}}
"
    );
    let happ = format!(
        "manifest_version: '0'
name: {name}
roles: [{{name: {name}, dna: {{path: {name}.dna, clone_limit: 2}}}}]
"
    );
    fs::create_dir_all(folder)?;
    fs::write(folder.join("rules.wasm"), wasm)?;
    fs::write(folder.join(format!("{name}.wasm")), wasm)?;
    fs::write(folder.join("dna.yaml"), dna)?;
    fs::write(folder.join("happ.yaml"), happ)?;
    fs::write(
        folder.join("dance.yaml"),
        format!("version: 1\nhapp: happ.yaml\n{settings}"),
    )
}
