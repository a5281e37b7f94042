//! What differs between two builds of one zome: in its source files, and in how it was built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use happ_release::BuildFacts;

const NAMES_LISTED: usize = 6;

/// A file that only one side lists counts if the other lists its folder, as a copied project lists fewer crates.
pub(super) fn edited_files<'a>(
    old: &'a BTreeMap<String, String>,
    new: &'a BTreeMap<String, String>,
) -> BTreeSet<&'a String> {
    let has_its_folder = |all: &BTreeMap<String, String>, file: &str| {
        all.keys()
            .any(|it| Path::new(it).parent() == Path::new(file).parent())
    };
    let files = old
        .keys()
        .chain(new.keys())
        .filter(|it| old.get(*it) != new.get(*it));
    files
        .filter(|it| has_its_folder(old, it) && has_its_folder(new, it))
        .collect()
}

pub(super) fn of_build(old: &BuildFacts, new: &BuildFacts) -> Vec<String> {
    let mut lines = Vec::new();
    if old.has_another_compiler_than(new) {
        let [old, new] = [old, new].map(|it| it.compiler.as_deref().unwrap_or_default());
        lines.push(format!("the compiler goes from rustc {old} to rustc {new}"));
    }
    for (name, before) in &old.libraries {
        let after = new.libraries.get(name).filter(|it| *it != before);
        lines.extend(after.map(|it| {
            format!(
                "the library {name} goes from {} to {}",
                listed(before),
                listed(it)
            )
        }));
    }
    let [gone, come] =
        [(old, new), (new, old)].map(|(a, b)| Vec::from_iter(a.folders.difference(&b.folders)));
    if !gone.is_empty() || !come.is_empty() {
        lines.push(format!(
            "the paths built into the WASM go from {} to {}",
            listed(gone),
            listed(come)
        ));
    }
    lines
}

pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names = Vec::from_iter(names.into_iter().map(String::as_str));
    match names.len() {
        0 => "none".to_owned(),
        1..=NAMES_LISTED => names.join(", "),
        all => format!(
            "{} and {} more",
            names[..NAMES_LISTED].join(", "),
            all - NAMES_LISTED
        ),
    }
}
