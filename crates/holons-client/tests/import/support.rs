use dance_source::Diagnostic;
use holons_client::parse_content_set;
use holons_model::{ContentSet, FileData, LoadRecord};

pub fn content(files: &[(&str, &str)]) -> ContentSet {
    let file = |(name, text): &(&str, &str)| FileData {
        filename: (*name).into(),
        raw_contents: (*text).into(),
    };
    ContentSet {
        files_to_load: files.iter().map(file).collect(),
    }
}

/// A file whose holons start on line 2.
pub fn file_of(holons: &str) -> String {
    format!("{{\"holons\": [\n{holons}\n]}}")
}

/// The records of a file, without their offsets.
pub fn records(text: &str) -> Vec<LoadRecord> {
    let mut set =
        parse_content_set(&content(&[("a.json", text)])).unwrap_or_else(|e| panic!("{e}"));
    let records = set.bundles.remove(0).records.into_iter();
    records
        .map(|it| LoadRecord { offset: None, ..it })
        .collect()
}

pub fn errors(text: &str) -> Vec<Diagnostic> {
    parse_content_set(&content(&[("a.json", text)]))
        .unwrap_err()
        .diagnostics()
}

#[track_caller]
pub fn only<T: std::fmt::Debug>(mut items: Vec<T>) -> T {
    assert_eq!(items.len(), 1, "{items:#?}");
    items.remove(0)
}

pub fn underlined(diagnostic: &Diagnostic) -> String {
    let chars = diagnostic.excerpt.as_deref().unwrap().chars();
    chars
        .take(diagnostic.highlight.end)
        .skip(diagnostic.highlight.start)
        .collect()
}
