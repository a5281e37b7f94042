//! Which `dance.yaml` and which project a path belongs to.

use std::path::{Path, PathBuf};

use dance_engine::case_file::manifest_in;
use dance_engine::paths::resolved;
use dance_source::yaml::{self, Kind};
use happ_release::MANIFESTS;

/// Where a project has its cases.
pub const TESTS_FOLDER: &str = "tests";

/// The nearest `dance.yaml` at or above a case file or a folder, and whether it names a hApp.
pub fn manifest_for(path: &Path) -> Option<(PathBuf, bool)> {
    let depth = std::path::absolute(path).map_or(0, |it| it.components().count());
    let start = if path.is_dir() { path } else { path.parent()? };
    let up = |it: &PathBuf| {
        Some(if it.file_name().is_some() {
            it.parent()?.to_owned()
        } else {
            it.join("..")
        })
    };
    let mut folders = std::iter::successors(Some(start.to_owned()), up).take(depth);
    let manifest =
        folders.find_map(|it| manifest_in(&it).unwrap_or_else(|_| Some(it.join("dance.yaml"))))?;
    let is_of_a_happ = names_a_happ(&manifest);
    Some((manifest, is_of_a_happ))
}

/// The project of a hApp that has no `dance.yaml`, with the cases that `path` means: `path` is the
/// project's folder, or lies in its `tests`.
pub fn happ_around(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let is_a_project = |folder: &Path| MANIFESTS.iter().any(|it| folder.join(it).is_file());
    if manifest_for(path).is_some() {
        return None;
    } else if is_a_project(path) {
        return Some((
            path.to_owned(),
            path.strip_prefix(".").unwrap_or(path).join(TESTS_FOLDER),
        ));
    }
    let real = resolved(path);
    let tests = real.ancestors().filter(|it| it.ends_with(TESTS_FOLDER));
    let project = tests.filter_map(Path::parent).find(|it| is_a_project(it))?;
    let project = pathdiff::diff_paths(project, resolved(Path::new(".")))?;
    Some((
        if project.as_os_str().is_empty() {
            ".".into()
        } else {
            project
        },
        path.to_owned(),
    ))
}

/// The `dance.yaml` or the project that says on which hApp the cases at `path` are played. None if
/// they are on holons.
pub fn happ_of_cases(path: &Path) -> Option<PathBuf> {
    if path.extension().is_some_and(|it| it == "json") {
        return None;
    }
    let manifest = manifest_for(path).filter(|it| it.1).map(|it| it.0);
    manifest.or_else(|| Some(happ_around(path)?.0))
}

/// Whether a manifest has the field `happ`, whatever else is wrong with it.
pub fn names_a_happ(manifest: &Path) -> bool {
    let mut has_it = false;
    let is_read = yaml::read_file(manifest, |_, root| {
        has_it = matches!(&root.kind, Kind::Map(pairs) if pairs.iter().any(|it| it.0.text() == Some("happ")));
        Some(())
    });
    let says_it = |text: String| text.lines().any(|it| it.starts_with("happ:"));
    has_it || (is_read.is_err() && std::fs::read_to_string(manifest).is_ok_and(says_it))
}
