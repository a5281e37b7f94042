//! Finds and reads import files.

use std::path::{Path, PathBuf};

use dance_source::{Diagnostic, FileError, read_text_file};
use holons_model::{ContentSet, FileData};
use walkdir::WalkDir;

use super::ImportError;
use super::bootstrap_folder::{MANIFEST, Manifest};

/// Reads one import file, or every `*.json` in a folder and below it, in the order of their paths.
///
/// A folder's `tests/` is left out, as are names that start with `.`, `#` or `~`, which belong to
/// editors and file managers. Each file is named by its path, starting with `path`.
///
/// A `.tdl` file is refused as such, as is a folder that has those and no import file.
///
/// MAP's bootstrap folder, or its `manifest.json`, gives the files that the manifest lists, once
/// they are shown to be what it says.
pub fn read_import_files(path: impl AsRef<Path>) -> Result<ContentSet, ImportError> {
    let path = path.as_ref();
    let content = read_all(path)?;
    let files = &content.files_to_load;
    let is_manifest = |file: &FileData| {
        let file = Path::new(&file.filename);
        file.ends_with(MANIFEST) && (file == path || file.parent() == Some(path))
    };
    let Some(place) = files.iter().position(is_manifest) else {
        return Ok(content);
    };
    let Some(manifest) = Manifest::read(&files[place])? else {
        return Ok(content);
    };
    match path.parent() {
        Some(folder) if path.is_file() => read_import_files(Path::new(".").join(folder)),
        _ => manifest.arrange([&files[..place], &files[place + 1..]].concat()),
    }
}

fn read_all(path: &Path) -> Result<ContentSet, ImportError> {
    let paths = match path.is_dir() {
        true => import_files_in(path)?,
        false if is_tdl(path) && path.exists() => return Err(uncompiled(path)),
        false => vec![path.to_owned()],
    };
    let mut files_to_load = Vec::new();
    let mut undecodable = Vec::new();
    for path in paths {
        let filename = path.to_string_lossy().into_owned();
        match read_text_file(&path) {
            Ok(raw_contents) => files_to_load.push(FileData {
                filename,
                raw_contents,
            }),
            Err(FileError::NotText(diagnostic)) => undecodable.push(*diagnostic),
            Err(error) => return Err(error.into()),
        }
    }
    match undecodable.is_empty() {
        true => Ok(ContentSet { files_to_load }),
        false => Err(ImportError::Invalid(undecodable)),
    }
}

fn import_files_in(folder: &Path) -> Result<Vec<PathBuf>, ImportError> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name();
    let (mut paths, mut tdl) = (Vec::new(), None);
    for entry in walk.into_iter().filter_entry(|it| !is_left_out(it.path())) {
        match entry {
            Ok(entry) if is_json(entry.path()) && !entry.file_type().is_dir() => {
                paths.push(entry.into_path())
            }
            Ok(entry) if tdl.is_none() && is_tdl(entry.path()) => tdl = Some(entry.into_path()),
            Ok(_) => {}
            // The folder that such a link leads to is being read already.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A dangling link, such as an editor's lock, never reaches the filter.
                if path == folder || (!is_left_out(&path) && (is_json(&path) || path.is_dir())) {
                    return Err(FileError::Unreadable(path, error.into()).into());
                }
            }
        }
    }
    match (paths.is_empty(), tdl) {
        (true, Some(tdl)) => Err(uncompiled(&tdl)),
        (true, None) => Err(ImportError::EmptyFolder(folder.to_owned())),
        (false, _) => Ok(paths),
    }
}

fn uncompiled(tdl: &Path) -> ImportError {
    let error = Diagnostic::error(
        "this is TDL, the source form of a MAP schema, and only JSON import files can be loaded",
    )
    .in_file(&tdl.to_string_lossy())
    .with_help("compile it with MAP's `map-schema compile`, and give the JSON that this writes");
    ImportError::Invalid(vec![error])
}

fn is_tdl(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("tdl"))
}

fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == "tests" || name.starts_with(['.', '#', '~'])
}

fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"))
}
