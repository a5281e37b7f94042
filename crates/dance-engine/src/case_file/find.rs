//! The case files in a folder.

use std::path::{Path, PathBuf};

use dance_source::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use super::read::{Content, Reading};
use super::setup_uses::SetupUses;
use super::{CaseFileError, Vocabulary};

/// What the case files at one path hold.
pub struct Found<C> {
    /// Those of every file that could be read.
    pub cases: Vec<C>,
    /// The files that cannot be read, by the name that their cases would start with. A set-up
    /// file stands here for all the case files that its errors stop.
    pub broken: Vec<(String, CaseFileError)>,
    /// Files that are not case files.
    pub strays: Vec<PathBuf>,
    /// Of set-up files in the folder that none of its case files uses.
    pub warnings: Vec<Diagnostic>,
    /// The set-up files that the case files use, wherever they are.
    pub setup_files: Vec<PathBuf>,
}

impl<C> Default for Found<C> {
    fn default() -> Self {
        Self {
            cases: Vec::new(),
            broken: Vec::new(),
            strays: Vec::new(),
            warnings: Vec::new(),
            setup_files: Vec::new(),
        }
    }
}

/// Whether the file's extension is that of YAML.
pub fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

/// Reads one case file, or all in a folder and below it, in the order of their paths.
/// `labelled` is given each case, with the name of its file.
pub fn find_cases<V: Vocabulary>(path: &Path, labelled: fn(V, &str) -> V) -> Found<V> {
    let is_folder = path.is_dir();
    let mut search = Search {
        folder: path.parent().filter(|_| !is_folder).unwrap_or(path),
        labelled,
        found: Found::default(),
        broken: Vec::new(),
        without_cases: Vec::new(),
        uses: SetupUses::default(),
    };
    if !is_folder {
        search.read(path);
        let refused = |it: PathBuf| (it, CaseFileError::not_a_case_file(path));
        (search.broken).extend(search.without_cases.drain(..).map(refused));
        return search.finish();
    }
    let walk = WalkDir::new(path).min_depth(1).follow_links(true);
    let walk = walk.sort_by_file_name().into_iter();
    let is_neighbour = |it: &DirEntry| V::NEIGHBOURS.iter().any(|name| it.file_name() == *name);
    for entry in walk.filter_entry(|it| !is_left_out(it.path()) && !is_neighbour(it)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_yaml(entry.path()) => search.read(entry.path()),
            Ok(entry) => search.found.strays.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A dangling link, such as an editor's lock, never reaches the filter.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_left_out) => {}
            Err(error) => {
                let file = error.path().unwrap_or(path).to_owned();
                let error = CaseFileError(vec![Diagnostic::error(error.to_string())]);
                search.broken.push((file, error));
            }
        }
    }
    search.finish()
}

/// Editors and file managers leave such files about.
pub fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn label(file: &Path, folder: &Path) -> String {
    let name = file.strip_prefix(folder).unwrap_or(file).with_extension("");
    name.to_string_lossy().into_owned()
}

struct Search<'a, V> {
    folder: &'a Path,
    labelled: fn(V, &str) -> V,
    found: Found<V>,
    broken: Vec<(PathBuf, CaseFileError)>,
    /// The set-up files that the search came upon.
    without_cases: Vec<PathBuf>,
    uses: SetupUses,
}

impl<V: Vocabulary> Search<'_, V> {
    fn read(&mut self, file: &Path) {
        let reading = Reading::of(file);
        for setup_file in reading.setup_files {
            self.uses.note(file, setup_file);
        }
        match reading.content {
            Ok(Content::Cases(cases)) => {
                let label = label(file, self.folder);
                let cases = cases.into_iter().map(|it| (self.labelled)(it.0, &label));
                self.found.cases.extend(cases);
            }
            Ok(Content::Setup) => self.without_cases.push(file.to_owned()),
            Err(own) if own.is_empty() => {}
            Err(own) => self.broken.push((file.to_owned(), CaseFileError(own))),
        }
    }

    fn finish(mut self) -> Found<V> {
        let (mut found, uses) = (self.found, self.uses);
        // A broken set-up file may have been taken for a case file, too.
        self.broken.retain(|it| !uses.has_errors_of(&it.0));
        self.without_cases.retain(|it| !uses.is_used(it));
        found.strays.retain(|it| !uses.is_used(it));
        found.setup_files.extend(uses.paths().cloned());
        let broken = uses.into_errors().chain(self.broken);
        (found.broken).extend(broken.map(|(file, error)| (label(&file, self.folder), error)));
        // What a broken file uses is not known.
        if found.broken.is_empty() {
            (found.warnings).extend(self.without_cases.iter().map(|it| unused(it)));
        }
        found
    }
}

fn unused(setup_file: &Path) -> Diagnostic {
    Diagnostic::warning("no case file uses this set-up file, so its steps are never played")
        .in_file(&setup_file.to_string_lossy())
        .with_help("name it in a case file's `setup_from`, give it `cases`, or delete it")
}
