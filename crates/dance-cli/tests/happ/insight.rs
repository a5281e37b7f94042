//! `--trace` and `--costs`.

use serde_json::Value;

use crate::support::Desk;

const CASE: &str =
    "{name: a, steps: [{call: add, input: '<b>'}, {call: relay, input: [texts, null]}]}";

#[test]
fn a_pass_has_a_trace_only_if_that_is_asked_for() {
    let desk = Desk::with_workshop("", CASE);
    assert!(!desk.dance(&["test"]).exits(0).stdout.contains("create("));
    let outcome = desk
        .dance(&["test", "--trace", "--html", "r.html"])
        .exits(0);
    let texts = [
        "step 1: alice calls add",
        "alice: init()",
        "create(note, {text: \"<b>\"",
        "alice: validate(CreateEntry of $alice's create note",
        "\n         alice: texts() -> [\"<b>\"]\n",
    ];
    texts
        .iter()
        .fold(outcome, |outcome, text| outcome.prints(text.trim_end()));
    let page = desk.read("r.html");
    assert!(
        page.contains("<details><summary>alice: add(&quot;&lt;b&gt;&quot;)")
            && !page.contains("\"<b>"),
        "{page}"
    );
}

#[test]
fn the_table_of_costs_is_the_same_in_every_run() {
    let desk = Desk::with_workshop("", CASE);
    let costs = || {
        desk.dance(&["test", "--costs", "--json", "r.json"])
            .exits(0)
            .prints("instructions  host_calls  reads  writes");
        let run: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
        run["packages"][0]["happ"]["costs"]["functions"].clone()
    };
    let first = costs();
    let rows = first.as_array().unwrap().iter();
    let rows = Vec::from_iter(
        rows.map(|it| (it["name"].as_str().unwrap(), it["writes"].as_u64().unwrap())),
    );
    assert_eq!(rows, [("add", 2), ("relay", 0)]);
    assert_eq!(costs(), first);
}
