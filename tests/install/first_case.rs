//! A user's first case. `DANCE_LANE` says where it runs.

use dance_test::prelude::*;

fn a_holon_is_saved(count: i64) -> Result<DancesTestCase, HolonError> {
    Dance::plan("a holon is saved", |d| {
        d.stage("Notes").with("Title", "Notes");
        d.commit();
        d.expect_count(count);
        d.expect_saved();
    })
}

#[test]
fn the_right_count_passes_and_a_wrong_one_fails() {
    let bootstrap = Bootstrap::from_env();
    let report = play_dance_test_case(a_holon_is_saved(2), &bootstrap);
    report.assert_passed();
    let lane = std::env::var("DANCE_LANE").unwrap();
    assert_eq!(report.lane().unwrap().to_string(), lane);

    let report = play_dance_test_case(a_holon_is_saved(3), &bootstrap);
    assert_eq!(report.failure().unwrap().origin.as_ref().unwrap().line, 9);
}
