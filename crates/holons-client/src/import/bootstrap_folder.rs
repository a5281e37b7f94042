//! MAP's bootstrap folder: Core and its packages as one load, which `manifest.json` lists.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use dance_source::{Diagnostic, SourceText, content_start, quoted};
use holons_model::{ContentSet, FileData};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::ImportError;
use super::holon::DESCRIBED_BY;
use super::parse::parse_files;

pub(super) const MANIFEST: &str = "manifest.json";

/// A field that we do not know may change what the folder means, so it is an error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    #[serde(rename = "release_identity")]
    _release: String,
    core_schema_key: String,
    core_schema_space_key: String,
    #[serde(rename = "packages")]
    _packages: Vec<Package>,
    imports: Vec<Import>,
    required_holons: Vec<Required>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    #[serde(rename = "name")]
    _name: String,
    #[serde(rename = "import_directory")]
    _folder: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Import {
    path: String,
    sha256: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Required {
    key: String,
    r#type: String,
}

pub(super) struct Manifest<'a> {
    file: &'a FileData,
    fields: Fields,
}

impl<'a> Manifest<'a> {
    /// None for a file that has this name and is an import file.
    pub fn read(file: &'a FileData) -> Result<Option<Self>, ImportError> {
        let text = &file.raw_contents[content_start(&file.raw_contents)..];
        let names = serde_json::from_str::<HashMap<String, serde::de::IgnoredAny>>(text);
        if !names.is_ok_and(|it| it.contains_key("imports") && !it.contains_key("holons")) {
            return Ok(None);
        }
        let fields = serde_json::from_str(text).map_err(|error| {
            let source = SourceText::new(&file.filename, &file.raw_contents);
            let at = source.offset(error.line(), error.column());
            let error = Diagnostic::error(format!("this is no manifest that we can read: {error}"));
            ImportError::Invalid(vec![error.at(&source, at..at)])
        })?;
        Ok(Some(Self { file, fields }))
    }

    /// Puts the folder's other files in the order of the list, and holds them to it.
    pub fn arrange(&self, files: Vec<FileData>) -> Result<ContentSet, ImportError> {
        let folder = Path::new(&self.file.filename)
            .parent()
            .unwrap_or(Path::new(""));
        let by_path = |it: FileData| (plain(Path::new(&it.filename)), it);
        let mut unlisted: HashMap<_, _> = files.into_iter().map(by_path).collect();
        let (mut files_to_load, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for Import { path, sha256 } in &self.fields.imports {
            let shown = quoted(path);
            match unlisted.remove(&plain(&folder.join(path))) {
                _ if !seen.insert(path) => {
                    errors.push(self.error(path, format!("{shown} is listed twice")))
                }
                None => errors
                    .push(self.error(path, format!("{shown} is no import file in this folder"))),
                Some(file) if has_digest(&file.raw_contents, sha256) => files_to_load.push(file),
                Some(_) => errors.push(
                    self.error(
                        path,
                        format!("{shown} has changed: its SHA-256 is not the one listed"),
                    )
                    .with_help("restore the file, or have MAP generate the folder again"),
                ),
            }
        }
        let mut unlisted = Vec::from_iter(unlisted.into_values().map(|it| it.filename));
        unlisted.sort();
        errors.extend(unlisted.iter().map(|it| {
            let error = Diagnostic::error(format!(
                "{MANIFEST} does not list this file, so MAP would not load it"
            ));
            error
                .in_file(it)
                .with_help("move it to a package of its own")
        }));
        let content = ContentSet { files_to_load };
        if errors.is_empty() {
            errors = self.missing_holons(&content)?;
        }
        errors
            .is_empty()
            .then_some(content)
            .ok_or(ImportError::Invalid(errors))
    }

    fn missing_holons(&self, content: &ContentSet) -> Result<Vec<Diagnostic>, ImportError> {
        let files = parse_files(content, |holon| {
            let descriptor = holon.targets(DESCRIBED_BY).next().map(str::to_owned);
            (holon.record.key, descriptor.unwrap_or_default())
        })?;
        let types: HashMap<_, _> = files.into_iter().flat_map(|it| it.holons).collect();
        let fields = &self.fields;
        let named = [&fields.core_schema_key, &fields.core_schema_space_key].map(|it| (it, None));
        let required = fields
            .required_holons
            .iter()
            .map(|it| (&it.key, Some(&it.r#type)));
        let fault = |(key, wanted): (&String, Option<&String>)| {
            let cause = match (types.get(key), wanted) {
                (None, _) => "is in none of the imports".to_owned(),
                (Some(found), Some(wanted)) if found != wanted => {
                    format!("has the type {}, and not {}", quoted(found), quoted(wanted))
                }
                (Some(_), _) => return None,
            };
            Some(self.error(key, format!("the required holon {} {cause}", quoted(key))))
        };
        Ok(named
            .into_iter()
            .chain(required)
            .filter_map(fault)
            .collect())
    }

    /// An error at the place where `value` is first written.
    fn error(&self, value: &str, message: String) -> Diagnostic {
        let FileData {
            filename,
            raw_contents,
        } = self.file;
        let written = format!("\"{value}\"");
        match raw_contents.find(&written) {
            Some(at) => Diagnostic::error(message).at(
                &SourceText::new(filename, raw_contents),
                at..at + written.len(),
            ),
            None => Diagnostic::error(message).in_file(filename),
        }
    }
}

fn plain(path: &Path) -> PathBuf {
    path.components()
        .filter(|it| *it != Component::CurDir)
        .collect()
}

/// Git and editors may have changed the line endings, or added a byte-order mark.
fn has_digest(text: &str, digest: &str) -> bool {
    let has = |text: &str| format!("{:x}", Sha256::digest(text)).eq_ignore_ascii_case(digest);
    has(text) || has(&text[content_start(text)..].replace("\r\n", "\n"))
}
