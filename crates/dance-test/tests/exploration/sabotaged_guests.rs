//! With no written case to help, exploration finds the sabotaged guests and shrinks each failure.
//! `--nocapture` prints the case that caught each, and its shrunk size.

use dance_test::{Bootstrap, Exploration};
use rstest::rstest;

use crate::sabotage::catalogue;

const MOST_CASES: u64 = 2000;
const MOST_STATEMENTS: usize = 10;
/// One printed statement may chain several calls.
const MOST_CALLS: usize = 14;
/// Shrinking has one thread, so the guests are shared among several tests.
const SHARES: usize = 4;

#[rstest]
fn each_is_caught_and_shrunk(#[values(0, 1, 2, 3)] share: usize) {
    for guest in catalogue().into_iter().skip(share).step_by(SHARES) {
        let exploration = Exploration::new((guest.apply)(Bootstrap::in_memory()));
        let report = exploration
            .seed(1)
            .cases(MOST_CASES)
            .stop_after(1)
            .run()
            .unwrap();
        let (name, case) = (guest.name, report.passed() + 1);
        let found = report.counterexample().expect(name);
        let (calls, printed) = (found.statements(), found.fixture().unwrap().lines());
        let printed = printed
            .filter(|it| it.starts_with(' ') && it.ends_with(';'))
            .count();
        println!("case {case:>4}, {printed:>2} statements of {calls:>2} calls: {name}");
        assert!((1..=MOST_STATEMENTS).contains(&printed), "{name}\n{found}");
        assert!((printed..=MOST_CALLS).contains(&calls), "{name}\n{found}");
    }
}
