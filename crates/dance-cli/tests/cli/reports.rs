use std::collections::HashSet;

use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::support::{AWKWARD, CASES, Desk, SCHEMA, failing, passing, skipped};

/// Each element's name and attributes, in order. It panics on XML that is not well formed.
fn elements(xml: &str) -> Vec<(String, Value)> {
    assert!(!xml.contains(|it: char| it.is_control() && it != '\n'));
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let (mut reader, mut found) = (Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return found,
            Event::Start(tag) | Event::Empty(tag) => {
                let attributes = tag.attributes().map(Result::unwrap).map(|it| {
                    let value = quick_xml::escape::unescape(&text(&it.value))
                        .unwrap()
                        .into_owned();
                    (text(it.key.as_ref()), Value::from(value))
                });
                found.push((text(tag.name().as_ref()), attributes.collect()));
            }
            _ => {}
        }
    }
}

fn mixed_run() -> Desk {
    let cases = [passing("one"), failing(AWKWARD, AWKWARD), skipped("three")];
    let desk = Desk::with_cases(json!(cases));
    desk.write("broken.json", "{");
    let reports = [
        "--junit",
        "out/r.xml",
        "--json",
        "out/r.json",
        "--html",
        "out/r.html",
    ];
    desk.dance(&[&["check", "x", "broken.json"], &reports[..]].concat())
        .exits(1);
    desk
}

#[test]
fn junit_counts_cases_and_loads() {
    let found = elements(&mixed_run().read("out/r.xml"));
    let named = |name: &'static str| found.iter().filter(move |it| it.0 == name).map(|it| &it.1);
    let totals = named("testsuites").next().unwrap();
    assert_eq!(
        [&totals["tests"], &totals["failures"], &totals["skipped"]],
        ["5", "2", "1"]
    );
    let counts = ["testsuite", "testcase", "failure", "skipped", "script"];
    assert_eq!(counts.map(|it| named(it).count()), [2, 5, 2, 1, 0]);
    let awkward = named("testcase").nth(2).unwrap();
    let name = r#"books: <script>alert("1")</script> ]]> & ' \u{1b}[31m\u{1}\u{202e}"#;
    assert_eq!([&awkward["name"], &awkward["file"]], [name, CASES]);
}

#[test]
fn junit_gives_no_two_tests_one_class_and_name() {
    let desk = Desk::with_cases(json!([passing("one")]));
    desk.write("x/tests/books.yml", desk.read(CASES));
    desk.dance(&["new", "other/x"]).exits(0);
    desk.dance(&["check", "x", "other/x", "--junit", "r.xml"]);
    let tests = elements(&desk.read("r.xml"));
    let tests = tests.iter().filter(|it| it.0 == "testcase");
    let names: Vec<_> = tests
        .map(|it| format!("{} {}", it.1["classname"], it.1["name"]))
        .collect();
    assert_eq!(
        HashSet::<_>::from_iter(&names).len(),
        names.len(),
        "{names:#?}"
    );
    assert!(
        names.contains(&r#""x (2)" "the package loads""#.to_owned()),
        "{names:#?}"
    );
}

#[test]
fn junit_fails_when_the_run_does_for_want_of_a_pass() {
    let desk = Desk::with_cases(json!([skipped("one")]));
    desk.dance(&["check", "x", "--junit", "r.xml"]).exits(1);
    assert_eq!(elements(&desk.read("r.xml"))[0].1["failures"], "1");
}

#[test]
fn json_holds_the_run_and_users_text_as_it_is() {
    let run: Value = serde_json::from_str(&mixed_run().read("out/r.json")).unwrap();
    assert_eq!([&run["format"], &run["passed"]], [&json!(1), &json!(false)]);
    let totals = ["passed", "failed", "skipped", "errors"].map(|it| &run["totals"][it]);
    assert_eq!(totals, [1, 1, 1, 1]);
    let case = &run["packages"][0]["cases"][1];
    assert_eq!(case["failure"]["differences"][0]["holon"], AWKWARD);
    assert_eq!(case["graph"][0]["name"], AWKWARD);
    assert_eq!(run["packages"][1]["loaded"], Value::Null);
    assert_eq!(run["packages"][1]["diagnostics"][0]["line"], 1);
}

#[test]
fn json_on_stdout_is_all_that_is_there() {
    let stdout = Desk::with_package()
        .dance(&["check", "x", "--json", "-"])
        .exits(0)
        .stdout;
    assert_eq!(
        serde_json::from_str::<Value>(&stdout).unwrap()["passed"],
        true
    );
}

#[test]
fn the_page_keeps_users_text_as_text() {
    let page = mixed_run().read("out/r.html");
    assert!(page.contains("&lt;script&gt;alert(&quot;1&quot;)"));
    assert!(!page.contains("<script") && !page.contains(['\u{1b}', '\u{1}', '\u{202e}']));
    assert!(!page.contains("http:") && !page.contains("https:"));
}

#[test]
fn the_drawing_marks_the_links_that_differ() {
    let desk = Desk::with_package();
    desk.dance(&["test", "x", "--html", "r.html"]).exits(0);
    assert!(desk.read("r.html").contains(">AuthoredBy</text>"));
    assert!(!desk.read("r.html").contains("node saved differs"));

    desk.edit(CASES, "AuthorOf: [Notes]", "AuthorOf: []");
    desk.dance(&["test", "x", "--html", "r.html"]).exits(1);
    let page = desk.read("r.html");
    assert!(page.contains(">+ AuthorOf</text>"));
    assert_eq!(page.matches("node saved differs").count(), 1);
}

#[test]
fn each_report_replaces_an_earlier_one() {
    let desk = Desk::with_package();
    for flag in ["--junit", "--json", "--html"] {
        let file = format!("x/.report{flag}.json");
        for _ in 0..2 {
            desk.dance(&["check", "x", flag, &file]).exits(0);
        }
    }
}

#[test]
fn a_report_that_would_do_harm_is_refused_before_the_run() {
    let desk = Desk::with_package();
    let schema = desk.read(SCHEMA);
    let harmful: [(&[&str], &str); 4] = [
        (&["--html", SCHEMA], "would be lost"),
        (&["--json", "x/out/report.json"], "as an import file"),
        (&["--junit", "x"], "a folder"),
        (&["--junit", "r", "--html", "./r"], "another report"),
    ];
    for (flags, cause) in harmful {
        let outcome = desk.dance(&[&["check", "x"], flags].concat());
        assert_eq!(outcome.exits(2).complains(cause).stdout, "");
    }
    assert_eq!(desk.read(SCHEMA), schema);
}

#[test]
fn a_report_that_cannot_be_written_is_named_and_leaves_no_other() {
    let desk = Desk::with_package();
    let args = [
        "check",
        "x",
        "--junit",
        "x/schema.json/r.xml",
        "--html",
        "r.html",
    ];
    desk.dance(&args)
        .exits(2)
        .complains("cannot write x/schema.json/r.xml");
    assert!(!desk.path("r.html").exists());
}
