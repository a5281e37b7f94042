//! Slips in case files.

use dance_test::prelude::*;

use super::{FIRST_LINE, assert_clean, play, read, read_file, versions, words};
use crate::support::honest;

const SHELF: &str = "{stage: Ada, type: Person.HolonType}
    {stage: Max, type: Person.HolonType}
    {stage: Notes, type: Book.HolonType, with: {Title: Notes}, relate: {AuthoredBy: Ada}}
    commit
    begin";

/// After the shelf, the right steps are clean. The wrong ones pass with one warning, at this one
/// of their lines, and are clean again once the case allows that kind of slip.
#[track_caller]
fn warns(kind: &str, line: u32, saying: &str, steps: &str) {
    let [right, wrong] = versions(&format!("{SHELF}\n{steps}"));
    assert_clean(&play(&right));
    let report = play(&wrong);
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
    let [warning] = report.warnings() else {
        panic!("{wrong}\n{:#?}", report.warnings());
    };
    assert!(words(warning).contains(saying), "{}", words(warning));
    let line = FIRST_LINE + SHELF.lines().count() as u32 + line - 1;
    assert_eq!(warning.origin.as_ref().unwrap().line, line, "{wrong}");
    assert_eq!(report.steps()[warning.step.unwrap() - 1].origin.line, line);
    assert_clean(&play(&format!("{wrong}\n+allow: {kind}")));
}

#[test]
#[rustfmt::skip]
fn work_that_no_commit_sees() {
    let warns = |line, saying, steps| warns("uncommitted", line, saying, steps);
    warns(1, "never committed", "{stage: Tern, type: Ship.HolonType}\n<abandon: Tern|print_saved>");
    warns(1, "\"Ada\" and 1 more", "{update: Ada, with: {Name: A}}\n{update: Max, with: {Name: M}}\n<commit|print_saved>");
    warns(1, "left behind", "{update: Ada, with: {Name: A}}\n<commit|print_saved>\nbegin");
    warns(1, "never staged", "{transient: Bo, with: {Name: Bo}}\n<{stage_from: Bo, type: Person.HolonType}|print_saved>\n<commit|print_saved>");
    warns(3, "never committed", "{stage: Tern, type: Ship.HolonType}
        {commit: Rejected, rejects: {Tern: RequiredPropertyPresence}}
        <print_saved|{edit: Tern, with: {CallSign: TRN}}>");
    warns(3, "was abandoned", "{stage: Tern, type: Ship.HolonType}\nabandon: Tern\n<commit|{expect: Tern, has: {Seaworthy: true}}>");
    warns(4, "was left behind", "{stage: Tern, type: Ship.HolonType}
        {commit: Rejected, rejects: {Tern: RequiredPropertyPresence}}
        <print_saved|begin>
        {expect: Tern, has: {Seaworthy: true}}");
}

#[test]
#[rustfmt::skip]
fn a_holon_of_no_type() {
    warns("untyped", 1, "has no type", "{stage: Bo<, type: Person.HolonType|>}\ncommit");
    warns("untyped", 1, "has no type", "{stage: Bo<, type: Person.HolonType|>}
        load: {file: a.json, json: '{\"holons\": [{\"key\": \"Cy\", \"type\": \"Person.HolonType\"}]}'}");
}

#[test]
#[rustfmt::skip]
fn a_step_that_changes_nothing() {
    let warns = |line, saying, steps| warns("no_effect", line, saying, steps);
    warns(1, "did you mean \"Title\"", "{update: Notes, without: <Title|Titel>}\ncommit");
    warns(1, "no Name to remove", "{update: <Notes, without: Title|Ada, without: Name>}\ncommit");
    warns(1, "no Title to remove", "{stage: Bo, type: Person.HolonType, with: {<Name|Title>: null}}\ncommit");
    warns(1, "no \"Max\" in AuthoredBy", "{update: Notes, with: {Title: B}, unrelate: {AuthoredBy: <Ada|Max>}}\ncommit");
    warns(1, "twice", "{update: Notes, relate: {AuthoredBy: [Max<|, Ada>]}}\ncommit");
    warns(1, "lists no holon", "{update: Notes, with: {Title: B}, relate: {AuthoredBy: <Max|[]>}}\ncommit");
    warns(1, "lists no holon", "{update: Notes, with: {Title: B}, unrelate: {AuthoredBy: <Ada|null>}}\ncommit");
    warns(1, "already has this Title", "{update: Notes, with: {Title: <More|Notes>}}\ncommit");
    warns(1, "replaces this Name", "{update: Ada, with: {Name: A}}
        <{expect: Ada, has: {Name: A}}|print_saved>\n{edit: Ada, with: {Name: B}}\ncommit");
    warns(1, "replaces this DescribedBy", "{stage: Bo<|, type: Book.HolonType>}\n{edit: Bo, type: Person.HolonType}\ncommit");
    warns(1, "with no change", "update: Ada\n{commit: Complete<, saves: {Ada: NoAction}|>}");
    warns(2, "nothing is staged", "<delete: Max|print_saved>\ncommit");
    warns(1, "the same step adds", "{update: Ada, with: {Name: A}<|, without: name>}\ncommit");
    warns(1, "the same step adds", "{update: Notes, relate: {AuthoredBy: Max}, unrelate: {AuthoredBy: <Ada|Max>}}\ncommit");
    warns(1, "not the row's `n`", "{stage: $n, type: Person.HolonType, with: {Name: <$n|'$n'>}}\ncommit\n+rows: {a: {n: Bo}}");
    warns(1, "no holons", "<print_saved|{load: {file: a.json, json: '{\"holons\": []}'}, status: Skipped}>");
}

#[test]
#[rustfmt::skip]
fn a_claim_that_could_never_be_false() {
    let warns = |line, saying, steps| warns("cannot_fail", line, saying, steps);
    warns(1, "cannot have the property Title", "{expect: Ada, lacks: <Name|Title>}");
    warns(1, "cannot have the property Title", "{expect: Ada, has: {<Name|Title>: null}}");
    warns(1, "cannot have the relationship AuthorOf", "{expect: <Max|Notes>, related: {AuthorOf: []}}");
    warns(1, "cannot have the relationship AuthoredBy", "{expect: Max, does_not_link_to: {<AuthorOf|AuthoredBy>: Notes}}");
    warns(1, "cannot have the relationship Cites", "{query: <Notes|Ada>, follow: Cites, returns: []}");
    warns(1, "a type that AuthoredBy cannot hold", "{expect: Notes, does_not_link_to: {AuthoredBy: <Max|Notes>}}");
    warns(1, "a type that AuthorOf cannot hold", "{expect: Max, does_not_link_to: {AuthorOf: <Notes|Ada>}}");
    warns(3, "only a commit writes", "{stage: Bo, type: Person.HolonType}\n<commit|print_saved>
        {expect: Bo, related: {AuthorOf: []}}\n<print_saved|commit>");
    warns(3, "is not saved", "{stage: Bo, type: Person.HolonType}\n<commit|print_saved>
        {expect: Notes, does_not_link_to: {AuthoredBy: Bo}}\n<print_saved|commit>");
    warns(3, "another version", "{update: <Max|Ada>, as: Later, with: {Name: A}}\ncommit\n{expect: Notes, does_not_link_to: {AuthoredBy: Later}}");
    warns(1, "with itself", "{expect: Ada, is: <{key: Ada}|Ada>}");
    warns(3, "never one holon", "{update: Ada, as: Later, with: {Name: A}}\ncommit\n{expect: Later, is_not: <Ada|Max>}");
    warns(1, "no holon type", "{expect_type: <Person.HolonType|Name.PropertyType>, allows_additional: {properties: false, relationships: false}}");
    warns(2, "did you mean \"Notes\"", "delete: Notes\n{lookup: <Notes|Ntoes>, fails_with: HolonNotFound}");
}

#[test]
#[rustfmt::skip]
fn a_field_that_turns_its_check_off() {
    let off = |line, steps: &str| warns("cannot_fail", line, "states nothing here", steps);
    for field in ["has: {}", "lacks: []", "related: null", "links_to: {}", "is: []", "is_not: ~", "gone: null"] {
        off(1, &format!("{{expect: Ada, listed: true<|, {field}>}}"));
    }
    for field in ["properties: null", "variants: {}", "range: null", "default: {}"] {
        off(1, &format!("{{expect_type: Book.HolonType, abstract: false<|, {field}>}}"));
    }
    for field in ["rejects: {}", "saves: {Ada: null}", "cannot_save: {Ada: []}", "cannot_link: null", "fails_with: null"] {
        off(2, &format!("{{update: Ada, with: {{Name: A}}}}\n{{commit: null<|, {field}>}}"));
    }
    for field in ["at: null", "holon: false"] {
        off(2, &format!("{{stage: Tern, type: Ship.HolonType}}
            {{commit: Rejected, rejects: {{Tern: {{rule: RequiredPropertyPresence<|, {field}>}}}}}}"));
    }
    let load = |field| format!("{{load: {{file: a.json, json: '{{\"holons\": [{{\"key\": \"Cy\"}}]}}'}}, errors: {{kind: MissingDescribedBy<|, {field}>}}}}");
    off(1, &load("key: null"));
    off(1, &load("mentions: []"));
    warns("cannot_fail", 1, "nearly any error", &load("mentions: ' '"));
    warns("cannot_fail", 1, "nearly any error", &load("file: ''"));
    warns("cannot_fail", 1, "nearly any error", "{dance: get_holon_by_key, body: {Key: Bo}, fails_saying: <Bo|''>}");
    warns("cannot_fail", 1, "what it returns", "{query: Notes, follow: AuthoredBy, returns: <Ada|null>}");
    warns("cannot_fail", 1, "what it returns", "{query: Notes, follow: AuthoredBy<, returns: Ada|>}");
}

#[test]
#[rustfmt::skip]
fn an_error_that_comes_for_another_reason() {
    let warns = |line, saying, steps: &str| warns("other_cause", line, saying, steps);
    warns(1, "did you mean \"AuthoredBy\"", "{update: Notes, relate: {<Likes|AutoredBy>: Max}, fails_with: DescriptorDeclarationNotFound}");
    warns(1, "no dance", "{dance: <get_holon_by_key|get_holon_by_kye>, body: {Key: Bo}, fails_saying: not}");
    let load = |record, error| format!("{{load: {{file: a.json, json: '{{\"holons\": [{{\"key\": \"Cy\", {record}}}]}}'}}, errors: {{{error}}}}}");
    warns(1, "did you mean \"Person.HolonType\"", &load(r#""type": "Persn.HolonType""#, "kind: HolonNotFound<, mentions: Persn|>"));
    warns(1, "does not declare", &load(r#""type": "Person.HolonType", "properties": {"Nmae": 1}"#, "kind: ValidationError<, mentions: Nmae|>"));
}

#[test]
fn a_case_that_checks_nothing() {
    for (steps, saying) in [
        ("begin\nprint_saved\nload_core", "no step of this case"),
        ("{stage: A, type: Book.HolonType}\nabandon: A", "no step"),
        ("expect_saved", "nothing has been written"),
    ] {
        let report = play(steps);
        let told = Vec::from_iter(report.warnings().iter().map(words));
        assert!(matches!(&told[..], [it] if it.contains(saying)), "{told:?}");
    }
    assert_clean(&play("lookup: Book.HolonType"));
}

#[test]
fn a_row_may_leave_out_what_another_row_states() {
    let steps = "{stage: Ada, type: Person.HolonType, with: {Name: $name}}
        {stage: Notes, type: Book.HolonType, relate: {AuthoredBy: $by}}
        {commit: null, rejects: {Ada: $rule}}
        {expect: Notes, lacks: Title, does_not_link_to: {Cites: $cited}}
        +rows:
        +  right: {name: null, by: [], rule: null, cited: null}
        +  wrong: {name: 1, by: Ada, rule: BaseValueKindMatchesString, cited: Notes}";
    let cases = read(steps).unwrap();
    assert_eq!(cases.len(), 2);
    for case in cases {
        assert_clean(&play_dance_test_case(case, &honest()));
    }
}

#[test]
fn shared_set_up_may_do_more_than_a_case_needs_but_checks_nothing_for_it() {
    let warnings = |setup: &str, steps: &str| {
        let stage = "{stage: Ada, type: Person.HolonType, with: {Name: A}}";
        let text =
            format!("version: 1\nsetup: [{stage}, {setup}]\ncases: {{name: a, steps: [{steps}]}}");
        let report = play_dance_test_case(read_file(&text).unwrap().remove(0), &honest());
        assert_eq!(report.verdict(), Verdict::Passed, "{report}");
        String::from_iter(report.warnings().iter().map(words))
    };
    assert_eq!(warnings("", "{edit: Ada, with: {Name: B}}, commit"), "");
    assert_eq!(warnings("", "{lookup: Book.HolonType}"), "");
    assert!(warnings("", "{expect: Ada, has: {Name: A}}").contains("never committed"));
    assert!(warnings("commit", "print_saved").contains("no step of this case"));
}

#[test]
fn an_open_type_can_have_any_name() {
    assert_clean(&play(
        "{stage: Log, type: Logbook.HolonType}\ncommit\n{expect: Log, lacks: Title, related: {Cites: []}}",
    ));
}

#[test]
fn a_type_is_not_open_because_its_parent_is() {
    let brief = serde_json::json!({"holons": [{
        "key": "Brief.HolonType",
        "type": "MetaHolonType.MetaTypeDescriptor",
        "properties": {"TypeName": "Brief"},
        "relationships": [
            {"name": "Extends", "target": "Logbook.HolonType"},
            {"name": "ComponentOf", "target": "RulesSchema"},
        ],
    }]});
    let load = format!("load: {{file: a.json, json: '{brief}'}}\nbegin");
    let saved = format!("{load}\n{{stage: Log, type: Brief.HolonType}}\ncommit");
    for claim in [
        "lacks: <Remark|Title>",
        "<lacks: Remark|related: {Cites: []}>",
    ] {
        let steps = format!("{saved}\n{{expect: Log, {claim}}}");
        warns("cannot_fail", 5, "cannot have", &steps);
    }
}

#[test]
#[rustfmt::skip]
fn an_open_type_validates_no_misspelt_name() {
    let warns = |steps| warns("cannot_fail", 1, "did you mean \"Remark\"", steps);
    warns("{stage: Log, type: Logbook.HolonType, with: {<Remark|Remrak>: calm}}\ncommit");
    warns("{stage: Log, type: Logbook.HolonType, with: {Remarks: two<, Remark: calm|>}}\ncommit");
}

#[test]
#[rustfmt::skip]
fn a_load_that_drops_a_field() {
    warns("no_effect", 1, "a.json:1", r#"load: {file: a.json, json: '{"holons": [{"key": "Cy", "type": "Person.HolonType", "<properties|with>": {"Name": "Cy"}}]}'}"#);
}

#[test]
fn a_row_or_a_case_that_was_copied_and_not_changed() {
    let [right, wrong] = versions(
        "version: 1
cases:
  - {name: a, rows: {x: {n: A}, y: {n: <B|A>}}, steps: [{stage: $n, type: Person.HolonType}, commit]}
  - {name: b, steps: [{stage: A, type: Person.HolonType}, commit]}
  - {name: c, description: again, steps: [{stage: <B|A>, type: Person.HolonType}, commit]}",
    );
    let warnings = |text: &str| {
        let cases = read_file(text).unwrap().into_iter();
        let reports = cases.map(|it| play_dance_test_case(it, &honest()));
        let warnings = reports.flat_map(|it| it.warnings().to_vec());
        Vec::from_iter(warnings.map(|it| (it.origin.unwrap().line, it.message.unwrap())))
    };
    assert_eq!(warnings(&right), []);
    let told = [
        (3, "`a [y]` plays just what `a [x]` does".to_owned()),
        (5, "`c` plays just what `b` does".to_owned()),
    ];
    assert_eq!(warnings(&wrong), told);
}

#[test]
fn a_column_that_is_null_in_every_row() {
    let rows = "+rows: {a: {name: <Name|null>, key: A}, b: {name: null, key: B}}";
    let steps =
        "{stage: $key, type: Person.HolonType}\ncommit\n{expect: $key, listed: true, lacks: $name}";
    let [right, wrong] = versions(&format!("{steps}\n{rows}")).map(|it| play(&it));
    assert_clean(&right);
    assert!(words(&wrong.warnings()[0]).contains("`name` is null in every row"));
}

#[test]
fn a_failure_names_the_earlier_step_that_changed_nothing() {
    let steps = "{update: Notes, without: Titel}\ncommit\n{expect: Notes, lacks: Title}";
    let report = play(&format!("{SHELF}\n{steps}"));
    let told = words(report.failure().unwrap());
    assert!(
        told.contains("a.yaml:9:") && told.contains("no Titel to remove"),
        "{told}"
    );
}
