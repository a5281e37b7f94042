//! Which hApp, settings and cases a command's paths stand for.

use std::path::{Path, PathBuf};

use dance_engine::case_file::{MANIFEST_NAMES, is_left_out, is_yaml, manifest_in};
use happ_paths::TESTS_FOLDER;
use walkdir::{DirEntry, WalkDir};

use crate::app::{App, AppError};
use crate::settings::happ_at;
use crate::suite::find_scripts;

/// The hApp at `happ`, or else the manifest's, with the settings of `manifest` or else its own.
pub fn open(happ: Option<&Path>, manifest: Option<&Path>) -> Result<App, AppError> {
    if let Some(folder) = manifest.and_then(Path::parent) {
        manifest_in(folder).map_err(AppError::Settings)?;
    }
    match (happ, manifest) {
        (Some(happ), None) => App::open_even_if_stale(happ),
        _ => App::configured(happ.map(happ_at).transpose()?.as_deref(), manifest),
    }
}

/// The hApp at `path`, with no settings.
pub fn open_bare(path: &Path) -> Result<(App, PathBuf), AppError> {
    let path = happ_at(path)?;
    Ok((App::configured(Some(&path), None)?, path))
}

/// The folders among the cases at `path` that have a `dance.yaml` of their own.
pub fn folders_with_settings(path: &Path) -> Vec<PathBuf> {
    let is_searched = |it: &DirEntry| !is_left_out(it.path()) && it.file_name() != "node_modules";
    let walk = WalkDir::new(cases_at(path))
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name();
    let folders = walk
        .into_iter()
        .filter_entry(is_searched)
        .flatten()
        .map(DirEntry::into_path);
    folders
        .filter(|it| it.is_dir() && !matches!(manifest_in(it), Ok(None)))
        .collect()
}

/// Case files that lie beside a folder's `tests`, where they are not looked for.
pub(crate) fn left_beside(path: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let has_cases = |it: &PathBuf| {
        std::fs::read_to_string(it)
            .is_ok_and(|text| text.lines().any(|it| it.starts_with("cases:")))
    };
    let mut files =
        Vec::from_iter(entries.filter(|it| {
            cases_at(path) != path && is_yaml(it) && !is_left_out(it) && has_cases(it)
        }));
    files.sort();
    files
}

/// The set-up files that the cases at `path` use, wherever they are.
pub fn setup_files(path: &Path) -> Vec<PathBuf> {
    find_scripts(&cases_at(path)).setup_files
}

/// Every file that the hApp and its settings were read from.
pub fn read_files(app: &App) -> &[PathBuf] {
    &app.files
}

/// `tests`, unless only the project at `happ` has cases, or that lies within this folder with a
/// `dance.yaml` of its own.
pub fn default_cases(happ: &Path) -> PathBuf {
    let has_cases = |folder: &Path| {
        let found = folder.is_dir().then(|| find_scripts(folder));
        found.is_some_and(|it| !it.cases.is_empty() || !it.broken.is_empty())
    };
    let (own, of_project) = (PathBuf::from(TESTS_FOLDER), happ.join(TESTS_FOLDER));
    let real = |path: &Path| std::fs::canonicalize(path).ok();
    let is_within = real(happ)
        .zip(real(Path::new(".")))
        .is_some_and(|(it, here)| it != here && it.starts_with(here));
    let stands_alone = is_within && matches!(manifest_in(happ), Ok(Some(_)));
    match has_cases(&of_project) && (stands_alone || !has_cases(&own)) {
        true => of_project,
        false => own,
    }
}

/// A `dance.yaml` stands for its folder, and a folder with one has its cases in `tests`, if that is there.
pub fn cases_at(path: &Path) -> PathBuf {
    let is_manifest = MANIFEST_NAMES.iter().any(|name| path.ends_with(name));
    let folder = path.parent().filter(|_| is_manifest).unwrap_or(path);
    let folder = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    let tests = folder
        .strip_prefix(".")
        .unwrap_or(folder)
        .join(TESTS_FOLDER);
    match matches!(manifest_in(folder), Ok(Some(_))) && tests.is_dir() {
        true => tests,
        false => folder.to_owned(),
    }
}

/// A name for the hApp that any file system takes.
pub fn folder_name(app: &App) -> String {
    let is_odd = |it: char| !it.is_alphanumeric() && !"_-+".contains(it);
    app.happ.roles().join("+").replace(is_odd, "_")
}
