//! Whether a control ended as it must.

use dance_report::{CaseReport, Verdict};

/// A control's name, and what went wrong with it.
pub type Outcome = (String, Result<(), String>);

/// `evidence` is words of the report, so that failing for another reason does not count. The
/// excerpt of the control's own line is no evidence.
pub fn judge(report: CaseReport, verdict: Verdict, evidence: &str) -> Result<(), String> {
    let report = report.with_rerun("dance self-test");
    let text = report.to_string();
    let mut lines = text.lines().filter(|it| !it.contains(" | "));
    match report.verdict() == verdict && lines.any(|it| it.contains(evidence)) {
        true => Ok(()),
        false => Err(format!(
            "expected {verdict:?}, saying {evidence:?}, and got:\n{text}"
        )),
    }
}
