//! A zome that runs away is ended, and named.

use std::time::Duration;

use dance_test::Verdict;
use dance_test::happ::Case;
use rstest::rstest;

use crate::support::{assert_fails, both, play, workshop};

#[rstest]
#[case(
    "{call: descend, input: <7|null>}",
    "alice's descend calls itself without end, past the limit of 8",
    "descend is at"
)]
#[case(
    "{call: hoard, input: <20|null>}",
    "alice's hoard ran out of memory, at the limit of 32 MiB",
    "hoard is at"
)]
#[case(
    "{call: shrug, input: <now|hoard>}",
    "alice's hoard ran out of memory",
    "raise `memory_mib`"
)]
fn a_runaway_ends_at_its_limit(#[case] steps: &str, #[case] cause: &str, #[case] text: &str) {
    let app = workshop("limits: {call_depth: 8, memory_mib: 32}");
    let [right, wrong] = both(steps).map(|it| play(app.clone(), &it));
    right.assert_passed();
    assert_fails(&wrong, 1, &[cause, text]);
}

#[test]
fn a_deadline_names_the_validate_that_never_finished() {
    let app = workshop("");
    for (is_honest, text) in [
        (true, "alice's validate never finished"),
        (false, "a peer's `validate` had not finished"),
    ] {
        let case = Case::new("a")
            .agents(["alice", "bob"])
            .deadline(Duration::from_secs(3));
        let case = if is_honest {
            case
        } else {
            case.without_self_validation("alice")
        };
        let report = app.play(case.steps(|d| {
            d.agent("alice").call("add", "loop in validate");
            d.await_agreement();
        }));
        let shown = report.to_string();
        assert_eq!(report.verdict(), Verdict::TimedOut, "{shown}");
        assert!(
            shown.contains(text) && shown.contains("validate is at tests/happs"),
            "{shown}"
        );
    }
}
