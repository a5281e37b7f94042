//! The moments of a case, which its report shows.

use dance_report::timeline::{Moment, MomentKind, Timeline};

use super::history::History;
use super::player::Player;
use crate::term::Term;
use crate::value::{Value, cut, show};

const MOMENT_LETTERS: usize = 240;

impl Player {
    /// Whether a term needs the result of a call that has failed. If so, the timeline says it.
    pub(crate) fn leaves_out<'a>(
        &mut self,
        agent: &str,
        what: &str,
        terms: impl IntoIterator<Item = &'a Term>,
    ) -> bool {
        let is_lacking = terms
            .into_iter()
            .any(|it| matches!(it.value(&self.history.names), Ok(None)));
        if is_lacking {
            let text = format!("{what} is left out: it needs a result that there is not");
            self.note(MomentKind::Refusal, [Some(agent), None], text, None);
        }
        is_lacking
    }

    /// `place` is the agent, and the one that it came from.
    pub(crate) fn note(
        &mut self,
        kind: MomentKind,
        place: [Option<&str>; 2],
        text: impl Into<String>,
        value: Option<Value>,
    ) {
        let [agent, from] = place.map(|it| it.map(str::to_owned));
        let (step, text) = (self.history.step, text.into());
        self.moments.push((
            Moment {
                step,
                kind,
                agent,
                from,
                text,
            },
            value,
        ));
    }

    /// What has happened since this was last asked.
    pub(crate) fn take_timeline(&mut self) -> Timeline {
        let mut timeline = std::mem::take(&mut self.history.untold);
        timeline.agents = self
            .cast
            .agents()
            .iter()
            .map(|it| it.name().to_owned())
            .collect();
        for (mut moment, value) in self.moments.drain(..) {
            let value = value
                .map(|it| show(&it, &self.history.names))
                .unwrap_or_default();
            let text = format!("{} {value}", self.history.names.in_text(&moment.text));
            moment.text = cut(text.trim(), MOMENT_LETTERS);
            timeline.moments.push(moment);
        }
        timeline
    }

    /// Ends a set-up. Each case that starts from it tells its timeline.
    pub(crate) fn into_history(mut self) -> History {
        self.history.untold = self.take_timeline();
        self.history
    }
}
