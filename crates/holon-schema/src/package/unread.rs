//! Case files and manifests in places where nothing reads them.

use std::path::{Path, PathBuf};

use dance_engine::case_file::{MANIFEST_NAMES, is_left_out, is_yaml};
use dance_source::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use super::TESTS_FOLDER;
use super::source::{Source, identity};

/// A warning for each, since its cases would otherwise be passed over in silence.
pub(super) fn unread_files(source: &Source) -> Vec<Diagnostic> {
    let listed = source
        .manifest
        .core
        .iter()
        .chain(&source.manifest.depends_on);
    let elsewhere: Vec<PathBuf> = listed.map(|it| identity(&it.path)).collect();
    let is_read = |entry: &DirEntry| {
        let mut names = MANIFEST_NAMES.iter().chain([&TESTS_FOLDER]);
        entry.depth() == 1 && names.any(|name| entry.file_name() == *name)
            || entry.file_type().is_dir() && elsewhere.contains(&identity(entry.path()))
    };
    let walk = WalkDir::new(&source.path).min_depth(1).sort_by_file_name();
    let entries = walk
        .into_iter()
        .filter_entry(|it| !is_left_out(it.path()) && !is_read(it));
    let files = entries
        .flatten()
        .filter(|it| it.file_type().is_file() && is_yaml(it.path()));
    files.filter_map(|it| warning(it.path())).collect()
}

fn warning(file: &Path) -> Option<Diagnostic> {
    let name = file.file_name()?;
    let holds_cases = |text: String| text.lines().any(|line| line.starts_with("cases:"));
    let (message, place) = if MANIFEST_NAMES
        .iter()
        .any(|it| name.eq_ignore_ascii_case(it))
    {
        (
            "this manifest is not read",
            "a package's manifest is its own dance.yaml",
        )
    } else if std::fs::read_to_string(file).is_ok_and(holds_cases) {
        (
            "the cases in this file are not run",
            "a package's cases are in its own tests/",
        )
    } else {
        return None;
    };
    let help = format!("{place}; a folder is one package, so give each of several as a path");
    Some(
        Diagnostic::warning(message)
            .in_file(&file.to_string_lossy())
            .with_help(help),
    )
}
