//! The case files in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use holons_client::Diagnostic;
use walkdir::WalkDir;

use super::{CaseFileError, read_scripts};
use crate::script::{Action, Script};

#[derive(Default)]
pub(crate) struct FoundCases {
    /// Each is named after its file, too.
    pub(crate) scripts: Vec<Script>,
    /// The files that cannot be read, by the name that their cases would start with.
    pub(crate) broken: Vec<(String, CaseFileError)>,
    /// Files that are not case files, and that no case loads.
    pub(crate) strays: Vec<PathBuf>,
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

/// Reads one case file, or all in a folder and below it, in the order of their paths.
pub(crate) fn find_cases(path: &Path) -> FoundCases {
    let mut found = FoundCases::default();
    if !path.is_dir() {
        found.read(path, path.parent().unwrap_or(path));
        return found;
    }
    let walk = WalkDir::new(path).min_depth(1).follow_links(true);
    let walk = walk.sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|it| !is_left_out(it.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_yaml(entry.path()) => found.read(entry.path(), path),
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
    found.forget_loaded_files();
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

impl FoundCases {
    fn read(&mut self, file: &Path, folder: &Path) {
        let label = label(file, folder);
        match read_scripts(file) {
            Ok(cases) => self
                .scripts
                .extend(cases.into_iter().map(|(script, _)| Script {
                    name: format!("{label}: {}", script.name),
                    ..script
                })),
            Err(error) => self.broken.push((label, error)),
        }
    }

    fn forget_loaded_files(&mut self) {
        let statements = self.scripts.iter().flat_map(|it| &it.statements);
        let loaded: HashSet<_> = statements
            .flat_map(|statement| match &statement.action {
                Action::Load(files, _) => files.files_to_load.as_slice(),
                _ => &[],
            })
            .filter_map(|file| Path::new(&file.filename).canonicalize().ok())
            .collect();
        // What a broken file loads is not known.
        let may_be_loaded = |path: &Path| {
            !self.broken.is_empty() && path.extension().is_some_and(|it| it == "json")
        };
        self.strays.retain(|path| {
            !may_be_loaded(path) && !path.canonicalize().is_ok_and(|it| loaded.contains(&it))
        });
    }
}
