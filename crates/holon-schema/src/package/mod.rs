//! Packages: import files with their own cases, checked against what they declare and no more.

mod check;
mod closure;
mod manifest;
mod source;
mod unread;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use dance_engine::case_file::{MANIFEST_NAMES, is_yaml};
use dance_report::CoreUsed;
use dance_source::{Diagnostic, DiagnosticLevel};
use holon_cases::bootstrap::Bootstrap;
use holon_cases::case_file::{FoundCases, find_cases};
use holon_cases::space::LoadFigures;
use holon_cases::suite::Suite;
use source::{Source, identity};

const TESTS_FOLDER: &str = "tests";

/// Checks each package, in the order given. See [`PackageSet`].
///
/// ```no_run
/// # mod dance_test { pub use {holon_cases::prelude::*, holon_schema::package::*}; }
/// use dance_test::{Bootstrap, check_packages};
///
/// for package in check_packages(["schemas/library"], &Bootstrap::from_env()) {
///     assert!(!package.has_errors(), "{:#?}", package.diagnostics());
///     package.suite().run().assert_passed();
/// }
/// ```
pub fn check_packages(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    bootstrap: &Bootstrap,
) -> Vec<Package> {
    let set = PackageSet::read(paths);
    (0..set.len()).map(|it| set.check(it, bootstrap)).collect()
}

/// Packages that have been read, with the folders that their manifests list. Any of them may
/// depend on any other.
pub struct PackageSet {
    sources: Vec<Source>,
    given: Vec<Given>,
}

#[derive(PartialEq)]
struct Given {
    source: usize,
    /// The one case file to play, if that is how the package was named.
    case_file: Option<PathBuf>,
}

/// A package that has been checked.
#[derive(Clone, Debug)]
pub struct Package {
    name: String,
    path: PathBuf,
    core: Option<CoreUsed>,
    figures: Option<LoadFigures>,
    diagnostics: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
    suite: Suite,
}

impl PackageSet {
    /// Reads packages. A path is a folder, one import file, a manifest, or one case file in a
    /// package's `tests`. One that is given twice counts once. What is wrong with one is told
    /// when it is checked.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let (mut sources, mut given, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        let mut index = |sources: &mut Vec<Source>, path: &Path| {
            *known.entry(identity(path)).or_insert_with(|| {
                sources.push(Source::read(path));
                sources.len() - 1
            })
        };
        for path in paths {
            let (folder, case_file) = package_of(path.as_ref());
            let source = index(&mut sources, &folder);
            let entry = Given { source, case_file };
            if !given.contains(&entry) {
                given.push(entry);
            }
        }
        let mut next = 0;
        while let Some(source) = sources.get(next) {
            let listed = source.manifest.depends_on.iter();
            let paths: Vec<_> = listed.map(|it| it.path.clone()).collect();
            sources[next].listed = paths.iter().map(|it| index(&mut sources, it)).collect();
            next += 1;
        }
        Self { sources, given }
    }

    /// How many packages were given.
    pub fn len(&self) -> usize {
        self.given.len()
    }

    /// Whether none was given.
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// The name of a package's folder or file.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn name(&self, index: usize) -> &str {
        &self.sources[self.given[index].source].name
    }

    /// The files and folders in which a change may change a result.
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let found = self.given.iter().map(|it| self.cases_of(it));
        let mut paths = self.package_paths();
        paths.extend(found.flat_map(|it| it.setup_files));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Those that are known without reading a case file.
    #[doc(hidden)]
    pub fn package_paths(&self) -> Vec<PathBuf> {
        let paths = self.sources.iter().flat_map(|source| {
            let zomes = source.manifest.coordinators.iter().map(|it| &it.1);
            let named = source.manifest.core.iter().chain(zomes).map(|it| &it.path);
            named.chain([&source.path])
        });
        paths.cloned().collect()
    }

    fn cases_of(&self, given: &Given) -> FoundCases {
        let tests = self.sources[given.source].path.join(TESTS_FOLDER);
        match &given.case_file {
            Some(file) => find_cases(file),
            None if tests.is_dir() => find_cases(&tests),
            None => FoundCases::default(),
        }
    }

    /// Loads a package on Core and its `DependsOn` closure alone, and reads its cases. A folder
    /// that is itself a Core is loaded as Core.
    ///
    /// `bootstrap` gives the lane and all other settings. A Core that it names wins over one
    /// among the paths, and that over a manifest's.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn check(&self, index: usize, bootstrap: &Bootstrap) -> Package {
        let given = &self.given[index];
        let source = &self.sources[given.source];
        let (mut diagnostics, mut notes) = (Vec::new(), check::Notes::default());
        let loaded = self.load(given.source, bootstrap, &mut notes);
        let found = self.cases_of(given);
        let (figures, suite) = match loaded {
            Ok((own, figures)) => (Some(figures), Suite::new(own).scripts(found.cases)),
            Err(errors) => {
                diagnostics = errors;
                (None, Suite::new(bootstrap.clone()))
            }
        };
        diagnostics.extend(
            found
                .broken
                .iter()
                .flat_map(|it| it.1.diagnostics())
                .cloned(),
        );
        let is_note = |it: &Diagnostic| it.level == DiagnosticLevel::Note;
        let (remarks, warnings): (Vec<_>, Vec<_>) = notes.warnings.into_iter().partition(is_note);
        diagnostics.extend(warnings);
        diagnostics.extend(found.warnings);
        diagnostics.extend(unread::unread_files(source));
        let zomes = source.manifest.coordinators.iter();
        let zomes: Vec<_> = zomes.map(|it| identity(&it.1.path)).collect();
        let strays = found.strays.iter();
        diagnostics.extend(
            strays
                .filter(|it| !zomes.contains(&identity(it)))
                .map(|it| stray(it)),
        );
        Package {
            name: source.name.clone(),
            path: source.path.clone(),
            core: notes.core,
            figures,
            diagnostics,
            notes: remarks,
            suite,
        }
    }
}

impl fmt::Debug for PackageSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = self.given.iter().map(|it| &self.sources[it.source].path);
        f.debug_list().entries(paths).finish()
    }
}

/// The package that a path means, and the one case file of it that the path is, if any.
fn package_of(path: &Path) -> (PathBuf, Option<PathBuf>) {
    let folder_of = |path: &Path| match path.parent() {
        Some(parent) if parent != Path::new("") => parent.to_owned(),
        _ => PathBuf::from("."),
    };
    if !is_yaml(path) || !path.is_file() {
        return (path.to_owned(), None);
    }
    if MANIFEST_NAMES.iter().any(|name| path.ends_with(name)) {
        return (folder_of(path), None);
    }
    let whole = identity(path);
    let mut folders = path.ancestors().chain(whole.ancestors());
    match folders.find(|it| it.ends_with(TESTS_FOLDER)) {
        Some(tests) => (folder_of(tests), Some(path.to_owned())),
        None => (path.to_owned(), None),
    }
}

fn stray(path: &Path) -> Diagnostic {
    Diagnostic::warning("this file is not a case file, and no case loads it")
        .in_file(&path.to_string_lossy())
        .with_help("a case file's name ends in .yaml or .yml")
}

impl Package {
    /// The name of its folder or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its folder or file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The Core that it was checked on, if that could be read.
    pub fn core(&self) -> Option<&CoreUsed> {
        self.core.as_ref()
    }

    /// What loading it saved, if it loaded.
    pub fn figures(&self) -> Option<LoadFigures> {
        self.figures
    }

    /// What is wrong with its import files, manifest and case files: errors, then warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What its author should know though nothing is wrong, such as what is not evaluated.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// Whether it did not load, or has a case file that cannot be read.
    pub fn has_errors(&self) -> bool {
        let mut levels = self.diagnostics.iter().map(|it| it.level);
        levels.any(|it| it == DiagnosticLevel::Error)
    }

    /// Core, its dependencies and itself, as they were read; none if it did not load.
    pub fn bootstrap(&self) -> Option<&Bootstrap> {
        self.figures.map(|_| self.suite.bootstrap())
    }

    /// The cases of its case files that can be read. It has none if it did not load.
    pub fn suite(&self) -> Suite {
        self.suite.clone()
    }
}
