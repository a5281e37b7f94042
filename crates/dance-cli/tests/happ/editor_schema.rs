//! The JSON Schema of a hApp's case files, in the hands of a validator that is not ours.

use serde_json::{Value, json};

use crate::support::Desk;

/// Gives back a case file that does not fit the schema in this file.
fn validator(desk: &Desk, file: &str) -> impl Fn(&str) -> Result<(), String> + use<> {
    let mut scope = valico::json_schema::Scope::new();
    let id = scope
        .compile(serde_json::from_str(&desk.read(file)).unwrap(), false)
        .unwrap();
    move |text| {
        let value: Value = yaml_serde::from_str(text).unwrap();
        let state = scope.resolve(&id).unwrap().validate(&value);
        state
            .is_strictly_valid()
            .then_some(())
            .ok_or_else(|| text.to_owned())
    }
}

fn file_with(step: &str) -> String {
    format!("version: 1\ncases: [{{name: a, agents: [alice, bob], steps: [{step}]}}]")
}

#[test]
fn the_forums_cases_and_its_first_cases_fit_and_their_mistakes_do_not() {
    let desk = Desk::with_forum();
    desk.dance(&["new", "--happ", "forum", "mine"]).exits(0);
    let first = desk.read("mine/tests/first.yaml");
    let named = first
        .lines()
        .next()
        .unwrap()
        .strip_prefix("# yaml-language-server: $schema=");
    let fits = validator(&desk, &format!("mine/tests/{}", named.unwrap()));

    fits(&first).unwrap();
    for name in ["messages", "posts", "profiles", "replies"] {
        fits(&desk.read(&format!("forum/tests/{name}.yaml"))).unwrap();
    }
    for wrong in [
        "{call: create_psot}",
        "{call: create_post, input: {titel: a, author: $alice}}",
        "{call: create_post, input: {title: 1, author: $alice}}",
        "{call: create_post, input: {title: a, author: alice}}",
        "{call: list_posts, input: 1}",
        "{call: list_posts, retruns: []}",
        "{call: list_posts, costs: {time: 1}}",
        "{repeat: 2, steps: [{at_once: [{call: lost}]}]}",
        "{forge: remove}",
        "await_agrement",
    ] {
        assert!(fits(&file_with(wrong)).is_err(), "{wrong}");
    }
    assert!(fits(&first.replace("version: 1", "version: 2")).is_err());
}

#[test]
fn a_schema_is_written_again_over_itself_and_over_nothing_else() {
    let desk = Desk::with_forum();
    let write = |happ, file| desk.dance(&["describe", happ, "--schema", file]);
    test_happs::lay_out_sampler(&desk.path("sampler")).unwrap();
    write("forum", "schema.json").exits(0);
    write("sampler", "schema.json").exits(0);
    assert!(desk.read("schema.json").contains("echo_text"));
    for taken in ["forum/dance.yaml", "forum", "-"] {
        write("forum", taken).exits(2).complains("name a new file");
    }
}

#[test]
fn every_step_of_the_manual_fits() {
    let desk = Desk::with_forum();
    desk.dance(&["describe", "forum", "--schema", "schema.json"])
        .exits(0);
    let (fits, mut checked) = (validator(&desk, "schema.json"), 0);
    let blocks = include_str!("../../../../docs/happ-cases.md")
        .split("```yaml\n")
        .skip(1);
    let blocks = blocks.map(|it| it.split("```").next().unwrap());
    // The offers are of another hApp.
    for block in blocks.filter(|it| it.contains("call:") && !it.contains("_offer")) {
        let file = match yaml_serde::from_str(block).unwrap() {
            steps @ Value::Array(_) => json!({"version": 1, "setup": steps}),
            file if file.get("cases").is_some() => file,
            mut case => {
                case["name"] = json!("a");
                json!({"version": 1, "cases": [case]})
            }
        };
        fits(&file.to_string()).unwrap();
        checked += 1;
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn the_schema_and_the_reader_judge_an_input_of_each_type_alike() {
    let desk = Desk::with_sampler(json!([]));
    desk.dance(&["describe", "sampler", "--schema", "schema.json"])
        .exits(0);
    let fits = validator(&desk, "schema.json");
    #[rustfmt::skip]
    let inputs = [
        ("echo_byte", "255", true), ("echo_byte", "256", false),
        ("echo_offset", "-1", true), ("echo_count", "-1", false),
        ("echo_ratio", "1", true), ("echo_flag", "1", false),
        ("echo_text", "{$repeat: [x, 3]}", true), ("echo_maybe_text", "null", true), ("echo_text", "null", false),
        ("echo_numbers", "abc", true), ("echo_texts", "abc", false), ("echo_key_bytes", "[1]", false),
        ("echo_pair", "[a, 1]", true), ("echo_pair", "[1, a]", false), ("echo_pair", "[a]", false),
        ("echo_scores", "{$alice: 1}", true), ("echo_labels", "{a: 1}", false),
        ("echo_mood", "Glad", true), ("echo_mood", "Mad", false),
        ("echo_shape", "{Line: [[0, 0], [1, 1]]}", true), ("echo_shape", "Circle", false),
        ("echo_event", "Opened", true), ("echo_event", "{type: Opened}", true), ("echo_event", "{type: Moved}", false),
        ("echo_command", "{kind: invite, value: $alice}", true), ("echo_command", "{kind: invite}", false),
        ("echo_either", "a", true), ("echo_tree", "{name: a, children: [{name: b, children: []}]}", true),
        ("echo_flat", "{id: 1, title: a, mood: Sad, tags: []}", true),
        ("echo_article", "{title: a, mood: Sad}", true), ("echo_article", "{title: a, mood: Sad, more: 1}", false),
    ];
    let cases = inputs
        .iter()
        .enumerate()
        .map(|(number, (function, input, _))| {
            format!("  - {{name: n{number}., steps: [{{call: {function}, input: {input}}}]}}\n")
        });
    desk.write(
        "tests/a.yaml",
        format!("version: 1\ncases:\n{}", String::from_iter(cases)),
    );
    let report = desk
        .dance(&["test", "--happ", "sampler", "--json", "-"])
        .exits(1);
    let report: Value = serde_json::from_str(&report.stdout).unwrap();
    for (number, (function, input, is_right)) in inputs.iter().enumerate() {
        let step = format!("{{call: {function}, input: {input}}}");
        let has_passed = report["packages"][0]["cases"][number]["verdict"] == "passed";
        assert_eq!(
            (fits(&file_with(&step)).is_ok(), has_passed),
            (*is_right, *is_right),
            "{step}"
        );
    }
}
