//! With no written case to help, exploration finds the sabotaged guests and shrinks each failure.

use dance_test::{Bootstrap, Exploration};

use crate::sabotage::catalogue;

const MOST_CASES: u64 = 2000;
const MOST_STATEMENTS: usize = 10;

#[test]
fn each_is_caught_and_shrunk() {
    let mut shortfalls = Vec::new();
    for guest in catalogue() {
        let exploration = Exploration::new((guest.apply)(Bootstrap::in_memory()));
        let t = std::time::Instant::now();
        let report = exploration.seed(1).cases(MOST_CASES).run().unwrap();
        let statements = report.counterexample().map(|it| it.statements());
        println!(
            "case {:>4}, {statements:?} statements: {} {:?}",
            report.passed() + 1,
            guest.name,
            t.elapsed()
        );
        if statements.is_none_or(|it| it > MOST_STATEMENTS) {
            shortfalls.push(format!(
                "{}\n{}",
                guest.name,
                report
                    .counterexample()
                    .map(|it| it.to_string())
                    .unwrap_or_default()
            ));
        }
    }
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n\n"));
}
