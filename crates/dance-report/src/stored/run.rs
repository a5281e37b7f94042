//! What a run found. Serialised, these types are the JSON report, which users store: a member may
//! be added, but any other change needs a new [`FORMAT`].

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use dance_source::{DiagnosticLevel, plain};
use serde::Serialize;

use super::costs::Costs;
use super::findings::Explored;
use super::happ_coverage::Coverage;
use super::lines::Lines;
use super::schema_coverage::SchemaCoverage;
use crate::timeline::Timeline;
use crate::{CoreUsed, Difference, StepStatus, Verdict};

pub const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Run {
    pub format: u32,
    pub dance_version: String,
    pub command: String,
    pub lane: String,
    pub passed: bool,
    /// Why the run failed, where no package and no case did.
    pub problem: Option<String>,
    pub seconds: f64,
    pub totals: Totals,
    pub packages: Vec<Package>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Totals {
    pub errors: usize,
    pub warnings: usize,
    pub passed: usize,
    pub failed: usize,
    pub timed_out: usize,
    pub skipped: usize,
    pub needs_conductor: usize,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Package {
    pub name: String,
    pub path: String,
    /// Whether its files are in order, whatever became of its cases.
    pub sound: bool,
    pub loaded: Option<Figures>,
    pub load_seconds: f64,
    pub diagnostics: Vec<StoredDiagnostic>,
    /// These fail no run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<StoredDiagnostic>,
    pub cases: Vec<Case>,
    /// If the cases were played on a user's hApp.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub happ: Option<HappFigures>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub core: Option<CoreUsed>,
    /// Of its schema. That of a hApp is under `happ`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<SchemaCoverage>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct HappFigures {
    pub roles: usize,
    pub zomes: usize,
    pub functions: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Explored>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Costs>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Figures {
    pub holons: i64,
    pub links: i64,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct StoredDiagnostic {
    pub level: DiagnosticLevel,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub key: Option<String>,
    pub suggestion: Option<String>,
    pub help: Option<String>,
    /// Of the error that closes a list which was cut short: how many it stands for, or zero if the
    /// rest was not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<usize>,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Case {
    pub name: String,
    pub description: String,
    #[serde(with = "StoredVerdict")]
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub seconds: f64,
    pub steps: Vec<Step>,
    pub failure: Option<StoredFailure>,
    pub log: Vec<String>,
    pub graph: Option<Vec<Holon>>,
    pub rerun: Option<String>,
    pub text: String,
    #[serde(default, skip_serializing_if = "Timeline::is_empty")]
    pub timeline: Timeline,
    /// The same for cases that failed for one reason.
    #[serde(skip)]
    pub cause: Option<String>,
}

/// How the report spells a [`Verdict`].
#[derive(Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
#[serde(remote = "Verdict", rename_all = "snake_case")]
enum StoredVerdict {
    Passed,
    Failed,
    TimedOut,
    Skipped,
    NeedsConductor,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Step {
    pub description: String,
    pub place: Place,
    #[serde(with = "StoredStepStatus")]
    pub status: StepStatus,
    pub seconds: f64,
    pub zome_calls: u64,
}

/// How the report spells a [`StepStatus`].
#[derive(Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
#[serde(remote = "StepStatus", rename_all = "snake_case")]
enum StoredStepStatus {
    Passed,
    Failed,
    NotRun,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct StoredFailure {
    pub step: Option<usize>,
    pub place: Option<Place>,
    pub message: Option<String>,
    pub differences: Vec<Difference>,
    pub hints: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Holon {
    pub name: String,
    pub deleted: bool,
    pub properties: BTreeMap<String, String>,
    pub relationships: BTreeMap<String, Vec<String>>,
    pub inverse_names: Vec<String>,
}

/// What a command asks of a run, beyond that nothing fails.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub needs_cases: bool,
    pub filter: Option<&'a str>,
}

impl Run {
    pub fn new(
        command: &str,
        lane: impl ToString,
        packages: Vec<Package>,
        policy: Policy<'_>,
        elapsed: Duration,
    ) -> Self {
        let totals = Totals::of(&packages);
        let has_failures = totals.failures() > 0 || packages.iter().any(|it| !it.sound);
        let problem = match (totals.cases(), policy.filter) {
            _ if has_failures || totals.passed > 0 => None,
            (0, Some(filter)) => Some(format!("no case's name matches {filter:?}")),
            (0, None) if !policy.needs_cases => None,
            (0, None) if packages.iter().all(|it| it.happ.is_some()) => Some(
                "no case ran; name a folder of case files, or have `dance new --happ` write some"
                    .to_owned(),
            ),
            (0, None) => Some("no case ran; case files go in a package's tests/ folder".to_owned()),
            _ => Some("cases were found, but none passed".to_owned()),
        };
        Self {
            format: FORMAT,
            dance_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: command.to_owned(),
            lane: lane.to_string(),
            passed: !has_failures && problem.is_none(),
            problem,
            seconds: seconds(elapsed),
            totals,
            packages,
        }
    }

    /// Fails the run for a reason that no case has. An earlier reason is kept too.
    pub fn fail_for(&mut self, problem: String) {
        let earlier = self.problem.take().map(|it| format!("; {it}"));
        (self.passed, self.problem) = (false, Some(problem + &earlier.unwrap_or_default()));
    }

    /// The lines of each hApp that has them.
    pub fn lines(&self) -> impl Iterator<Item = &Lines> {
        let coverages = self
            .packages
            .iter()
            .filter_map(|it| it.happ.as_ref()?.coverage.as_ref());
        coverages.filter_map(|it| it.lines.as_ref())
    }
}

impl Package {
    /// Whether it stands for holons that were to be loaded, and not for a hApp or a Rust suite.
    pub fn is_of_holons(&self) -> bool {
        self.happ.is_none() && (self.loaded.is_some() || !self.sound)
    }
}

impl Totals {
    pub fn of(packages: &[Package]) -> Self {
        let mut totals = Self::default();
        for diagnostic in packages.iter().flat_map(|it| &it.diagnostics) {
            *match diagnostic.level {
                DiagnosticLevel::Error => &mut totals.errors,
                DiagnosticLevel::Warning | DiagnosticLevel::Note => &mut totals.warnings,
            } += diagnostic.unlisted.unwrap_or(1);
        }
        for case in packages.iter().flat_map(|it| &it.cases) {
            *match case.verdict {
                Verdict::Passed => &mut totals.passed,
                Verdict::Failed => &mut totals.failed,
                Verdict::TimedOut => &mut totals.timed_out,
                Verdict::Skipped => &mut totals.skipped,
                Verdict::NeedsConductor => &mut totals.needs_conductor,
            } += 1;
        }
        totals
    }

    pub fn failures(&self) -> usize {
        self.failed + self.timed_out
    }

    pub fn unplayed(&self) -> usize {
        self.skipped + self.needs_conductor
    }

    pub fn cases(&self) -> usize {
        self.passed + self.failures() + self.unplayed()
    }

    /// Each verdict that occurred, with how often.
    pub fn verdicts(&self) -> impl Iterator<Item = (Verdict, usize)> {
        let all = [
            (Verdict::Passed, self.passed),
            (Verdict::Failed, self.failed),
            (Verdict::TimedOut, self.timed_out),
            (Verdict::Skipped, self.skipped),
            (Verdict::NeedsConductor, self.needs_conductor),
        ];
        all.into_iter().filter(|(_, count)| *count > 0)
    }
}

impl Case {
    /// Of the step of this number, from 1.
    pub(crate) fn description_of(&self, step: usize) -> &str {
        self.steps
            .get(step.wrapping_sub(1))
            .map_or("", |it| &it.description)
    }

    pub(crate) fn failed_at(&self) -> Option<&Place> {
        self.failure.as_ref()?.place.as_ref()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", plain(&self.file), self.line, self.column)
    }
}

/// Whole microseconds, so that no report holds a tail of meaningless digits.
pub fn seconds(elapsed: Duration) -> f64 {
    elapsed.as_micros() as f64 / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = include_str!("../../tests/samples/report-format-1.json");

    #[test]
    fn a_report_is_still_written_as_format_1() {
        let stored: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
        assert_eq!(stored["format"], FORMAT);
        let run: Run = serde_json::from_str(FORMAT_1).unwrap();
        assert_eq!(serde_json::to_value(run).unwrap(), stored);
    }
}
