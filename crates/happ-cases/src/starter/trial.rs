//! Tries a few steps of a first case, and says how they went.

use std::sync::Arc;

use dance_engine::case_file::read_cases;
use dance_report::{CaseReport, Verdict};
use dance_source::yaml;
use parking_lot::Mutex;

use crate::run_context::RunContext;
use crate::runner::PlannedCase;
use crate::script::Script;
use crate::value::Value;

/// What a trial's last call did.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) writes: Vec<String>,
    pub(super) result: Option<Value>,
}

/// Why a trial failed.
pub(super) enum TrialError {
    /// Another input may do better.
    Input(String),
    /// No input should make a zome do this.
    Fault(String),
}

pub(super) type Trial = (String, Result<Seen, TrialError>);

/// Plays the steps as a case file has them, so that what is written is what passed.
pub(super) fn attempt(context: &Arc<RunContext>, steps: String) -> Trial {
    let text = format!(
        "version: 1\ncases:\n  - name: trial\n    deadline: 10s\n    steps:\n{steps}        as: last\n"
    );
    let script = yaml::read_text("trial", &text, read_cases::<Script>)
        .ok()
        .and_then(|mut it| it.pop());
    let Some((script, _)) = script else {
        return (
            steps,
            Err(TrialError::Input(
                "no input could be written for it".to_owned(),
            )),
        );
    };
    let seen = Arc::new(Mutex::new(Seen::default()));
    let kept = seen.clone();
    let planned = PlannedCase {
        body: Some(Arc::new(move |player, _, _| {
            let history = &player.borrow().history;
            let writes = history.writes.iter().filter(|it| it.step == history.step);
            *kept.lock() = Seen {
                writes: writes.map(|it| it.content.kind.word().to_owned()).collect(),
                result: history.names.whole("last").cloned(),
            };
        })),
        ..PlannedCase::new(context.clone(), script)
    };
    let (report, notes) = planned.play();
    let ending = match report.verdict() == Verdict::Passed {
        true => Ok(std::mem::take(&mut *seen.lock())),
        false if notes.has_a_fault => Err(TrialError::Fault(why(&report))),
        false => Err(TrialError::Input(why(&report))),
    };
    (steps, ending)
}

fn why(report: &CaseReport) -> String {
    let message = report.failure().and_then(|it| it.message.as_deref());
    format!(
        "with this input, {}",
        message
            .and_then(|it| it.lines().next())
            .unwrap_or("it failed")
    )
}
