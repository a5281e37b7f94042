use serde_json::{Value, json};

use crate::support::{Desk, Running};

fn happ_in(text: &str) -> Value {
    serde_json::from_str::<Value>(text).unwrap()["packages"][0]["happ"].take()
}

#[test]
fn a_finding_is_in_every_report_and_its_saved_case_fails() {
    let desk = Desk::with_sampler(json!([{"name": "a", "steps": [{"call": "whoami"}]}]));
    let args = "explore --happ sampler --only trap,say,refuse --cases 2 --json r.json --junit r.xml --html r.html";
    let rerun = "dance test --happ sampler dance-failures/sampler";
    desk.dance(&Vec::from_iter(args.split(' ')))
        .exits(1)
        .prints("finding: trap in trap\n  --> ")
        .prints("called, but never succeeded: refuse, trap")
        .prints(rerun)
        .prints("FAILED: 1 finding; 69 of 70 functions never succeeded");

    let findings = happ_in(&desk.read("r.json"))["exploration"]["findings"].take();
    assert_eq!(
        findings[0]["case"],
        desk.read(findings[0]["file"].as_str().unwrap())
    );
    assert!(
        desk.read("r.xml")
            .contains(r#"tests="1" skipped="0" failures="1""#)
    );
    assert!(
        desk.read("r.html")
            .contains("69 of 70 functions never succeeded")
    );
    let outcome = desk.dance(&Vec::from_iter(rerun.split(' ').skip(1)));
    outcome.exits(1).prints("trap: trap panics");

    let skipping = "explore --happ sampler --only say --skip trap --cases 1";
    let outcome = desk.dance(&Vec::from_iter(skipping.split(' ')));
    outcome
        .exits(0)
        .prints("it calls a function that is skipped");

    desk.write("dance-failures/sampler/b.yaml", "version: 1\ncases: [");
    let outcome = desk.dance(&["explore", "--happ", "sampler", "--cases", "1"]);
    outcome.exits(2).complains("b.yaml:");
}

#[test]
fn a_folder_with_settings_is_explored_with_the_inputs_of_its_cases() {
    let desk = Desk::with_forum();
    let steps =
        "[{call: send_message, input: {to: $bob, text: ' '}}, {call: get_post, input: $alice.x}]";
    desk.write(
        "forum/tests/odd.yaml",
        format!("version: 1\ncases: [{{name: a, agents: [alice, bob], steps: {steps}}}]"),
    );
    desk.write("forum/tests/broken.yaml", "version: 1\ncases: []");
    let outcome = desk.dance(&[
        "explore", "forum", "--time", "2s", "--agents", "3", "--skip", "*like*",
    ]);
    outcome
        .exits(0)
        .prints("forum, with alice, bob, carol")
        .prints("nothing was learnt from the case file `broken`")
        .prints("ok: no findings");
}

#[test]
fn a_call_that_never_returns_is_given_up_and_named() {
    let desk = Desk::with_sampler(json!([{"name": "a", "steps": [{"call": "whoami"}]}]));
    let args = "explore --happ sampler --only spin --agents 1 --cases 1";
    desk.dance(&Vec::from_iter(args.split(' ')))
        .exits(1)
        .prints("a call of spin could not be played: it did not return within 20s, given null")
        .prints("error: a call did not return: spin");
}

#[test]
fn flags_for_a_happ_are_refused_on_holons() {
    let desk = Desk::with_package();
    for flags in [["--time", "5m"], ["--only", "a"], ["--json", "-"]] {
        desk.dance(&[&["explore", "x"], &flags[..]].concat())
            .exits(2)
            .complains("are for a hApp");
    }
    desk.dance(&["explore", "--time", "5"])
        .exits(2)
        .complains("with its unit");
}

#[test]
fn coverage_counts_what_the_cases_reach_and_names_the_rest() {
    let desk = Desk::with_forum();
    let post =
        json!({"call": "create_post", "input": {"title": "Hi", "author": "ALICE"}, "as": "post"});
    let case = |name, step| json!({"name": name, "agents": ["alice", "bob"], "steps": [step]});
    let file = json!({"version": 1, "setup": [post, "await_agreement"], "cases": [
        case("own", json!({"call": "delete_post", "input": "POST"})),
        case("foreign", json!({"call": "update_post", "by": "bob", "input": {"original": "POST", "title": "x"}, "rejected": true})),
    ]});
    let text = format!("{file:#}")
        .replace("\"ALICE\"", "$alice")
        .replace("\"POST\"", "$post.hash");
    desk.write("forum/tests/a.yaml", text);
    let args = [
        "test",
        "forum/tests/a.yaml",
        "--json",
        "r.json",
        "--html",
        "r.html",
        "--coverage",
    ];
    desk.dance(&args)
        .exits(0)
        .prints("called, but never succeeded: update_post")
        .prints("update_post never got past validation, which mostly says: ")
        .prints("never created: entry profile, entry comment")
        .prints("16 of 18 functions never succeeded");

    let coverage = happ_in(&desk.read("r.json"))["coverage"].take();
    let counts = ["name", "created", "updated_by_another", "deleted_by_author"]
        .map(|it| &coverage["types"][1][it]);
    assert_eq!(json!(counts), json!(["post", 2, 0, 1]));
    let refusal = json!({"function": "update_post", "by": "validation", "reason": "only its author edits a post", "count": 1});
    assert_eq!(coverage["refusals"], json!([refusal]));
    assert!(desk.read("r.html").contains("never called: create_comment"));

    desk.dance(&args[..4]).exits(0);
    assert!(happ_in(&desk.read("r.json"))["coverage"].is_null());
}

#[test]
fn settings_that_appear_during_a_watch_keep_their_cases() {
    let desk = Desk::with_sampler(json!([{"name": "a", "steps": [{"call": "whoami"}]}]));
    desk.write("tests/inner/b.yaml", desk.read("tests/a.yaml"));
    let watch = Running::start(&mut desk.command(&["test", "--happ", "sampler", "--watch"]));
    let next_end = || {
        std::iter::from_fn(|| watch.line())
            .find(|it| it.starts_with("ok: "))
            .unwrap()
    };
    assert!(next_end().contains("2 cases"));
    desk.write("tests/inner/dance.yaml", "version: 1");
    assert!(next_end().contains("2 cases"));
}
