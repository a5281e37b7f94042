use serde_json::{Value, json};

use crate::support::{CASES, Desk, SCHEMA};

fn coverage(desk: &Desk, code: i32) -> Value {
    let outcome = desk
        .dance(&["test", "x", "--coverage", "--json", "-"])
        .exits(code);
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["packages"][0]["coverage"].take()
}

fn book(with: Value) -> Value {
    json!({ "stage": "Notes", "type": "Book.HolonType", "with": with })
}

#[test]
fn what_no_case_exercised_is_named_in_each_report() {
    let steps = json!([book(json!({ "Title": "Notes" })), "commit"]);
    let desk = Desk::with_cases(json!([{ "name": "one", "steps": steps }]));
    let found = coverage(&desk, 0);
    assert_eq!(
        found["types"],
        json!({ "total": 2, "missed": ["Person.HolonType"] })
    );
    assert!(
        found["properties"]["missed"]
            .to_string()
            .contains("Rating of Book.HolonType")
    );
    assert!(!found["properties"]["missed"].to_string().contains("Title"));
    assert_eq!(
        found["relationships"]["missed"],
        json!(["(Book.HolonType)-[AuthoredBy]->(Person.HolonType)"])
    );
    assert_eq!(
        found["constraints"]["missed"],
        json!(["OneToFive.NumericRangeConstraint"])
    );
    assert_eq!(
        found["rules"]["total"],
        found["rules"]["missed"].as_array().unwrap().len()
    );

    desk.dance(&["test", "x", "--coverage", "--html", "r.html"])
        .exits(0)
        .prints("  types that no case exercised:\n    Person.HolonType\n")
        .prints("coverage: 1 of 2 types");
    assert!(
        desk.read("r.html")
            .contains("<li>(Book.HolonType)-[AuthoredBy]-&gt;(Person.HolonType)")
    );
    assert!(
        !desk
            .dance(&["test", "x", "--json", "-"])
            .stdout
            .contains("coverage")
    );
}

#[test]
fn each_end_of_a_range_is_a_rule_of_its_own() {
    let desk = Desk::with_package();
    let missed = || coverage(&desk, 0)["rules"]["missed"].to_string();
    for rule in ["at least 1", "at most 5", "is required", "its variants"] {
        assert!(!missed().contains(rule), "{rule}");
    }
    desk.edit(CASES, "Rating: 6", "Rating: -6");
    assert!(missed().contains("Stars.IntegerValueType is at most 5"));
    assert!(!missed().contains("at least 1"));
}

#[test]
fn a_case_that_fails_or_never_commits_counts_for_nothing() {
    let staged = book(json!({ "Title": "Notes" }));
    let wrong = json!({ "expect": "Notes", "has": { "Title": "other" } });
    let desk = Desk::with_cases(json!([
        { "name": "fails", "steps": [staged, "commit", wrong] },
        { "name": "gives up", "steps": [staged, { "abandon": "Notes" }] },
    ]));
    assert_eq!(
        coverage(&desk, 1)["types"]["missed"],
        json!(["Book.HolonType", "Person.HolonType"])
    );
}

#[test]
fn all_that_a_rejected_commit_validated_counts() {
    let rejected = json!({ "commit": "Rejected", "rejects": { "Notes": "IntegerRange" } });
    let ada = json!({ "stage": "Ada", "type": "Person.HolonType" });
    let steps = json!([ada, book(json!({ "Title": "A", "Rating": 9 })), rejected]);
    let desk = Desk::with_cases(json!([{ "name": "one", "steps": steps }]));
    let found = coverage(&desk, 0);
    assert_eq!(found["types"], json!({ "total": 2, "missed": [] }));
    assert_eq!(found["properties"], json!({ "total": 3, "missed": [] }));
}

#[test]
fn a_rejected_load_counts() {
    let rows = [
        ("Title.PropertyType is required", json!({}), json!([])),
        (
            "is at most 5",
            json!({ "Title": "A", "Rating": 9 }),
            json!([]),
        ),
        (
            "takes only Person",
            json!({ "Title": "A" }),
            json!(["Notes"]),
        ),
        (
            "has at most 1",
            json!({ "Title": "A" }),
            json!(["Ada", "Bo"]),
        ),
    ];
    for (rule, properties, authors) in &rows {
        let targets = authors.as_array().filter(|it| !it.is_empty());
        let links =
            Value::from_iter(targets.map(|it| json!({ "name": "AuthoredBy", "target": it })));
        let holons = json!([
            { "key": "Notes", "type": "Book.HolonType", "properties": properties, "relationships": links },
            { "key": "Ada", "type": "Person.HolonType" },
            { "key": "Bo", "type": "Person.HolonType" },
        ]);
        let load = json!({ "file": "a.json", "json": json!({ "holons": holons }).to_string() });
        let steps = json!([{ "load": load, "errors": ["ValidationError"] }]);
        let desk =
            Desk::with_cases(json!([{ "name": "one", "steps": steps }])).in_the_older_format();
        desk.edit(
            SCHEMA,
            r#""MinCardinality": 0"#,
            r#""MinCardinality": 0, "MaxCardinality": 1"#,
        );
        let missed = coverage(&desk, 0)["rules"]["missed"].to_string();
        let seen = rows.iter().map(|it| it.0).filter(|it| !missed.contains(it));
        assert_eq!(Vec::from_iter(seen), [*rule]);
    }
}

#[test]
fn each_rule_of_a_relationship_is_told_apart() {
    let desk = Desk::with_package().in_the_older_format();
    let bounds = r#""MinCardinality": 1, "MaxCardinality": 1, "DeletionSemantic": "Block""#;
    (0..2).for_each(|_| _ = desk.edit(SCHEMA, r#""MinCardinality": 0"#, bounds));
    let person = |key| json!({ "stage": key, "type": "Person.HolonType" });
    let by = |key, authors: &[&str]| {
        let mut step = json!({ "stage": key, "type": "Book.HolonType", "with": { "Title": key } });
        if !authors.is_empty() {
            step["relate"] = json!({ "AuthoredBy": authors });
        }
        step
    };
    let rejects = |key: &str, rule| json!({ "commit": "Rejected", "rejects": { key: rule } });
    let miscounted = |key| rejects(key, "RelationshipCardinality");
    let crowded = json!({ "A": "RelationshipCardinality", "B": "RelationshipCardinality" });
    let refused = |key| json!({ "delete": key, "fails_with": "DeletionNotAllowed" });
    let (forward, back) = (
        "(Book.HolonType)-[AuthoredBy]->(Person.HolonType)",
        "(Person.HolonType)-[AuthorOf]->(Book.HolonType)",
    );
    let rows = [
        (
            forward,
            "has at least 1",
            json!([by("A", &[]), miscounted("A")]),
        ),
        (
            forward,
            "has at most 1",
            json!([
                person("P"),
                person("Q"),
                by("A", &["P", "Q"]),
                miscounted("A")
            ]),
        ),
        (
            forward,
            "takes only Person.HolonType",
            json!([
                person("P"),
                by("A", &["P"]),
                by("B", &["A"]),
                rejects("B", "RelationshipEndpointCompatibility")
            ]),
        ),
        (
            forward,
            "blocks a delete",
            json!([
                person("P"),
                by("A", &["P"]),
                "commit",
                "begin",
                refused("A")
            ]),
        ),
        (
            back,
            "has at least 1",
            json!([person("P"), miscounted("P")]),
        ),
        (
            back,
            "has at most 1",
            json!([person("P"), by("A", &["P"]), by("B", &["P"]), { "commit": "Rejected", "rejects": crowded }]),
        ),
        (
            back,
            "blocks a delete",
            json!([
                person("P"),
                by("A", &["P"]),
                "commit",
                "begin",
                refused("P")
            ]),
        ),
    ];
    for (key, rule, steps) in &rows {
        let cases = json!({ "version": 1, "cases": [{ "name": "one", "steps": steps }] });
        desk.write(CASES, cases.to_string());
        let missed = coverage(&desk, 0)["rules"]["missed"].take();
        let all = rows.iter().map(|it| format!("{} {}", it.0, it.1));
        let seen = all.filter(|it| !missed.as_array().unwrap().contains(&json!(it)));
        assert_eq!(Vec::from_iter(seen), [format!("{key} {rule}")]);
    }
}
