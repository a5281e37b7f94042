//! Tries a few steps of a first case, and says how they went.

use std::sync::Arc;

use dance_engine::case_file::read_cases;
use dance_report::{CaseReport, Verdict};
use dance_source::yaml;
use parking_lot::Mutex;

use crate::runner::Booking;
use crate::step::Script;
use crate::value::Value;
use crate::venue::Venue;

/// What a trial's last call did.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) writes: Vec<String>,
    pub(super) result: Option<Value>,
}

/// Why a trial failed.
pub(super) enum Setback {
    /// Another input may do better.
    Input(String),
    /// No input should make a zome do this.
    Fault(String),
}

pub(super) type Trial = (String, Result<Seen, Setback>);

/// Plays the steps as a case file has them, so that what is written is what passed.
pub(super) fn attempt(venue: &Arc<Venue>, steps: String) -> Trial {
    let text = format!(
        "version: 1\ncases:\n  - name: trial\n    deadline: 10s\n    steps:\n{steps}        as: last\n"
    );
    let script = yaml::read_text("trial", &text, read_cases::<Script>)
        .ok()
        .and_then(|mut it| it.pop());
    let Some((script, _)) = script else {
        return (
            steps,
            Err(Setback::Input(
                "no input could be written for it".to_owned(),
            )),
        );
    };
    let seen = Arc::new(Mutex::new(Seen::default()));
    let kept = seen.clone();
    let booking = Booking {
        body: Some(Arc::new(move |player, _, _| {
            let story = &player.borrow().story;
            let writes = story.writes.iter().filter(|it| it.step == story.step);
            *kept.lock() = Seen {
                writes: writes.map(|it| it.content.kind.word().to_owned()).collect(),
                result: story.names.whole("last").cloned(),
            };
        })),
        ..Booking::new(venue.clone(), script)
    };
    let (report, remarks) = booking.play();
    let ending = match report.verdict() == Verdict::Passed {
        true => Ok(std::mem::take(&mut *seen.lock())),
        false if remarks.has_a_fault => Err(Setback::Fault(why(&report))),
        false => Err(Setback::Input(why(&report))),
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
