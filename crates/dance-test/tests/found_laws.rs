//! An exploration of the whole library finds each function that is wrong, and blames none of their twins.

use std::collections::BTreeSet;

use dance_test::happ::{App, Exploration};

const CASES: u64 = 1000;
/// The first names no function, since a call or a forgery may be the first to show it.
const FOUND: [&str; 19] = [
    "changed_by_another",
    "only_coordinator_checks add_flyer",
    "only_coordinator_checks feature_book_wrongly",
    "written_as_another validate",
    "signature_unchecked validate",
    "open_grant_writes burn_book_wrongly",
    "open_grant_leaks read_diary_wrongly",
    "stale_read get_book_wrongly",
    "remove_leaves_traces unlike_book_wrongly",
    "lookup_misses find_books",
    "link_never_found get_wishes_wrongly",
    "set_ignored set_motto_wrongly",
    "lookup_misses find_book_titles",
    "listed_twice like_book_wrongly",
    "pages_disagree list_books_wrongly",
    "order_breaks recent_visits_wrongly",
    "read_breaks list_titles_wrongly",
    "cost_grows get_newest_title_wrongly",
    "calls_collide sign_in_wrongly",
];

#[test]
fn every_law_is_found_broken_with_no_case_to_learn_from() {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_library(folder.path(), "").unwrap();
    let seed = std::env::var("SEED").map_or(0, |it| it.parse().unwrap());
    let exploration =
        Exploration::new(App::open(folder.path()).unwrap()).skip(["open_*", "set_alarm"]);
    let report = exploration.seed(seed).cases(CASES).run().unwrap();
    let found = BTreeSet::from_iter(
        report
            .findings()
            .iter()
            .map(|it| format!("{} {}", it.check(), it.function())),
    );
    let missed = Vec::from_iter(FOUND.iter().filter(|it| {
        !found
            .iter()
            .any(|one| one == *it || one.split(' ').next() == Some(it))
    }));
    let is_of_these_laws = |it: &&String| {
        FOUND[1..]
            .iter()
            .any(|own| own.split(' ').next() == it.split(' ').next())
    };
    let blamed = Vec::from_iter(
        found
            .iter()
            .filter(is_of_these_laws)
            .filter(|it| !it.ends_with("_wrongly") && !FOUND.contains(&it.as_str())),
    );
    assert!(
        missed.is_empty() && blamed.is_empty(),
        "missed {missed:?}, blamed {blamed:?}\n{report}"
    );
}
