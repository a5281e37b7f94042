//! The case files in a folder.

use std::path::{Path, PathBuf};

use holons_client::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use super::{CaseFileError, Vocabulary, read_file};

pub(crate) struct Found<C> {
    pub(crate) cases: Vec<C>,
    /// The files that cannot be read, by the name that their cases would start with.
    pub(crate) broken: Vec<(String, CaseFileError)>,
    /// Files that are not case files.
    pub(crate) strays: Vec<PathBuf>,
}

impl<C> Default for Found<C> {
    fn default() -> Self {
        Self {
            cases: Vec::new(),
            broken: Vec::new(),
            strays: Vec::new(),
        }
    }
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

/// Reads one case file, or all in a folder and below it, in the order of their paths.
/// `labelled` is given each case, with the name of its file.
pub(crate) fn find_cases<V: Vocabulary>(path: &Path, labelled: fn(V, &str) -> V) -> Found<V> {
    let mut found = Found::default();
    if !path.is_dir() {
        found.read(path, path.parent().unwrap_or(path), labelled);
        return found;
    }
    let walk = WalkDir::new(path).min_depth(1).follow_links(true);
    let walk = walk.sort_by_file_name().into_iter();
    let is_neighbour = |it: &DirEntry| V::NEIGHBOURS.iter().any(|name| it.file_name() == *name);
    for entry in walk.filter_entry(|it| !is_left_out(it.path()) && !is_neighbour(it)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_yaml(entry.path()) => found.read(entry.path(), path, labelled),
            Ok(entry) => found.strays.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A dangling link, such as an editor's lock, never reaches the filter.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_left_out) => {}
            Err(error) => {
                let name = label(error.path().unwrap_or(path), path);
                let error = CaseFileError(vec![Diagnostic::error(error.to_string())]);
                found.broken.push((name, error));
            }
        }
    }
    found
}

/// Editors and file managers leave such files about.
pub(crate) fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn label(file: &Path, folder: &Path) -> String {
    let name = file.strip_prefix(folder).unwrap_or(file).with_extension("");
    name.to_string_lossy().into_owned()
}

impl<V: Vocabulary> Found<V> {
    fn read(&mut self, file: &Path, folder: &Path, labelled: fn(V, &str) -> V) {
        let label = label(file, folder);
        match read_file(file) {
            Ok(cases) => (self.cases).extend(cases.into_iter().map(|it| labelled(it.0, &label))),
            Err(error) => self.broken.push((label, error)),
        }
    }
}
