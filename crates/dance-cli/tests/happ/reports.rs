//! A zome's log, and its text in each report.

use serde_json::{Value, json};

use crate::support::{AWKWARD, Desk};

#[test]
fn a_failure_has_the_log_of_its_own_step_and_of_no_other_case() {
    let case = |word: &str| json!({"name": word, "steps": [{"call": "say", "input": "early"}, {"call": "refuse", "input": word}]});
    let chatter = json!({"name": "chatter", "agents": ["bob"], "steps": vec![json!({"call": "say", "input": "noise"}); 50]});
    let desk = Desk::with_sampler(json!([case("first"), chatter, case("second")]));
    for filter in ["", "first"] {
        let outcome = desk
            .dance(&["test", "--happ", "sampler", "-k", filter, "--json", "-"])
            .exits(1);
        let run: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let log = Vec::from_iter(
            run["packages"][0]["cases"][0]["log"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it.as_str().unwrap()),
        );
        let file = "tests/happs/sampler/src/endings.rs";
        let (early, last) = (
            format!("step 1, alice: DEBUG {file}:7 early"),
            format!("step 2, alice: WARN {file}:13 about to refuse first"),
        );
        assert_eq!(log, [&early, &last]);
    }
}

#[test]
fn a_zomes_text_stays_text() {
    let desk =
        Desk::with_sampler(json!([{"name": "a", "steps": [{"call": "refuse", "input": AWKWARD}]}]));
    let reports = ["--junit", "r.xml", "--json", "r.json", "--html", "r.html"];
    let outcome = desk
        .dance(&[&["test", "--happ", "sampler"][..], &reports].concat())
        .exits(1);
    for text in [outcome.stdout, desk.read("r.xml"), desk.read("r.html")] {
        assert!(
            text.contains("alert(") && !text.contains(['\u{1b}', '\u{1}', '\u{202e}']),
            "{text}"
        );
    }
    assert!(!desk.read("r.html").contains("<script>") && !desk.read("r.xml").contains("<script>"));

    let run: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    let (package, case) = (&run["packages"][0], &run["packages"][0]["cases"][0]);
    assert!(
        case["failure"]["message"]
            .as_str()
            .unwrap()
            .contains(AWKWARD)
    );
    assert_eq!(
        package["happ"],
        json!({"roles": 1, "zomes": 2, "functions": 70})
    );
    let kinds = case["timeline"]["moments"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["kind"]);
    assert_eq!(Vec::from_iter(kinds), ["call", "refusal"]);
}
