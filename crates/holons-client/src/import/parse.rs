//! Parses the files of one load.

use dance_source::{Diagnostic, MAX_FILE_BYTES, SourceText};
use holons_model::{ContentSet, FileData, LoadBundle, LoadSet};

use super::ImportError;
use super::fields::{Stray, known_fields};
use super::holon::{NameCache, ParsedHolon};
use super::json::{Node, read_document};
use super::limits::{MAX_ERRORS, MAX_IMPORT_HOLONS};
use super::older::older_format;
use super::problem::{Problems, Span};

/// Parses import files into the records that a load takes, or reports every error in them.
///
/// Keys are not resolved here, as they may name holons that are already saved.
///
/// ```
/// use holons_model::{ContentSet, FileData};
///
/// let file = FileData {
///     filename: "books.json".into(),
///     raw_contents: r#"{"holons": [{"key": "Emma", "type": "Book.HolonType"}]}"#.into(),
/// };
/// let set = holons_client::parse_content_set(&ContentSet { files_to_load: vec![file] })?;
/// assert_eq!(set.bundles[0].records[0].key, "Emma");
/// # Ok::<(), holons_client::ImportError>(())
/// ```
pub fn parse_content_set(content: &ContentSet) -> Result<LoadSet, ImportError> {
    let files = parse_files(content, |holon| holon.record)?;
    let bundles = files.into_iter().map(|file| LoadBundle {
        filename: file.source.name().to_owned(),
        records: file.holons,
    });
    Ok(LoadSet {
        bundles: bundles.collect(),
    })
}

pub(super) struct ParsedFile<'a, T = ParsedHolon> {
    pub source: SourceText<'a>,
    pub holons: Vec<T>,
    /// The unknown fields beside `holons`.
    pub strays: Vec<Stray>,
}

/// Parses every file, and holds on to what `keep` takes from each holon.
pub(super) fn parse_files<T>(
    content: &ContentSet,
    keep: fn(ParsedHolon) -> T,
) -> Result<Vec<ParsedFile<'_, T>>, ImportError> {
    if content.files_to_load.is_empty() {
        return Err(ImportError::NoFiles);
    }
    let too_large = |file: &&FileData| file.raw_contents.len() > MAX_FILE_BYTES;
    if let Some(file) = content.files_to_load.iter().find(too_large) {
        return Err(dance_source::FileError::TooLarge(file.filename.clone().into()).into());
    }
    let mut parser = Parser::default();
    let mut files = Vec::new();
    let mut errors = Vec::new();
    for file in &content.files_to_load {
        let source = SourceText::new(&file.filename, &file.raw_contents);
        let mut problems = Problems::default();
        let mut strays = Vec::new();
        let holons = parser.read_holons(&file.raw_contents, keep, &mut strays, &mut problems);
        if let Some((span, error)) = parser.older_format.take() {
            return Err(ImportError::Invalid(vec![error.at(&source, span)]));
        }
        errors.extend(problems.placed_in(&source));
        files.push(ParsedFile {
            source,
            holons,
            strays,
        });
        if errors.len() >= MAX_ERRORS {
            let message = format!("reading stopped after {} errors", errors.len());
            errors.push(Diagnostic {
                unlisted: Some(0),
                ..Diagnostic::error(message).in_file(&file.filename)
            });
            break;
        }
        if parser.holons_seen > MAX_IMPORT_HOLONS {
            break;
        }
    }
    match errors.is_empty() {
        true => Ok(files),
        false => Err(ImportError::Invalid(errors)),
    }
}

#[derive(Default)]
struct Parser {
    names: NameCache,
    holons_seen: usize,
    older_format: Option<(Span, Diagnostic)>,
}

impl Parser {
    fn read_holons<T>(
        &mut self,
        text: &str,
        keep: fn(ParsedHolon) -> T,
        strays: &mut Vec<Stray>,
        problems: &mut Problems,
    ) -> Vec<T> {
        let mut holons = Vec::new();
        let root = read_document(text, problems, &mut |node, problems| {
            self.holons_seen += 1;
            if self.holons_seen > MAX_IMPORT_HOLONS {
                let message =
                    format!("the load has more than the limit of {MAX_IMPORT_HOLONS} holons");
                problems.push(
                    &node.span,
                    Diagnostic::error(message).with_help("split it into several loads"),
                );
                return false;
            }
            let holon = ParsedHolon::read(&node, &mut self.names, problems);
            self.older_format = holon.as_ref().and_then(older_format);
            holons.extend(holon.map(keep));
            self.older_format.is_none()
        });
        if let Some(root) = root {
            check_root(&root, strays, problems);
        }
        holons
    }
}

fn check_root(root: &Node<'_>, strays: &mut Vec<Stray>, problems: &mut Problems) -> Option<()> {
    let members = root.object("an import file, `{\"holons\": [...]}`,", problems)?;
    let [holons] = known_fields(members, &["holons"], strays, problems);
    // MAP's generator writes the first, and editors read the second.
    strays.retain(|it| !["meta", "$schema"].contains(&&*it.name));
    let holons = holons.required(root, "this file has no `holons`", problems)?;
    holons.list("`holons`", problems).map(drop)
}
