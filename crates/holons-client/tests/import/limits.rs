use dance_source::MAX_FILE_BYTES;
use holons_client::{
    ImportError, MAX_IMPORT_DEPTH, MAX_IMPORT_HOLONS, parse_content_set, read_import_files,
};

use crate::support::{content, errors, file_of, only, records};

#[test]
fn a_file_may_reach_the_size_limit_but_not_pass_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64).unwrap();
    let mut content = read_import_files(file.path()).unwrap();
    content.files_to_load[0].raw_contents.push(' ');
    assert!(matches!(
        parse_content_set(&content),
        Err(ImportError::File(dance_source::FileError::TooLarge(_)))
    ));

    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    let error = read_import_files(file.path()).unwrap_err();
    assert!(error.to_string().contains("limit of 64 MiB"), "{error}");
}

#[test]
fn the_first_holon_past_the_limit_ends_the_load() {
    let full = file_of(&vec![r#"{"key":"a"}"#; MAX_IMPORT_HOLONS].join(","));
    let more = file_of(r#"{"key": "b"}, never read"#);
    let files = content(&[
        ("a.json", &full),
        ("b.json", &more),
        ("c.json", "never read"),
    ]);
    let error = only(parse_content_set(&files).unwrap_err().diagnostics());
    assert!(error.message.contains("limit of 100000 holons"), "{error}");
    assert_eq!(
        (error.file.as_deref(), error.line, error.column),
        (Some("b.json"), Some(2), Some(1))
    );
}

#[test]
fn nesting_may_reach_the_limit_but_not_pass_it() {
    let nested = |levels: usize| {
        let (open, close) = ("[".repeat(levels - 1), "]".repeat(levels - 1));
        format!(r#"{{"holons": [], "meta": {open}{close}}}"#)
    };
    assert_eq!(records(&nested(MAX_IMPORT_DEPTH)), []);
    for levels in [MAX_IMPORT_DEPTH + 1, 1_000_000] {
        assert!(
            only(errors(&nested(levels)))
                .message
                .contains("limit of 64 levels")
        );
    }
}

#[test]
fn reading_stops_when_there_are_too_many_errors() {
    let entries = vec!["0"; 100_001].join(",");
    let errors = errors(&file_of(&format!(
        r#"{{"key": "a", "relationships": [{entries}]}}"#
    )));
    assert_eq!(
        errors.last().unwrap().message,
        "reading stopped after 100000 errors"
    );
}

#[test]
fn a_long_report_counts_what_it_does_not_show() {
    let text = file_of(&vec!["{}"; 130].join(","));
    let error = parse_content_set(&content(&[("a.json", &text)])).unwrap_err();
    assert_eq!(error.diagnostics().len(), 130);
    assert!(error.to_string().ends_with("and 30 more"));
}
