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

#[cfg(test)]
mod tests {
    use dance_source::Origin;

    use super::*;
    use crate::Failure;

    #[test]
    fn hostile_text_stays_text_in_junit_and_html() {
        let text = "<script>\"a\" & ]]>\x1b[31m\0\u{202e}";
        let failure = Failure::mismatch(text, text, text).saying(text);
        let failure = failure.with_hint(text).at(Origin::new(text, 1, 1));
        let suite = SuiteReport::from_iter([CaseReport::unplayed(text, failure).with_rerun(text)]);
        let (mut xml, mut page) = (Vec::new(), Vec::new());
        suite.write_junit(text, &mut xml).unwrap();
        suite.write_html(text, &mut page).unwrap();
        for written in [xml, page].map(|it| String::from_utf8(it).unwrap()) {
            let escaped = r"&lt;script&gt;&quot;a&quot; &amp; ]]&gt;\u{1b}[31m\u{0}\u{202e}";
            assert!(written.contains(escaped), "{written}");
            for raw in ["<script", "\"a\"", "]]>", "\x1b", "\0", "\u{202e}"] {
                assert!(!written.contains(raw), "{raw:?} in {written}");
            }
        }
    }
}
