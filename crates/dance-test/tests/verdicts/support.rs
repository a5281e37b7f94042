//! What all the tests share.

use std::sync::LazyLock;

use dance_test::prelude::*;

/// The memory lane, with the `library` and `rules` schemas.
pub fn honest() -> Bootstrap {
    static PINNED: LazyLock<Bootstrap> = LazyLock::new(|| {
        let schemas = "../../tests/sweetests/schemas";
        Bootstrap::in_memory()
            .with_package(format!("{schemas}/library"))
            .with_package(format!("{schemas}/rules"))
            .pinned()
            .unwrap()
    });
    PINNED.clone()
}

#[track_caller]
pub fn play_on(bootstrap: &Bootstrap, fixture: impl FnOnce(&Dance)) -> CaseReport {
    play_dance_test_case(Dance::plan("a case", fixture), bootstrap)
}

/// The failing step and all that the report says of the cause, on one line each.
#[track_caller]
pub fn cause(report: &CaseReport) -> String {
    assert_eq!(report.verdict(), Verdict::Failed, "{report}");
    let failure = report.failure().unwrap();
    let step = failure.step.map(|number| {
        let step = &report.steps()[number - 1];
        assert_eq!(failure.origin.as_ref(), Some(&step.origin));
        format!("step {number}: {}", step.description)
    });
    let differences = failure.differences.iter().map(|it| {
        let path = it.path();
        format!("{path}: expected {}, found {}", it.expected, it.found)
    });
    let hints = failure.hints.iter().map(|hint| format!("help: {hint}"));
    let lines = step.into_iter().chain(failure.message.clone());
    let lines: Vec<String> = lines.chain(differences).chain(hints).collect();
    lines.join("\n")
}

#[track_caller]
pub fn book(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Book.HolonType")
}

#[track_caller]
pub fn person(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Person.HolonType")
}

#[track_caller]
pub fn publisher(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Publisher.HolonType")
}

#[track_caller]
pub fn ship(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Ship.HolonType")
}

/// Commits, and begins the next transaction.
#[track_caller]
pub fn save(d: &Dance) {
    d.commit();
    d.begin();
}

/// An import file of books with these keys.
pub fn books_file(keys: &[&str]) -> serde_json::Value {
    let book = |key| serde_json::json!({ "key": key, "type": "Book.HolonType" });
    serde_json::json!({ "holons": Vec::from_iter(keys.iter().map(book)) })
}
