//! The library's results in the report's own types, so that the stored format does not follow them.

use std::time::Duration;

use dance_test::holons_client::{self, DiagnosticLevel};
use dance_test::{CaseReport, GraphHolon, Origin, StepReport};

use super::run::{
    Case, Diagnostic, Difference, Failure, Figures, Holon, Level, Package, Place, Step, StepStatus,
    Verdict, seconds,
};

impl Package {
    /// A package whose cases have yet to run.
    pub fn checked(package: &dance_test::Package, strict: bool, elapsed: Duration) -> Self {
        let has_complaints = !package.diagnostics().is_empty();
        let fails = package.has_errors() || (strict && has_complaints);
        Self {
            name: package.name().to_owned(),
            path: package.path().to_string_lossy().into_owned(),
            sound: package.figures().is_some() && !fails,
            loaded: package.figures().map(|it| Figures {
                holons: it.holons,
                links: it.links,
            }),
            load_seconds: seconds(elapsed),
            diagnostics: package.diagnostics().iter().map(Into::into).collect(),
            cases: Vec::new(),
        }
    }
}

impl From<&holons_client::Diagnostic> for Diagnostic {
    fn from(diagnostic: &holons_client::Diagnostic) -> Self {
        Self {
            level: match diagnostic.level {
                DiagnosticLevel::Warning => Level::Warning,
                _ => Level::Error,
            },
            message: diagnostic.message.clone(),
            file: diagnostic.file.clone(),
            line: diagnostic.line,
            column: diagnostic.column,
            key: diagnostic.key.clone(),
            suggestion: diagnostic.suggestion.clone(),
            help: diagnostic.help.clone(),
            unlisted: diagnostic.unlisted,
            text: diagnostic.to_string(),
        }
    }
}

impl From<&CaseReport> for Case {
    fn from(report: &CaseReport) -> Self {
        let graph = report.graph();
        Self {
            name: report.name().to_owned(),
            description: report.description().to_owned(),
            verdict: match report.verdict() {
                dance_test::Verdict::Passed => Verdict::Passed,
                dance_test::Verdict::TimedOut => Verdict::TimedOut,
                dance_test::Verdict::Skipped => Verdict::Skipped,
                dance_test::Verdict::NeedsConductor => Verdict::NeedsConductor,
                _ => Verdict::Failed,
            },
            reason: report.reason().map(str::to_owned),
            seconds: seconds(report.elapsed()),
            steps: report.steps().iter().map(Into::into).collect(),
            failure: report.failure().map(Into::into),
            log: report.log().to_vec(),
            graph: graph.map(|it| it.holons.iter().map(Into::into).collect()),
            rerun: report.rerun().map(str::to_owned),
            text: report.to_string(),
        }
    }
}

impl From<&StepReport> for Step {
    fn from(step: &StepReport) -> Self {
        Self {
            description: step.description.clone(),
            place: (&step.origin).into(),
            status: match step.status {
                dance_test::StepStatus::Passed => StepStatus::Passed,
                dance_test::StepStatus::NotRun => StepStatus::NotRun,
                _ => StepStatus::Failed,
            },
            seconds: seconds(step.elapsed),
            zome_calls: step.zome_calls,
        }
    }
}

impl From<&Origin> for Place {
    fn from(origin: &Origin) -> Self {
        Self {
            file: origin.file.to_string(),
            line: origin.line,
            column: origin.column,
        }
    }
}

impl From<&dance_test::Failure> for Failure {
    fn from(failure: &dance_test::Failure) -> Self {
        let differences = failure.differences.iter().map(|it| Difference {
            holon: it.holon.clone().or_else(|| failure.holon.clone()),
            member: it.member.clone(),
            expected: it.expected.clone(),
            found: it.found.clone(),
            missing: it.missing.clone(),
            unexpected: it.unexpected.clone(),
        });
        Self {
            step: failure.step,
            place: failure.origin.as_ref().map(Into::into),
            message: failure.message.clone(),
            differences: differences.collect(),
            hints: failure.hints.clone(),
        }
    }
}

impl From<&GraphHolon> for Holon {
    fn from(holon: &GraphHolon) -> Self {
        Self {
            name: holon.name.clone(),
            deleted: !holon.is_readable,
            properties: holon.properties.clone(),
            relationships: holon.relationships.clone(),
            inverse_names: holon.inverse_names.clone(),
        }
    }
}
