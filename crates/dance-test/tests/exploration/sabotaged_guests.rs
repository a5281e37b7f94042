//! With no written case to help, exploration finds the sabotaged guests and shrinks each failure.
//! `--nocapture` prints the case that caught each, and its shrunk size.

use dance_test::{Bootstrap, Exploration};

use crate::sabotage::catalogue;

const MOST_CASES: u64 = 2000;
const MOST_STATEMENTS: usize = 10;
/// The indentation of a fixture's body.
const BODY: &str = "        ";

#[test]
fn each_is_caught_and_shrunk() {
    for guest in catalogue() {
        let exploration = Exploration::new((guest.apply)(Bootstrap::in_memory()));
        let report = exploration.seed(1).cases(MOST_CASES).run().unwrap();
        let (name, case) = (guest.name, report.passed() + 1);
        let found = report.counterexample().expect(name);
        // One printed statement may chain several calls.
        let (calls, fixture) = (found.statements(), found.fixture().unwrap());
        let printed = fixture
            .lines()
            .filter(|it| it.starts_with(BODY) && it.ends_with(';'))
            .count();
        println!("case {case:>4}, {printed:>2} statements of {calls:>2} calls: {name}");
        assert!((1..=MOST_STATEMENTS).contains(&printed), "{name}\n{found}");
    }
}
