//! What an exploration tells.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use dance_report::stored::findings::Explored;
use dance_report::stored::happ_coverage::Coverage;
use dance_report::stored::permissions::Permissions;
use dance_report::stored::{HappFigures, Package, Policy, Run};
use dance_report::words::{counted, duration};
use dance_report::{CaseEvent, CaseReport, Lane, Verdict, html, json, junit, stored};
use dance_source::{Diagnostic, plain};
use happ_cases::checks::builds_differ;

use crate::finding::Finding;

/// The result of an exploration. `Display` gives the text that a person reads.
#[derive(Clone, Debug)]
#[must_use = "a report checks nothing until it is read; call `assert_passed`"]
pub struct ExplorationReport {
    pub(super) name: String,
    pub(super) figures: HappFigures,
    pub(super) summary: Explored,
    pub(super) elapsed: Duration,
    pub(super) coverage: Coverage,
    /// The functions of which a call did not return.
    pub(super) hanging: Vec<String>,
    /// Why the new build could not play a case that the old one could.
    pub(super) unplayed: Option<String>,
    pub(super) findings: Vec<Finding>,
    /// Of the saved cases that are no finding.
    pub(super) replays: Vec<CaseReport>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl ExplorationReport {
    /// Those of saved cases first, and then in the order in which they were found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many generated cases were played.
    pub fn cases(&self) -> u64 {
        self.summary.cases
    }

    /// How many zome calls those made.
    pub fn calls(&self) -> u64 {
        self.summary.calls
    }

    /// The functions of which the run says nothing, since no call of them succeeded.
    pub fn never_succeeded(&self) -> &[String] {
        &self.coverage.never_succeeded
    }

    /// What could not be played or shown again, and each allowance that nothing needed.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether there is no finding in the hApp, no saved case failed, every call returned and some call succeeded.
    pub fn has_passed(&self) -> bool {
        self.own_findings().next().is_none()
            && self.failed_replays().next().is_none()
            && self.problem().is_none()
    }

    /// Panics with the report unless it [has passed](Self::has_passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.has_passed(), "\n{self}");
    }

    /// Writes JUnit XML, with a failed test for each finding.
    pub fn write_junit(&self, mut out: impl Write) -> io::Result<()> {
        junit::write(&self.as_run(), &mut out)
    }

    /// Writes the JSON report that `dance explore --happ PATH --json` does.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        json::write(&self.as_run(), &mut out)
    }

    /// Writes one offline page, with each finding's timeline and the coverage.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        html::write(&self.as_run(), &mut out)
    }

    /// The text of `Display`, with every table of its coverage too.
    pub fn with_coverage(&self) -> String {
        fmt::from_fn(|f| self.write(f, true)).to_string()
    }

    fn own_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|it| !it.is_of_holochain())
    }

    fn failed_replays(&self) -> impl Iterator<Item = &CaseReport> {
        let all = self.replays.iter();
        all.filter(|it| matches!(it.verdict(), Verdict::Failed | Verdict::TimedOut))
    }

    fn problem(&self) -> Option<String> {
        if dance_engine::interrupt::is_requested() {
            return Some(dance_engine::interrupt::REASON.to_owned());
        } else if self.unplayed.is_some() {
            return self.unplayed.clone();
        } else if !self.hanging.is_empty() {
            return Some(format!(
                "a call did not return: {}",
                self.hanging.join(", ")
            ));
        }
        if self.summary.chances.get(builds_differ::WORD) == Some(&0) && self.findings.is_empty() {
            return Some(
                "no step could be played on both builds, so nothing was compared".to_owned(),
            );
        }
        let is_idle = self.coverage.functions.iter().all(|it| it.succeeded == 0);
        (is_idle && self.findings.is_empty())
            .then(|| "no call succeeded, so nothing was checked".to_owned())
    }

    #[doc(hidden)]
    pub fn as_run(&self) -> Run {
        let reports = self
            .own_findings()
            .map(|it| &it.report)
            .chain(&self.replays);
        let mut cases = Vec::from_iter(reports.map(stored::Case::from));
        if self.problem().is_none() && self.own_findings().next().is_none() {
            let name = format!(
                "{} from seed {}",
                counted(self.cases() as usize, "generated case"),
                self.summary.seed
            );
            cases.push((&self.as_one_case(name)).into());
        }
        let package = Package {
            name: self.name.clone(),
            sound: true,
            diagnostics: self.warnings.iter().map(Into::into).collect(),
            cases,
            happ: Some(HappFigures {
                coverage: Some(self.coverage.clone()),
                exploration: Some(self.summary.clone()),
                ..self.figures.clone()
            }),
            ..Package::default()
        };
        let policy = Policy {
            needs_cases: false,
            filter: None,
        };
        let mut run = Run::new(
            "explore",
            Lane::Conductor,
            vec![package],
            policy,
            self.elapsed,
        );
        (run.passed, run.problem) = (self.has_passed(), self.problem());
        run
    }

    /// So that a dashboard has a test to show for a clean run.
    fn as_one_case(&self, name: String) -> CaseReport {
        let (description, lane, steps) = (self.coverage.headline(), None, Vec::new());
        let (verdict, reason, elapsed) = (Verdict::Passed, None, self.elapsed);
        CaseReport::from_events([
            CaseEvent::Planned {
                core: None,
                name,
                description,
                lane,
                steps,
            },
            CaseEvent::Finished {
                verdict,
                reason,
                elapsed,
            },
        ])
    }
}

/// The findings come first, and its last line sums it up.
impl fmt::Display for ExplorationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl ExplorationReport {
    fn write(&self, f: &mut fmt::Formatter<'_>, has_coverage: bool) -> fmt::Result {
        let summary = &self.summary;
        writeln!(
            f,
            "{}{}, with {}",
            plain(&self.name),
            plain(&String::from_iter(
                summary
                    .against
                    .iter()
                    .map(|it| format!(" against {}", it.path))
            )),
            plain(&summary.agents.join(", "))
        )?;
        (self.findings.iter()).try_for_each(|it| writeln!(f, "\n{it}"))?;
        let mut unpassed = self
            .replays
            .iter()
            .filter(|it| it.verdict() != Verdict::Passed);
        unpassed.try_for_each(|it| writeln!(f, "\n{it}"))?;
        write!(f, "\n{}", Permissions(&summary.permissions))?;
        match has_coverage {
            true => write!(f, "{}", self.coverage)?,
            false => write!(f, "{}", self.coverage.never_reached())?,
        }
        if summary.agents.len() == 1 && summary.against.is_none() {
            let words = happ_cases::checks::words_of(|it| it.needs.takes_a_peer());
            writeln!(f, "  not checked, for want of a peer: {}", words.join(", "))?;
        }
        let chances = summary
            .chances()
            .filter(|_| has_coverage || self.own_findings().next().is_none());
        (summary.unjudged().chain(chances)).try_for_each(|it| writeln!(f, "  {}", plain(&it)))?;
        (self.warnings.iter()).try_for_each(|it| writeln!(f, "\n{it}"))?;
        (self.problem().iter()).try_for_each(|it| writeln!(f, "\nerror: {}", plain(it)))?;
        write!(f, "\n{}", self.last_line())
    }

    fn last_line(&self) -> String {
        let (summary, own) = (&self.summary, self.own_findings().count());
        let mut parts = vec![match own {
            0 => "no findings".to_owned(),
            count => counted(count, "finding"),
        }];
        let (foreign, failed) = (self.findings.len() - own, self.failed_replays().count());
        parts.extend((foreign > 0).then(|| format!("{} in Holochain", counted(foreign, "fault"))));
        parts.extend((summary.replayed > 0).then(|| {
            format!(
                "{} replayed",
                counted(summary.replayed as usize, "saved case")
            )
        }));
        parts.extend((failed > 0).then(|| format!("{failed} of them failed in another way")));
        parts.extend((summary.against.iter()).map(|it| {
            format!(
                "{} of yours compared",
                counted(it.written_cases as usize, "case")
            )
        }));
        parts.push(self.coverage.headline());
        let resumed =
            (summary.resumed > 0).then(|| format!(" after {} of the corpus", summary.resumed));
        format!(
            "{} (seed {}, {}{}, {}, {})",
            parts.join("; "),
            summary.seed,
            counted(summary.cases as usize, "case"),
            resumed.unwrap_or_default(),
            counted(summary.calls as usize, "call"),
            duration(self.elapsed.as_secs_f64()),
        )
    }
}
