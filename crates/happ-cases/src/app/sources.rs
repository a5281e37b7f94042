//! A zome's Rust files, where they lie beside its WASM.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dance_engine::case_file::is_left_out;
use dance_source::Diagnostic;
use sweet_stage::Happ;
use walkdir::{DirEntry, WalkDir};

/// The scaffolding tool has a zome's `Cargo.toml` six deep.
const SEARCH_DEPTH: usize = 7;

/// The WASM files that a hApp was packed from. For a bundle, those of the manifest beside it.
pub(crate) fn wasm_files(happ: &Happ) -> Vec<PathBuf> {
    let own = |happ: &Happ| {
        Vec::from_iter(
            happ.files()
                .iter()
                .filter(|it| has_extension(it, "wasm"))
                .cloned(),
        )
    };
    let Some(bundle) = bundle_of(happ) else {
        return own(happ);
    };
    let manifest = if has_extension(bundle, "dna") {
        "dna.yaml"
    } else {
        "happ.yaml"
    };
    Happ::from_path(bundle.with_file_name(manifest)).map_or(Vec::new(), |it| own(&it))
}

/// A warning for each zome that is older than a source, and for a bundle that is older than a zome.
pub(super) fn staleness(happ: &Happ, wasms: &[PathBuf]) -> Vec<Diagnostic> {
    let is_newer = |a: &Path, b: &Path| modified(a).zip(modified(b)).is_some_and(|(a, b)| a > b);
    let warning = |old: &Path, new: &Path, cure| {
        let message = format!("{} is older than {}", old.display(), new.display());
        Diagnostic::warning(message).with_help(cure)
    };
    let stale_zome = |wasm: &PathBuf| {
        let source = sources_of(wasm).into_iter().find(|it| is_newer(it, wasm))?;
        Some(warning(
            wasm,
            &source,
            "build the zomes again, or the cases judge old code",
        ))
    };
    let stale_bundle = bundle_of(happ).and_then(|bundle| {
        let wasm = wasms.iter().find(|it| is_newer(it, bundle))?;
        Some(warning(
            bundle,
            wasm,
            "pack it again, or name the manifest beside it, which needs no packing",
        ))
    });
    wasms
        .iter()
        .filter_map(stale_zome)
        .chain(stale_bundle)
        .collect()
}

/// The variants of the one `#[hdk_link_types]` enum in a zome's sources that has `count`.
pub(crate) fn link_type_names(wasm: &Path, count: usize) -> Option<Vec<String>> {
    let mut found = BTreeSet::new();
    for text in sources_of(wasm)
        .iter()
        .filter_map(|it| fs::read_to_string(it).ok())
    {
        let file = text
            .contains("hdk_link_types")
            .then(|| syn::parse_file(&text).ok())
            .flatten();
        for item in file.into_iter().flat_map(|it| it.items) {
            if let syn::Item::Enum(it) = item
                && it
                    .attrs
                    .iter()
                    .any(|it| it.path().is_ident("hdk_link_types"))
                && it.variants.len() == count
            {
                found.insert(Vec::from_iter(
                    it.variants.iter().map(|it| it.ident.to_string()),
                ));
            }
        }
    }
    found.pop_first().filter(|_| found.is_empty())
}

/// Those that Cargo lists beside the WASM, and those of the project's crate of that name.
fn sources_of(wasm: &Path) -> BTreeSet<PathBuf> {
    let listing = fs::read_to_string(wasm.with_extension("d")).unwrap_or_default();
    let listed = shell_words::split(listing.lines().next().unwrap_or_default()).unwrap_or_default();
    let in_crate = crate_of(wasm)
        .into_iter()
        .flat_map(|it| WalkDir::new(it.join("src")))
        .flatten();
    let all =
        (listed.into_iter().skip(1).map(PathBuf::from)).chain(in_crate.map(DirEntry::into_path));
    all.filter(|it| has_extension(it, "rs") && !is_left_out(it))
        .collect()
}

/// The WASM is in `PROJECT/target/TRIPLE/PROFILE`.
fn crate_of(wasm: &Path) -> Option<PathBuf> {
    let is_target = |it: &&Path| it.ends_with("target");
    let real = fs::canonicalize(wasm).ok()?;
    let project = real.ancestors().nth(3).filter(is_target)?.parent()?;
    let wanted = format!("name=\"{}\"", wasm.file_stem()?.to_str()?.replace('-', "_"));
    let names_it = |text: String| {
        text.lines()
            .any(|it| it.replace(' ', "").replace('-', "_") == wanted)
    };
    let is_searched = |it: &DirEntry| {
        it.depth() == 0
            || !(is_left_out(it.path())
                || ["target", "node_modules"]
                    .iter()
                    .any(|name| it.file_name() == *name))
    };
    let walk = WalkDir::new(project)
        .max_depth(SEARCH_DEPTH)
        .into_iter()
        .filter_entry(is_searched);
    let mut manifests = walk.flatten().filter(|it| it.file_name() == "Cargo.toml");
    let manifest = manifests.find(|it| fs::read_to_string(it.path()).is_ok_and(names_it))?;
    manifest.path().parent().map(Path::to_owned)
}

fn bundle_of(happ: &Happ) -> Option<&Path> {
    let first = happ.files().first()?;
    (!has_extension(first, "yaml") && !has_extension(first, "yml")).then_some(first)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}
