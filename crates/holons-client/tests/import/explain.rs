use dance_source::Diagnostic;
use holons_client::{explain_load_errors, parse_content_set};
use holons_model::{ContentSet, HolonErrorKind, LoadError};

use crate::support::{content, file_of, only, underlined};

fn books() -> ContentSet {
    let holons = r##"{"key": "Jane", "type": "Persn.HolonType"},
{"key": "Emma", "properties": {"Title": "Jame"}, "relationships": [
  {"name": "AuthoredBy", "target": ["Jane", {"$ref": "#Jame"}]},
  {"name": "Praises", "target": "Jame"}], "type": "Book.HolonType"},
{"key": "Jane"}"##;
    content(&[("a.json", &format!("\u{feff}{}", file_of(holons)))])
}

fn error_in(record: usize, unresolved_key: Option<&str>) -> LoadError {
    let record = &parse_content_set(&books()).unwrap().bundles[0].records[record];
    LoadError {
        kind: HolonErrorKind::HolonNotFound,
        message: "the guest's words".into(),
        key: Some(record.key.clone()),
        filename: Some("a.json".into()),
        offset: record.offset,
        unresolved_key: unresolved_key.map(Into::into),
        finding: None,
    }
}

fn explain(errors: &[LoadError]) -> Vec<Diagnostic> {
    explain_load_errors(errors, &books(), ["Person.HolonType", "Book.HolonType"])
}

#[test]
fn an_unresolved_key_is_shown_at_each_mention_with_a_suggestion() {
    let errors = [
        error_in(0, Some("Persn.HolonType")),
        error_in(1, Some("Jame")),
        error_in(1, Some("Jame")),
    ];
    let diagnostics = explain(&errors);
    let found: Vec<_> = diagnostics
        .iter()
        .map(|it| (it.line, underlined(it), it.suggestion.as_deref()))
        .collect();
    let expected = [
        (
            Some(2),
            "\"Persn.HolonType\"".into(),
            Some("Person.HolonType"),
        ),
        (Some(4), "\"#Jame\"".into(), Some("Jane")),
        (Some(5), "\"Jame\"".into(), Some("Jane")),
    ];
    assert_eq!(found, expected);
    assert_eq!(diagnostics[1].key.as_deref(), Some("Emma"));
    assert_eq!(diagnostics[1].message, "the guest's words");
}

#[test]
fn the_offset_tells_holons_of_one_key_apart() {
    let error = only(explain(&[error_in(2, None)]));
    assert_eq!(
        (error.line, underlined(&error)),
        (Some(6), "\"Jane\"".into())
    );
}

#[test]
fn a_key_alone_finds_its_holon() {
    let error = only(explain(&[LoadError {
        filename: None,
        offset: None,
        ..error_in(1, None)
    }]));
    assert_eq!(
        (error.file.as_deref(), error.line),
        (Some("a.json"), Some(3))
    );
}

#[test]
fn an_error_from_elsewhere_keeps_its_file_and_gets_no_line() {
    let error = only(explain(&[LoadError {
        filename: Some("b.json".into()),
        ..error_in(1, None)
    }]));
    assert_eq!((error.file.as_deref(), error.line), (Some("b.json"), None));
}

#[test]
fn keys_that_print_alike_are_spelt_out() {
    let help = |written: &str, known: &str| {
        only(explain_load_errors(
            &[error_in(0, Some(written))],
            &books(),
            [known],
        ))
        .help
    };
    let expected = r#"keys are compared exactly: "Bronte\u{308}" is not "Brontë""#;
    assert_eq!(help("Bronte\u{308}", "Brontë").as_deref(), Some(expected));
    assert!(
        help("Jane\u{a0}Eyre", "Jane Eyre")
            .unwrap()
            .contains(r"\u{a0}")
    );
    assert_eq!(help("Bronte", "Brontë"), None);
}
