//! Plays a case on one lane, or on two and compares them.

use std::collections::BTreeMap;

use dance_report::{CaseReport, Difference, Failure, Verdict};
use holon_cases::bootstrap::Bootstrap;
use holon_cases::planning::{DancesTestCase, init_fixture_context};
use holon_cases::runner::play_dance_test_case;
use holon_cases::script::Script;
use holons_model::HolonError;

use crate::symptoms::{Symptom, symptoms};

pub(super) struct Lanes {
    pub(super) first: Bootstrap,
    /// The lane that must agree with the first.
    pub(super) second: Option<Bootstrap>,
}

/// How a case failed.
#[derive(Clone)]
pub(super) struct Fault {
    pub(super) report: CaseReport,
    pub(super) symptoms: Vec<Symptom>,
}

impl Fault {
    pub(super) fn has_timed_out(&self) -> bool {
        self.report.verdict() == Verdict::TimedOut
    }
}

impl Lanes {
    /// `None` if the case passes.
    pub(super) fn fault(&self, case: &Result<DancesTestCase, HolonError>) -> Option<Fault> {
        let first = play_dance_test_case(case.clone(), &self.first);
        let report = match &self.second {
            _ if first.verdict() != Verdict::Passed => first,
            Some(second) => disagreement(&first, play_dance_test_case(case.clone(), second))?,
            None => return None,
        };
        Some(Fault {
            symptoms: symptoms(&report, case.as_ref().map_or(&[], |it| &it.steps)),
            report: report.without_rerun(),
        })
    }

    /// As [`fault`](Self::fault), with the script's own places in the report.
    pub(super) fn fault_of(&self, script: &Script) -> Option<Fault> {
        self.fault(&script.compile(&init_fixture_context()).map_err(Into::into))
    }
}

/// What is wrong with the second play of a case that passed. Each step holds its outcome against
/// the plan, so two passes had the same outcomes, and only their graphs are left to compare.
fn disagreement(first: &CaseReport, second: CaseReport) -> Option<CaseReport> {
    if second.verdict() != Verdict::Passed {
        return Some(second);
    }
    let failure = match (holons(first), holons(&second)) {
        (Some(expected), Some(found)) if expected == found => return None,
        (Some(expected), Some(found)) => {
            let show = |it: Option<&String>| it.map_or("nothing", String::as_str).to_owned();
            let mut names: Vec<&str> = expected.keys().chain(found.keys()).copied().collect();
            names.sort_unstable();
            names.dedup();
            names.retain(|name| expected.get(name) != found.get(name));
            let differences = names
                .into_iter()
                .map(|name| Difference::new(name, show(expected.get(name)), show(found.get(name))));
            Failure::differing(differences.collect::<Vec<_>>())
                .saying("the conductor left another graph than the memory lane")
        }
        _ => Failure::new("a lane's graph could not be read"),
    };
    Some(CaseReport::unplayed(second.name(), failure))
}

fn holons(report: &CaseReport) -> Option<BTreeMap<&str, String>> {
    let holons = report.graph()?.holons.iter();
    Some(
        holons
            .map(|it| (it.name.as_str(), format!("{it:?}")))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use holon_cases::prelude::Dance;

    use super::*;

    fn played(tally: i64, count: i64, bootstrap: &Bootstrap) -> CaseReport {
        let case = Dance::plan("a tally", |d| {
            d.stage("A").with("Tally", tally);
            d.commit();
            d.expect_count(count);
        });
        play_dance_test_case(case, bootstrap)
    }

    #[test]
    fn lanes_agree_only_on_two_passes_with_one_graph() {
        let lane = Bootstrap::in_memory().with_graph();
        let first = played(1, 2, &lane);
        let against = |second| disagreement(&first, second).map(|it| it.to_string());

        assert_eq!(against(played(1, 2, &lane)), None);
        assert!(against(played(1, 3, &lane)).unwrap().contains("count"));
        assert!(
            against(played(2, 2, &lane))
                .unwrap()
                .contains("another graph")
        );
        let unread = played(1, 2, &Bootstrap::in_memory());
        assert!(against(unread).unwrap().contains("could not be read"));
    }
}
