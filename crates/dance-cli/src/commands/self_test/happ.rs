//! The controls for cases on a hApp. They are a case file, so that reading one is tried as well.

use std::io;

use dance_report::Verdict;
use dance_report::Verdict::{Failed, Passed, TimedOut};
use happ_cases::{App, Suite};

use super::judge::{Outcome, judge};
use super::zome;
use crate::exit::Error;

/// A name, its verdict, words of its report, and its fields. The hang is last, as it costs conductors.
#[rustfmt::skip]
const CONTROLS: [(&str, Verdict, &str, &str); 13] = [
    ("a delivered write passes", Passed, "passed", "steps: [{call: link, writes: [create_link]},
        {call: count, by: bob, returns: 0}, await_agreement, {call: count, by: bob, returns: 1}]"),
    ("foreseen failures pass", Passed, "passed",
        "steps: [{call: spam, rejected: no spam}, {call: refuse, fails_saying: on purpose}]"),
    ("a wrong result fails", Failed, "result: 0", "steps: [{call: count, returns: 1}]"),
    ("an undelivered write is not seen", Failed, "not been delivered to bob",
        "steps: [{call: link}, {call: count, by: bob, returns: 1}]"),
    ("nothing crosses a partition", Failed, "do not reach each other", "steps: [{partition: [[alice], [bob]]},
        {call: link}, await_agreement, {call: count, by: bob, returns: 1}]"),
    ("an unforeseen rejection fails", Failed, "no spam", "steps: [{call: spam}]"),
    ("a rejection that never comes fails", Failed, "success", "steps: [{call: link, rejected: true}]"),
    ("an error is no rejection", Failed, "on purpose", "steps: [{call: refuse, rejected: true}]"),
    ("a trap is no foreseen failure", Failed, "trapped", "steps: [{call: trap, fails: true}]"),
    ("an unknown function is no foreseen failure", Failed, "no function", "steps: [{call: lnk, fails: true}]"),
    ("an unforeseen write fails", Failed, "create_link", "steps: [{call: link, writes: []}]"),
    ("an unforeseen signal fails", Failed, "ding", "steps: [{call: ring, signals: []}]"),
    ("a hang times out", TimedOut, "step 1 of 1", "deadline: 300ms, steps: [{call: hang}]"),
];

pub fn play() -> Result<Vec<Outcome>, Error> {
    let trouble = |source| Error::System {
        action: "prepare the controls on a hApp",
        source,
    };
    let app = App::new(zome::happ().map_err(|it| trouble(io::Error::other(it)))?)?;
    let cases = CONTROLS.map(|(name, _, _, fields)| {
        format!("  - {{name: {name}, agents: [alice, bob], {fields}}}\n")
    });
    let file = tempfile::Builder::new()
        .suffix(".yaml")
        .tempfile()
        .map_err(trouble)?;
    std::fs::write(&file, format!("version: 1\ncases:\n{}", cases.concat())).map_err(trouble)?;
    let reports = Suite::new(app)
        .case_files(&file)
        .threads(1)
        .run()
        .into_reports();
    let mut reports = reports.into_iter();
    let outcomes = CONTROLS.map(|(name, verdict, evidence, _)| {
        let outcome = reports.next().ok_or_else(|| "it was not played".to_owned());
        (
            format!("on a hApp, {name}"),
            outcome.and_then(|it| judge(it, verdict, evidence)),
        )
    });
    Ok(outcomes.into())
}
