//! Turns the reports of cases, and diagnostics, into the types of a stored run.

use std::collections::HashSet;

use dance_source::{Diagnostic, DiagnosticLevel, Origin};

use crate::stored::run::{
    Case, Holon, Package, Place, Step, StoredDiagnostic, StoredFailure, seconds,
};
use crate::text::case::Warning;
use crate::{CaseReport, Difference, Failure, GraphHolon, StepReport};

impl From<&Diagnostic> for StoredDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            level: diagnostic.level,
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

impl Package {
    /// Adds the cases' warnings to the diagnostics, and gives those. A line of a set-up or a table
    /// warns once, however many cases play it.
    pub fn note_warnings(&mut self, reports: &[CaseReport]) -> &[StoredDiagnostic] {
        let (before, mut told) = (self.diagnostics.len(), HashSet::new());
        let warnings = reports.iter().flat_map(CaseReport::warnings);
        let distinct = warnings
            .filter(|it| told.insert((it.origin.as_ref().map(Origin::to_string), &it.message)));
        self.diagnostics.extend(distinct.map(|warning| {
            let origin = warning.origin.as_ref();
            StoredDiagnostic {
                level: DiagnosticLevel::Warning,
                message: warning.message.clone().unwrap_or_default(),
                file: origin.map(|it| it.file.to_string()),
                line: origin.map(|it| it.line as usize),
                column: origin.map(|it| it.column as usize),
                key: None,
                suggestion: None,
                help: warning.hints.first().cloned(),
                unlisted: None,
                text: Warning(warning).to_string(),
            }
        }));
        &self.diagnostics[before..]
    }
}

impl From<&CaseReport> for Case {
    fn from(report: &CaseReport) -> Self {
        let graph = report.graph();
        Self {
            name: report.name().to_owned(),
            description: report.description().to_owned(),
            verdict: report.verdict(),
            reason: report.reason().map(str::to_owned),
            seconds: seconds(report.elapsed()),
            steps: report.steps().iter().map(Into::into).collect(),
            failure: report.failure().map(Into::into),
            log: report.log().to_vec(),
            graph: graph.map(|it| it.holons.iter().map(Into::into).collect()),
            rerun: report.rerun().map(str::to_owned),
            text: report.to_string(),
            timeline: report.timeline.clone(),
            cause: report.cause(),
        }
    }
}

impl From<&StepReport> for Step {
    fn from(step: &StepReport) -> Self {
        Self {
            description: step.description.clone(),
            place: (&step.origin).into(),
            status: step.status,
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

impl From<&Failure> for StoredFailure {
    fn from(failure: &Failure) -> Self {
        let differences = failure.differences.iter().map(|it| Difference {
            holon: it.holon.clone().or_else(|| failure.holon.clone()),
            ..it.clone()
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
