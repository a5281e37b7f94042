//! What the zomes did in a step, in the case's own names: the trace, the log, and what lies near a
//! read that found nothing.

mod earlier;
mod hashes;
mod host_calls;
mod log;
mod near;
mod runs;
mod served;
mod short;
mod words;

use dance_report::Failure;
use dance_report::timeline::TraceLine;

use crate::play::Player;
pub use served::ServedCall;
use words::Words;

/// Of a step that failed, unless every trace was asked for. They are its last.
const LINES_KEPT: usize = 2000;

impl Player {
    /// Ends the step in hand. Its zomes' lines go to the case's log, and its trace onto the timeline
    /// if it has failed or that was asked for. The failure learns what the trace explains.
    pub(crate) fn tell_trace(&mut self, failure: Option<&mut Failure>) {
        self.collect_trace();
        let (trace, step) = (std::mem::take(&mut self.trace), self.history.step);
        log::tell(self, &trace.events);
        if failure.is_none() && !self.tells_every_trace {
            return self.earlier_reads.keep(step, trace.events);
        }
        hashes::name_writes(self, &trace.events);
        hashes::name_paths(self, &trace.events);
        let (words, events) = (Words(self), &trace.events[..]);
        let line = |(depth, text)| TraceLine { step, depth, text };
        let first = match self.tells_every_trace {
            true => 0,
            false => events.len().saturating_sub(LINES_KEPT),
        };
        let gap = |count: usize, when: &str| {
            (count > 0).then(|| (0, format!("… {count} {when} lines were not kept")))
        };
        let all = events[first..].iter().map(|it| (it.depth, words.line(it)));
        let all = gap(first, "earlier")
            .into_iter()
            .chain(all)
            .chain(gap(trace.omitted, "later"));
        let (all, mut short) = (Vec::from_iter(all.map(line)), Vec::new());
        if let Some(failure) = failure {
            failure.hints.extend(near::hints(&words, events));
            failure.hints.extend(earlier::hint(&words, events));
            if !self.tells_every_trace {
                short.extend(short::lines(&words, events).into_iter().map(line));
            }
        }
        self.history.untold.trace.extend(all);
        self.history.untold.short_trace.extend(short);
        self.earlier_reads.keep(step, trace.events);
    }
}
