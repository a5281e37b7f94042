//! The verdicts of a suite.

use std::fmt;

use crate::causes::{by_cause, others_alike};
use crate::{CaseReport, Verdict, tell_uncaptured};

/// The reports of many cases. `Display` gives every case that did not pass or has a warning, with
/// each cause of failure told once, then the totals.
#[derive(Clone, Debug, Default)]
#[must_use = "a report checks nothing until its verdicts are read; call `assert_passed`"]
pub struct SuiteReport {
    reports: Vec<CaseReport>,
}

impl SuiteReport {
    /// Each case's report, in the order in which the cases were listed.
    pub fn reports(&self) -> &[CaseReport] {
        &self.reports
    }

    /// As [`reports`](Self::reports), to keep.
    pub fn into_reports(self) -> Vec<CaseReport> {
        self.reports
    }

    /// How many cases have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        let reports = self.reports.iter();
        reports.filter(|it| it.verdict() == verdict).count()
    }

    /// Whether a case failed or timed out. One that ended with no verdict has failed.
    pub fn has_failures(&self) -> bool {
        self.count(Verdict::Failed) + self.count(Verdict::TimedOut) > 0
    }

    /// Whether no case failed, and at least one passed.
    pub fn is_success(&self) -> bool {
        !self.has_failures() && self.count(Verdict::Passed) > 0
    }

    /// The totals on one line, such as `3 passed, 0 failed, 1 skipped`.
    pub fn summary(&self) -> String {
        let totals = [
            (Verdict::Passed, "passed"),
            (Verdict::Failed, "failed"),
            (Verdict::TimedOut, "timed out"),
            (Verdict::Skipped, "skipped"),
            (Verdict::NeedsConductor, "not run for want of a conductor"),
        ];
        let shown = totals.into_iter().filter_map(|(verdict, words)| {
            let count = self.count(verdict);
            let is_always_shown = matches!(verdict, Verdict::Passed | Verdict::Failed);
            (count > 0 || is_always_shown).then(|| format!("{count} {words}"))
        });
        shown.collect::<Vec<_>>().join(", ")
    }

    /// Panics with the report unless the suite [is a success](Self::is_success). Cases that did
    /// not run, and warnings, are told on standard error, where libtest does not hide them.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.is_success(), "\n{self}");
        if !self.reports.iter().all(is_clean_pass) {
            tell_uncaptured(self);
        }
    }
}

fn is_clean_pass(report: &CaseReport) -> bool {
    report.verdict() == Verdict::Passed && report.warnings().is_empty()
}

impl FromIterator<CaseReport> for SuiteReport {
    fn from_iter<I: IntoIterator<Item = CaseReport>>(reports: I) -> Self {
        Self {
            reports: reports.into_iter().collect(),
        }
    }
}

impl fmt::Display for SuiteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let told = self.reports.iter().filter(|it| !is_clean_pass(it));
        for group in by_cause(told.map(|it| (it.cause(), it))) {
            let (report, others) = (group[0], group[1..].iter());
            let place = |it: &CaseReport| Some(it.failure()?.origin.as_ref()?.to_string());
            let others = others_alike(others.map(|it| (it.name(), place(it))));
            match report.verdict() {
                Verdict::Skipped | Verdict::NeedsConductor => writeln!(f, "{report}")?,
                Verdict::Passed | Verdict::Failed | Verdict::TimedOut => {
                    writeln!(f, "{report}{others}\n")?;
                }
            }
        }
        f.write_str(&self.summary())?;
        if let Some(core) = self.reports.iter().find_map(CaseReport::core) {
            write!(f, ", on {core}")?;
        }
        if !self.is_success() && !self.has_failures() {
            f.write_str("\nno case passed, so the suite has checked nothing")?;
        }
        Ok(())
    }
}
