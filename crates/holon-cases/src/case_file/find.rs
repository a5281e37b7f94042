//! The holon cases in a folder.

use std::collections::HashSet;
use std::path::Path;

use dance_engine::case_file;
use dance_engine::case_file::Found;

use crate::script::{Action, Script};

/// The scripts in a folder, and the files there that could not be used.
pub type FoundCases = Found<Script>;

/// Each case is named after its file, too. A file that a case loads is no stray.
pub fn find_cases(path: &Path) -> FoundCases {
    let mut found = case_file::find_cases(path, |script: Script, label| Script {
        name: format!("{label}: {}", script.name),
        ..script
    });
    if !found.strays.is_empty() {
        forget_loaded_files(&mut found);
    }
    found
}

fn forget_loaded_files(found: &mut FoundCases) {
    let statements = found.cases.iter().flat_map(|it| &it.statements);
    let loaded: HashSet<_> = statements
        .flat_map(|statement| {
            let Action::Load(files, _) = &statement.action else {
                return &[][..];
            };
            &files.files_to_load
        })
        .filter_map(|file| Path::new(&file.filename).canonicalize().ok())
        .collect();
    // What a broken file loads is not known.
    let may_be_loaded =
        |path: &Path| !found.broken.is_empty() && path.extension().is_some_and(|it| it == "json");
    found.strays.retain(|path| {
        !may_be_loaded(path) && !path.canonicalize().is_ok_and(|it| loaded.contains(&it))
    });
}
