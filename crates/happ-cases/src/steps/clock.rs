//! `advance_time`.

use std::time::Duration;

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words, parse_duration};
use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use dance_report::words::counted;

use super::definition::{StepDefinition, Writing};
use super::reader::StepReader;
use crate::play::{Player, SCHEDULED, or_fail};
use crate::term::Term;
use crate::value::NOW;

/// Moves the clock, and runs what was scheduled for that time.
#[derive(Clone, Debug)]
pub struct AdvanceTime(pub Duration);

impl StepDefinition for AdvanceTime {
    fn words() -> Words {
        &[("advance_time", &[])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let time = step.subject.text().and_then(parse_duration);
        let what = "a time above zero with one unit, such as 500ms, 30s, 90m, 2h, 3d or 1w";
        time.or_else(|| case.reader.expected(&step.subject, what))
            .map(Self)
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        vec![("advance_time", spelt(self.0))]
    }

    fn describe(&self) -> String {
        format!("move the clock by {}", spelt(self.0))
    }

    fn play(&self, player: &mut Player) -> Checked {
        let moved = player.cast.advance_time(self.0);
        let ran = match moved.as_ref().map_or(0, |it| *it) {
            0 => String::new(),
            runs => format!(", after {}", counted(runs, "scheduled call")),
        };
        let text = format!("the clock stands at {}{ran}", or_fail(player.cast.now())?);
        player.note(MomentKind::Network, [None; 2], text, None);
        player.count_scheduled_runs();
        player.collect_incidents(None)?;
        player.collect_signals_of(SCHEDULED, player.history.step, or_fail(moved)?)
    }

    fn needs_scripted_network(&self, _: bool) -> Option<&'static str> {
        Some("moves the clock")
    }

    fn fits_in_a_template(&self) -> bool {
        true
    }

    fn waits_for_the_last_call(&self) -> bool {
        false
    }
}

/// In the largest unit that it is a whole number of.
fn spelt(time: Duration) -> String {
    let units = [("d", 86_400), ("h", 3600), ("m", 60)];
    let is_whole =
        |it: &(&str, u64)| time.subsec_nanos() == 0 && time.as_secs().is_multiple_of(it.1);
    let unit = units.into_iter().find(is_whole);
    unit.map_or(format!("{time:?}"), |(name, size)| {
        format!("{}{name}", time.as_secs() / size)
    })
}

/// Says that a step reads the clock, if any of its terms has `$now`.
pub(super) fn read_by<'a>(
    terms: impl IntoIterator<Item = &'a Term>,
    has_own_now: bool,
) -> Option<&'static str> {
    let has_now = |term: &Term| term.names().iter().any(|it| it.root == NOW);
    (!has_own_now && terms.into_iter().any(has_now)).then_some("reads the clock")
}
