use dance_source::{Diagnostic, DiagnosticLevel};
use holons_client::lint_descriptors;

use crate::package::{bundled_core, test_schema, without_notes};
use crate::support::{content, file_of, only, underlined};

/// The warnings about the `rules` schema once the first `from` in it has become `to`.
fn after_edit(from: &str, to: &str) -> Vec<Diagnostic> {
    let mut package = test_schema("rules");
    let mut texts = package
        .files_to_load
        .iter_mut()
        .map(|it| &mut it.raw_contents);
    let text = texts.find(|text| text.contains(from)).expect(from);
    *text = text.replacen(from, to, 1);
    without_notes(lint_descriptors(&package, [&bundled_core()]).unwrap())
}

#[test]
fn each_slip_gets_one_warning_at_its_place() {
    // The edit, what is underlined, the suggestion, and a part of the message.
    let slips = [
        (
            "IsValueRequired",
            "IsValueRequierd",
            "\"IsValueRequierd\"",
            Some("IsValueRequired"),
            "declares no property",
        ),
        (
            "IsAbstractType",
            "Colour",
            "\"Colour\"",
            None,
            "declares no property `Colour`",
        ),
        (
            "SchemaName",
            "SchemaNam",
            "\"SchemaNam\"",
            Some("SchemaName"),
            "`Schema.HolonType` declares no",
        ),
        (
            "\"ConstraintLength\": 8",
            "\"ConstraintLenght\": 8",
            "\"ConstraintLenght\"",
            Some("ConstraintLength"),
            "declares no",
        ),
        (
            "\"IsOrdered\": true",
            "\"IsOrdered\": \"True\"",
            "\"True\"",
            Some("true"),
            "takes a boolean, not the string",
        ),
        (
            "\"MaxCardinality\": 3",
            "\"MaxCardinality\": \"3\"",
            "\"3\"",
            Some("3"),
            "takes an integer",
        ),
        (
            "\"TypeName\": \"Ship\"",
            "\"TypeName\": 7",
            "7",
            Some("\"7\""),
            "takes a string, not the integer",
        ),
        (
            "\"IsOrdered\": true",
            "\"DeletionSemantic\": \"Blok\"",
            "\"Blok\"",
            Some("Block"),
            "one of `Allow, Block, Cascade`",
        ),
        (
            "\"DefaultValue\": true",
            "\"DefaultValue\": \"no\"",
            "\"no\"",
            Some("false"),
            "`DefaultValue` takes a boolean",
        ),
        (
            "\"MinCardinality\": 2",
            "\"MinCardinality\": 4",
            "4",
            None,
            "4 is above `MaxCardinality` 3",
        ),
        (
            "\"ConstraintLength\": 3",
            "\"ConstraintLength\": 9",
            "\"AtLeastThree.MinimumLength\"",
            None,
            "minimum 9",
        ),
        (
            "\"ConstraintIntegerValue\": 20",
            "\"ConstraintIntegerValue\": 1",
            "\"AboveZero.MinimumValue\"",
            None,
            "exclusive",
        ),
    ];
    for (from, to, place, meant, message) in slips {
        let warning = only(after_edit(from, to));
        assert_eq!(warning.level, DiagnosticLevel::Warning);
        assert_eq!(
            (&*underlined(&warning), warning.suggestion.as_deref()),
            (place, meant),
            "{warning}"
        );
        assert!(
            warning.message.contains(message) && warning.key.is_some(),
            "{warning}"
        );
    }
}

#[test]
fn a_range_of_one_value_is_fine() {
    // The range is right, but it leaves no member to spare.
    let warning = only(after_edit("\"MinCardinality\": 2", "\"MinCardinality\": 3"));
    assert!(
        warning.message.starts_with("deleting a `Sailor"),
        "{warning}"
    );
    assert_eq!(
        after_edit("\"ConstraintLength\": 3", "\"ConstraintLength\": 8"),
        []
    );
    assert_eq!(
        after_edit(
            "\"ConstraintIntegerValue\": 20",
            "\"ConstraintIntegerValue\": 2"
        ),
        []
    );
}

fn on_rules(holons: &str) -> Vec<Diagnostic> {
    let package = content(&[("a.json", &file_of(holons))]);
    lint_descriptors(&package, [&bundled_core(), &test_schema("rules")]).unwrap()
}

#[test]
fn what_the_load_reports_and_what_a_type_allows_get_no_warning() {
    let warnings = on_rules(
        r#"{"key": "instance", "type": "Ship.HolonType", "properties": {"Deks": 1}},
        {"key": "untyped", "type": "Gone", "properties": {"A": 1}, "relationships": [{"name": "ComponentOf", "target": "RulesSchema"}]},
        {"key": "open", "type": "Logbook.HolonType", "properties": {"A": 1}, "relationships": [{"name": "ComponentOf", "target": "RulesSchema"}]},
        {"key": "loop", "type": "loop", "relationships": [{"name": "Extends", "target": "loop"}, {"name": "ComponentOf", "target": "RulesSchema"}]}"#,
    );
    assert_eq!(warnings, []);
}
