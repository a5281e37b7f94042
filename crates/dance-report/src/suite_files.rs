//! The three reports, for a suite that `cargo test` plays.

use std::io::{self, Write};
use std::time::Duration;

use crate::stored::run::{Package, Policy, Run};
use crate::{CaseReport, Lane, SuiteReport, html, json, junit};

impl SuiteReport {
    /// Writes JUnit XML, with one test suite called `name`.
    pub fn write_junit(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        junit::write(&self.as_run(name), &mut out)
    }

    /// Writes the JSON report that `dance test --json` does, with one package called `name`.
    pub fn write_json(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        json::write(&self.as_run(name), &mut out)
    }

    /// Writes one offline page, with each case's steps under the heading `name`.
    pub fn write_html(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        html::write(&self.as_run(name), &mut out)
    }

    fn as_run(&self, name: &str) -> Run {
        let mut package = Package {
            name: name.to_owned(),
            sound: true,
            cases: self.reports().iter().map(Into::into).collect(),
            core: self.reports().iter().find_map(CaseReport::core).cloned(),
            ..Package::default()
        };
        package.note_warnings(self.reports());
        let policy = Policy {
            needs_cases: true,
            filter: None,
        };
        let lane = self.reports().iter().find_map(CaseReport::lane);
        let elapsed: Duration = self.reports().iter().map(CaseReport::elapsed).sum();
        Run::new(
            "test",
            lane.unwrap_or(Lane::Conductor),
            vec![package],
            policy,
            elapsed,
        )
    }
}
