use holons_client::{ImportError, parse_content_set};
use holons_model::{
    ContentSet, HolonError, HolonErrorKind, LoadRecord, LoadRelationship, PropertyName,
    RelationshipName, ToBaseValue,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::{content, errors, file_of, only, records, underlined};

const EMMA: &str = r#"{"key": "Emma", "type": "Book",
  "properties": {"Title": "Emma", "PageCount": 474, "InPrint": true},
  "relationships": [{"name": "AuthoredBy", "target": [{"$ref": "Jane"}]}]}"#;

#[test]
fn a_holon_becomes_a_record() {
    let edge = |name: &str, target: &str| LoadRelationship {
        name: RelationshipName(name.into()),
        targets: vec![target.into()],
    };
    let properties = [
        ("Title", "Emma".to_base_value()),
        ("PageCount", 474.to_base_value()),
        ("InPrint", true.to_base_value()),
    ];
    let set = parse_content_set(&content(&[("a.json", &file_of(EMMA))])).unwrap();
    let bundle = only(set.bundles);
    assert_eq!(bundle.filename, "a.json");
    let expected = LoadRecord {
        key: "Emma".into(),
        properties: properties
            .map(|(name, value)| (PropertyName(name.into()), value))
            .into(),
        relationships: vec![edge("DescribedBy", "Book"), edge("AuthoredBy", "Jane")],
        offset: Some(13),
    };
    assert_eq!(bundle.records, [expected]);
}

#[test]
fn other_ways_to_write_a_file_give_the_same_record() {
    let clean = file_of(EMMA);
    let target = r#"[{"$ref": "Jane"}]"#;
    let rewritten = [
        ("{\"holons\"", "\u{feff}{\"holons\""),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", ""),
        (": ", "\t:\n"),
        (target, r#"{"$ref": "Jane"}"#),
        (target, r#""Jane""#),
        (target, r##"["#Jane"]"##),
        (target, r##"{"$ref": "#Jane", "note": 1}"##),
        ("\"Book\"", "\"#Book\""),
        ("\"Book\"", r#"{"$ref": "Book"}"#),
        ("\"key\": \"Emma\"", r#""k\u0065y": "\u0045mma""#),
        ("PageCount", "page_count"),
        ("PageCount", "page count"),
        ("\"Title\"", r#""Subtitle": null, "Key": "Emma", "Title""#),
        ("\"type\"", r#""notes": [{"a": 1.5}], "_type": "x", "type""#),
        (
            "\"holons\"",
            r#""$schema": "x", "meta": {"holons": [1]}, "holons""#,
        ),
    ];
    for (from, to) in rewritten {
        assert!(clean.contains(from));
        assert_eq!(records(&clean.replace(from, to)), records(&clean), "{to:?}");
    }
}

#[test]
fn null_and_blank_fields_are_absent() {
    let bare = LoadRecord {
        key: "a".into(),
        ..Default::default()
    };
    for rest in [
        r#""type": " ""#,
        r#""type": null, "properties": null, "relationships": null"#,
    ] {
        assert_eq!(
            only(records(&file_of(&format!(r#"{{"key": "a", {rest}}}"#)))),
            bare
        );
    }
}

#[test]
fn a_type_that_is_also_written_as_an_edge_counts_once() {
    let edges = |target: &str| {
        let holon = json!({"key": "a", "type": "T", "relationships": [{"name": "DescribedBy", "target": target}]});
        only(records(&file_of(&holon.to_string())))
            .relationships
            .len()
    };
    assert_eq!((edges("T"), edges("U")), (1, 2));
}

#[test]
fn other_scripts_pass_through() {
    let holon = r#"{"key": "戦争と平和 📚", "properties": {"название книги": "Война", "ПЕРСПЕКТИВА24": 1, "題名": "é"}}"#;
    let record = only(records(&file_of(holon)));
    assert_eq!(record.key, "戦争と平和 📚");
    let names: Vec<_> = record.properties.keys().map(PropertyName::as_str).collect();
    assert_eq!(names, ["НазваниеКниги", "Перспектива24", "題名"]);
}

#[test]
fn each_fault_in_a_holon_is_named_at_its_place() {
    // The rest of the holon, what is underlined, and a part of the message.
    let faults = [
        (r#""properties": {"A": [1]}"#, "[1]", "`A` is an array"),
        (
            r#""properties": {"A": {"b": 1} }"#,
            r#"{"b": 1}"#,
            "`A` is an object",
        ),
        (r#""properties": {"A": 1.0}"#, "1.0", "`A` is a float"),
        (r#""properties": {"A": 1e999}"#, "1e999", "`A` is a float"),
        (
            r#""properties": {"A": 9223372036854775808}"#,
            "9223372036854775808",
            "too large",
        ),
        (
            r#""properties": {"A": "\ud800"}"#,
            r#""\ud800""#,
            "half of a character",
        ),
        (
            r#""properties": {"A": 1, "A": 1}"#,
            "\"A\"",
            "`A` is repeated",
        ),
        (
            r#""properties": {"A": 1, "\u0041": 2}"#,
            r#""\u0041""#,
            "`A` is repeated",
        ),
        (
            r#""properties": {"a_b": 1, "AB": 2, "a b": 3}"#,
            "\"a b\"",
            "second spelling of the property `AB`",
        ),
        (r#""properties": {"_": 1}"#, "\"_\"", "has no name"),
        (r#""properties": {"key": "b"}"#, "\"b\"", "differs"),
        (
            r#""properties": []"#,
            "[]",
            "must be an object, not an array",
        ),
        (r#""key": "b""#, "\"key\"", "`key` is repeated"),
        (r#""type": 7"#, "7", "`type` must be a string"),
        (r#""type": "id:7""#, "\"id:7\"", "use its key"),
        (r#""relationships": {}"#, "{}", "must be an array"),
        (r#""relationships": ["R"]"#, "\"R\"", "must be an object"),
        (
            r#""relationships": [{"name": "R"}]"#,
            r#"{"name": "R"}"#,
            "no `target`",
        ),
        (
            r#""relationships": [{"target": "b"}]"#,
            r#"{"target": "b"}"#,
            "no `name`",
        ),
        (
            r#""relationships": [{"name": "R", "target": []}]"#,
            "[]",
            "empty",
        ),
        (
            r##""relationships": [{"name": "R", "target": "#"}]"##,
            "\"#\"",
            "blank",
        ),
        (
            r#""relationships": [{"name": "R", "target": [null]}]"#,
            "null",
            "not null",
        ),
        (
            r#""relationships": [{"name": "R", "target": {"key": "b"}}]"#,
            r#"{"key": "b"}"#,
            "not embedded",
        ),
        (
            r#""relationships": [{"name": "InverseOf", "target": "b"}]"#,
            "\"InverseOf\"",
            "cannot be imported",
        ),
        (r#""properties": {"A": 1,}"#, "}", "trailing comma"),
        (r#""properties": {“A”: 1}"#, "“", "not valid JSON"),
    ];
    for (rest, place, message) in faults {
        let error = only(errors(&file_of(&format!(r#"{{"key": "a", {rest}}}"#))));
        assert!(error.message.contains(message), "{error}");
        assert_eq!(underlined(&error), place, "{error}");
        assert_eq!(
            (error.line, error.key.as_deref()),
            (Some(2), Some("a")),
            "{error}"
        );
    }
}

#[test]
fn a_file_of_the_wrong_shape_is_refused() {
    let faults = [
        ("", "the file is empty"),
        ("\u{feff}\r\n", "the file is empty"),
        ("[]", "must be an object, not an array"),
        ("{}", "no `holons`"),
        (r#"{"holons": {"key": "a"}}"#, "must be an array"),
        (r#"{"holons": [], "holons": []}"#, "repeated"),
        (r#"{"holons": [], "meta": {"a": 1, "a": 2}}"#, "repeated"),
        (r#"{"holons": [7]}"#, "a holon must be an object"),
        (r#"{"holons": [{}]}"#, "no `key`"),
        (r#"{"holons": [{"key": " "}]}"#, "`key` is blank"),
        (r#"{"holons": ["#, "EOF"),
        (r#"{"holons": []} {}"#, "trailing characters"),
    ];
    for (text, message) in faults {
        let error = only(errors(text));
        assert!(error.message.contains(message), "{error}");
        assert_eq!(
            (error.file.as_deref(), error.line, &error.key),
            (Some("a.json"), Some(1), &None)
        );
    }
}

#[test]
fn a_near_miss_of_a_known_field_is_reported_once() {
    let slips = [
        ("holons", "Holons"),
        ("key", "Key"),
        ("type", "tpye"),
        ("properties", "propertes"),
        ("properties", "props"),
        ("relationships", "relations"),
        ("target", "targets"),
        ("$ref", "ref"),
    ];
    for (field, slip) in slips {
        let error = only(errors(&file_of(EMMA).replace(field, slip)));
        assert_eq!(underlined(&error), format!("\"{slip}\""));
        assert_eq!(error.suggestion.as_deref(), Some(field));
    }
    let beside =
        r#"{"key": "a", "relationships": [], "relationship": [{"name": "R", "target": "b"}]}"#;
    assert_eq!(
        underlined(&only(errors(&file_of(beside)))),
        "\"relationship\""
    );
}

#[test]
fn what_other_programs_write_for_json_gets_advice() {
    let with_value = |value: &str| only(errors(&file_of(&EMMA.replace("474", value))));
    for (value, advice) in [
        ("NaN", "NaN"),
        ("'a'", "double quotes"),
        ("// a", "comments"),
        ("\u{a0}1", "U+00A0"),
    ] {
        assert!(with_value(value).help.unwrap().contains(advice), "{value}");
    }
    assert!(
        only(errors("```json\n{}\n```"))
            .help
            .unwrap()
            .contains("Markdown")
    );
    assert_eq!(with_value("474.00").suggestion.as_deref(), Some("474"));
    assert_eq!(with_value("474.5").suggestion, None);
}

#[test]
fn all_errors_of_all_files_come_at_once() {
    let first = file_of(
        "{\"properties\": {\"A\": 1.5, \"B\": []}, \"key\": \"x\"},\n{\"key\": \"y\"},\n{\"type\": \"T\"}",
    );
    let files = content(&[("a.json", &first), ("b.json", "{"), ("c.json", "{}")]);
    let error = parse_content_set(&files).unwrap_err();
    let diagnostics = error.diagnostics();
    let places: Vec<_> = diagnostics
        .iter()
        .map(|it| {
            (
                it.file.as_deref().unwrap(),
                it.line.unwrap(),
                it.column.unwrap(),
                it.key.as_deref(),
            )
        })
        .collect();
    let expected = [
        ("a.json", 2, 22, Some("x")),
        ("a.json", 2, 32, Some("x")),
        ("a.json", 4, 1, None),
        ("b.json", 1, 2, None),
        ("c.json", 1, 1, None),
    ];
    assert_eq!(places, expected);
    let error = HolonError::from(error);
    assert_eq!(error.kind(), HolonErrorKind::LoaderParsingError);
    assert_eq!(error.to_string().matches("error: ").count(), 5);
}

#[test]
fn no_files_is_an_invalid_parameter() {
    let error = parse_content_set(&ContentSet::default()).unwrap_err();
    assert!(matches!(error, ImportError::NoFiles));
    assert_eq!(
        HolonError::from(error).kind(),
        HolonErrorKind::InvalidParameter
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_name_and_value_is_read_as_written(name in any::<String>(), text in any::<String>(), number: i64) {
        let holon = json!({"key": format!("k{text}"), "properties": {format!("{name} z"): text, "N": number}});
        let record = only(records(&file_of(&holon.to_string())));
        prop_assert_eq!(record.key, format!("k{text}"));
        let mut values: Vec<_> = record.properties.into_values().collect();
        values.sort();
        prop_assert_eq!(values, [text.to_base_value(), number.to_base_value()]);
    }

    #[test]
    fn a_damaged_file_is_called_bad_json_exactly_when_it_is(
        at: prop::sample::Index,
        removed in 0..4usize,
        inserted in prop::sample::select(vec!["", "\"", ",", ":", "[", "]", "{", "}", "\\", "é", "\n", "\r", "\0", "-", "\u{1b}"]),
    ) {
        let mut text = file_of(EMMA);
        let at = at.index(text.len());
        text.replace_range(at..text.len().min(at + removed), inserted);
        let outcome = parse_content_set(&content(&[("a.json", &text)]));
        let report = outcome.err().map(|it| it.to_string()).unwrap_or_default();
        let is_json = serde_json::from_str::<serde_json::Value>(&text).is_ok();
        prop_assert_eq!(report.contains("not valid JSON"), !is_json, "{}", report);
    }
}
