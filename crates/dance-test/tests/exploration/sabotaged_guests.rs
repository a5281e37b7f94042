//! With no written case to help, exploration finds the sabotaged guests and shrinks each failure.
//! `--nocapture` prints the case that caught each, and its shrunk size.

use dance_test::{Bootstrap, Exploration};

use crate::sabotage::catalogue;

const MOST_CASES: u64 = 2000;
const MOST_STATEMENTS: usize = 10;

#[test]
fn each_is_caught_and_shrunk() {
    for guest in catalogue() {
        let exploration = Exploration::new((guest.apply)(Bootstrap::in_memory()));
        let report = exploration.seed(1).cases(MOST_CASES).run().unwrap();
        let (name, case) = (guest.name, report.passed() + 1);
        let found = report.counterexample().expect(name);
        println!(
            "case {case:>4}, {:>2} statements: {name}",
            found.statements()
        );
        assert!(found.statements() <= MOST_STATEMENTS, "{name}\n{found}");
    }
}
