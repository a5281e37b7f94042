//! One package as it is on disk, before anything is loaded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dance_report::CoreUsed;
use dance_source::Diagnostic;
use holon_cases::space::core_used;
use holons_client::{ImportError, explain_load_errors, parse_content_set, read_import_files};
use holons_model::{ContentSet, HolonErrorKind, LoadError, LoadSet};

use super::manifest::{Manifest, Mention};

/// Every Core has these, and no package may have them again.
const CORE_KEYS: [&str; 2] = ["Schema.HolonType", "HolonType.TypeDescriptor"];

/// Import files that parse.
#[derive(Default)]
pub(super) struct Content {
    pub(super) files: Arc<ContentSet>,
    pub(super) keys: HashSet<String>,
    pub(super) records: LoadSet,
}

/// One target of one relationship of one record.
pub(super) struct Use<'a> {
    pub(super) relationship: &'a str,
    pub(super) target: &'a str,
    file: &'a str,
    key: &'a str,
    offset: Option<u64>,
}

pub(super) struct Source {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) manifest: Manifest,
    /// The packages that the manifest lists, in its order.
    pub(super) listed: Vec<usize>,
    pub(super) content: Content,
    /// Why the files or the manifest cannot be read.
    pub(super) errors: Vec<Diagnostic>,
}

impl Content {
    pub(super) fn parse(files: Arc<ContentSet>) -> Result<Self, ImportError> {
        let records = parse_content_set(&files)?;
        let keys = records.bundles.iter().flat_map(|it| &it.records);
        Ok(Self {
            keys: keys.map(|it| it.key.clone()).collect(),
            files,
            records,
        })
    }

    pub(super) fn is_core(&self) -> bool {
        CORE_KEYS.iter().all(|key| self.keys.contains(*key))
    }

    pub(super) fn as_core(&self) -> CoreUsed {
        core_used(&self.files, &self.records)
    }

    /// Whether it has a schema holon, which is where dependencies are declared.
    pub(super) fn has_schema(&self) -> bool {
        self.uses().any(|it| {
            it.relationship == "DependsOn"
                || (it.relationship, it.target) == ("DescribedBy", "Schema.HolonType")
        })
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        let bundles = self.records.bundles.iter();
        let records = bundles.flat_map(|it| it.records.iter().map(move |record| (it, record)));
        records.flat_map(|(bundle, record)| {
            record.relationships.iter().flat_map(move |edge| {
                edge.targets.iter().map(move |target| Use {
                    relationship: edge.name.as_str(),
                    target,
                    file: &bundle.filename,
                    key: &record.key,
                    offset: record.offset,
                })
            })
        })
    }

    /// An error at the place where the target is written.
    pub(super) fn error_at(&self, used: &Use<'_>, message: String) -> Diagnostic {
        let unresolved = LoadError {
            key: Some(used.key.to_owned()),
            filename: Some(used.file.to_owned()),
            offset: used.offset,
            unresolved_key: Some(used.target.to_owned()),
            ..LoadError::new(HolonErrorKind::HolonNotFound, "")
        };
        let placed = explain_load_errors(&[unresolved], &self.files, []).pop();
        let mut error = placed.unwrap_or_else(|| Diagnostic::error(""));
        (error.message, error.suggestion, error.help) = (message, None, None);
        error
    }
}

impl Source {
    pub(super) fn read(path: &Path) -> Self {
        let mut errors = Vec::new();
        let manifest = Manifest::find(path).unwrap_or_else(|found| {
            errors = found;
            Some(Manifest::default())
        });
        let listed = manifest.iter().flat_map(|it| &it.depends_on);
        errors.extend(listed.filter_map(Mention::absence));
        let content = match read_import_files(path) {
            // A manifest makes a package of a folder that has only a zome, or only cases.
            Err(ImportError::EmptyFolder(_)) if manifest.is_some() => Ok(Content::default()),
            files => files.and_then(|files| match own_files(files, path, manifest.as_ref()) {
                files if files.files_to_load.is_empty() => Ok(Content::default()),
                files => Content::parse(Arc::new(files)),
            }),
        };
        let content = content.unwrap_or_else(|error| {
            errors.extend(error.diagnostics());
            Content::default()
        });
        let named = path.file_name().map(ToOwned::to_owned);
        let named = named.or_else(|| identity(path).file_name().map(ToOwned::to_owned));
        Self {
            name: named
                .as_deref()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned(),
            path: path.to_owned(),
            manifest: manifest.unwrap_or_default(),
            listed: Vec::new(),
            content,
            errors,
        }
    }
}

/// Leaves out a Core or a dependency that is kept inside the package's folder.
fn own_files(mut files: ContentSet, folder: &Path, manifest: Option<&Manifest>) -> ContentSet {
    let folder = identity(folder);
    let inner: Vec<_> = (manifest.iter())
        .flat_map(|it| it.core.iter().chain(&it.depends_on))
        .map(|it| identity(&it.path))
        .filter(|it| it.starts_with(&folder) && *it != folder)
        .collect();
    files.files_to_load.retain(|file| {
        !(inner.iter()).any(|it| identity(Path::new(&file.filename)).starts_with(it))
    });
    files
}

/// The same for every way to write a path.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
