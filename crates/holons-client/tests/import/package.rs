use std::collections::HashSet;
use std::path::Path;

use dance_source::{Diagnostic, DiagnosticLevel};
use holons_client::{lint_descriptors, parse_content_set, read_import_files};
use holons_model::{ContentSet, LoadRecord};

/// Checks that every key resolves and no lint fires, and counts the holons and forward links.
pub fn check_package(package: &ContentSet, context: &[&ContentSet]) -> (usize, usize) {
    let own = records(package);
    let others: Vec<_> = context.iter().flat_map(|it| records(it)).collect();
    let keys: HashSet<_> = own.iter().chain(&others).map(|it| &it.key).collect();
    assert_eq!(keys.len(), own.len() + others.len(), "a key repeats");

    let targets = own
        .iter()
        .flat_map(|it| &it.relationships)
        .flat_map(|it| &it.targets);
    let unresolved: Vec<_> = targets.clone().filter(|key| !keys.contains(key)).collect();
    assert!(unresolved.is_empty(), "unresolved: {unresolved:?}");
    assert_eq!(
        without_notes(lint_descriptors(package, context.iter().copied()).unwrap()),
        []
    );
    (own.len(), targets.count())
}

fn records(content: &ContentSet) -> Vec<LoadRecord> {
    let bundles = parse_content_set(content).unwrap().bundles.into_iter();
    bundles.flat_map(|it| it.records).collect()
}

fn shipped(folder: &str) -> ContentSet {
    read_import_files(Path::new("../..").join(folder)).unwrap()
}

pub fn bundled_core() -> ContentSet {
    shipped("happ/older-core-schema")
}

pub fn test_schema(name: &str) -> ContentSet {
    shipped(&format!("tests/sweetests/schemas/{name}"))
}

pub fn without_notes(mut said: Vec<Diagnostic>) -> Vec<Diagnostic> {
    said.retain(|it| it.level != DiagnosticLevel::Note);
    said
}
