//! Claims that are right or wrong outright, about values, keys and what a type asks for.

use dance_test::prelude::*;

use super::{assert_clean, play, read, versions};
use crate::support::{cause, honest, play_on};

#[track_caller]
fn fails(saying: &str, steps: &str) {
    let [right, wrong] = versions(steps);
    assert_clean(&play(&right));
    let cause = cause(&play(&wrong));
    assert!(cause.contains(saying), "{cause}");
}

#[test]
#[rustfmt::skip]
fn a_variant_is_one_value_however_it_is_written_but_only_in_an_enum() {
    let tern = |with, has| format!("{{stage: Tern, type: Ship.HolonType, with: {{CallSign: TRN, {with}}}}}
        commit\n{{expect: Tern, has: {{{has}}}}}\nexpect_saved");
    fails("expected enum Ketch", &tern("Rig: Sloop", "Rig: {enum: <Sloop|Ketch>}"));
    fails("found enum Sloop", &tern("Rig: {enum: Sloop}", "Rig: <Sloop|Ketch>"));
    fails("expected enum Sloop", &tern("Remark: Sloop", "Remark: <Sloop|{enum: Sloop}>"));
}

#[test]
#[rustfmt::skip]
fn the_default_of_an_enum_is_one_value_too() {
    let schema = r#"{"holons": [
        {"key": "Mast.PropertyType", "type": "MetaPropertyType.MetaTypeDescriptor",
         "properties": {"TypeName": "Mast", "IsValueRequired": true, "DefaultValue": "Sloop"}, "relationships": [
           {"name": "Extends", "target": "PropertyType.TypeDescriptor"}, {"name": "ComponentOf", "target": "RulesSchema"},
           {"name": "ValueType", "target": "Rig.MapEnumValueType"}]},
        {"key": "Yacht.HolonType", "type": "MetaHolonType.MetaTypeDescriptor",
         "properties": {"TypeName": "Yacht"}, "relationships": [
           {"name": "Extends", "target": "HolonType.TypeDescriptor"}, {"name": "ComponentOf", "target": "RulesSchema"},
           {"name": "InstanceProperties", "target": "Mast.PropertyType"}]}]}"#.replace('\n', "");
    for check in [
        "{expect_type: Yacht.HolonType, default: {Mast: {enum: <Sloop|Ketch>}}}",
        "{expect: Mast.PropertyType, has: {DefaultValue: {enum: <Sloop|Ketch>}}}",
        "begin\n{stage: Wren, type: Yacht.HolonType}\ncommit\n{expect: Wren, has: {Mast: {enum: <Sloop|Ketch>}}}",
    ] {
        fails("enum Ketch", &format!("load: {{file: a.json, json: '{schema}'}}\n{check}"));
    }
}

#[test]
#[rustfmt::skip]
fn a_file_that_does_not_parse_excuses_only_its_own_keys() {
    let after = |json, key| format!("{{load: {{file: a.json, json: '{json}'}}, fails_with: LoaderParsingError}}
        {{expect: {{key: {key}}}, gone: true}}");
    fails("could never fail", &after(r#"{"holons": [{"key": "Notes","#, "<Notes|Note>"));
    fails("could never fail", &after(r#"{"holons": [{"key": "Notes"#, "<Notes|Ntoes>"));
}

#[test]
fn a_list_of_nothing_is_refused_at_its_line() {
    for (step, saying) in [
        ("{commit: null, rejects: {A: []}}", "lists no finding"),
        ("{commit: null, rejects: {A: null}}", "lists no finding"),
        (
            "{expect: A, listed: true, includes: {R: null}}",
            "lists no holon",
        ),
        ("{expect_type: A, value_types: {N: ''}}", "may not be blank"),
        (
            "{expect_type: A, range: {N: null}}",
            "a mapping of min, max",
        ),
        (
            "{expect_type: A, range: {N: {max: many}}}",
            "a whole number",
        ),
        ("+allow: untypde", "did you mean `untyped`"),
    ] {
        let error = read(&format!("stage: A\n{step}")).unwrap_err();
        let is_right = matches!(error.diagnostics(), [it] if it.line == Some(5) && it.to_string().contains(saying));
        assert!(is_right, "{error}");
    }
}

#[test]
#[rustfmt::skip]
fn what_a_type_asks_of_its_instances() {
    for (of, claim, saying) in [
        ("Ship", "variants: {<Rig: [Sloop, Ketch]|Decks: []>}", "Integer, which has no variants"),
        ("Ship", "required: {CallSign: <true|false>, Decks: false}", "expected optional, found required"),
        ("Ship", "required: {<Decks|Dekcs>: false}", "did you mean \"Decks\""),
        ("Ship", "default: {Seaworthy: <true|null>, Decks: null}", "expected no default, found the default true"),
        ("Ship", "default: {<Decks|Dekcs>: null}", "not declared"),
        ("Ship", "range: {Decks: {min: 1<, max: 12|>}}", "expected 1 or more, found from 1 to 12"),
        ("Ship", "range: {Draught: {min: <1|0>, max: 19}}", "found from 1 to 19"),
        ("Ship", "range: {CallSign: {min: 3, max: <8|9>}}", "found from 3 to 8"),
        ("Book", "range: {<Title|Titel>: {min: 0}}", "not declared"),
        ("Ship", "range: {<Decks: {min: 1, max: 12}|Rig: {}>}", "Enum, which has no range"),
        ("Voyage", "cardinality: {CrewedBy: {<min: 2, |>max: 3}, CallsAt: {}}", "expected from 0 to 3, found from 2 to 3"),
        ("Sailor", "cardinality: {Captains: {max: <1|2>}}", "found from 0 to 1"),
        ("<Sailor|Harbour>", "cardinality: {CrewOf: {min: 0}}", "not declared"),
    ] {
        fails(saying, &format!("{{expect_type: {of}.HolonType, {claim}}}"));
    }
}

#[test]
fn the_same_claims_in_rust() {
    type Claim = fn(ExpectedDescriptor, bool) -> ExpectedDescriptor;
    let claims: [Claim; 6] = [
        |it, is_right| it.required("CallSign", is_right),
        |it, is_right| it.default_value("Seaworthy", is_right),
        |it, is_right| it.no_default(if is_right { "Decks" } else { "Seaworthy" }),
        |it, is_right| it.range("Decks", 1..12 + i64::from(is_right)),
        |it, is_right| it.range("CallSign", 3..=7 + i64::from(is_right)),
        |it, is_right| it.cardinality("CaptainedBy", ..=i64::from(is_right)),
    ];
    for claim in claims {
        let verdicts = [true, false].map(|is_right| {
            let fixture = |d: &Dance| d.expect_type("Ship.HolonType", |it| claim(it, is_right));
            play_on(&honest(), fixture).verdict()
        });
        assert_eq!(verdicts, [Verdict::Passed, Verdict::Failed]);
    }
}
