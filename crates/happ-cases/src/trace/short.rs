//! The part of a step's trace that a failure shows by default.

use dance_report::words::counted;
use sweet_stage::TraceEvent;

use super::runs::is_valid;
use super::words::{Setting, Words};

const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 14;
/// The hdk asks for these all the time, and the log has its own place.
const ROUTINE: [&str; 5] = ["zome_info", "agent_info", "dna_info", "call_info", "trace"];

enum Line<'a> {
    Event(&'a TraceEvent),
    /// So many runs of `validate` that passed, of which this is the first.
    Valid(&'a TraceEvent, usize),
}

/// Each with its depth. It leaves out what went well and is seldom the cause: an `init`, the inside
/// of a `validate`, a `post_commit` that did nothing, and routine calls to the host.
pub(super) fn lines<S: Setting>(
    words: &Words<'_, S>,
    events: &[TraceEvent],
) -> Vec<(usize, String)> {
    // A cell without an `init` callback still validates the end of its init, before its first call.
    let first_call = events
        .iter()
        .position(|it| it.depth == 0 && !is_of_init(it));
    let is_idle = |it: &usize| events[..*it].iter().all(|it| it.depth > 0 || is_valid(it));
    let (mut kept, mut rest) = (
        Vec::new(),
        &events[first_call.filter(is_idle).unwrap_or(0)..],
    );
    while let Some((event, later)) = rest.split_first() {
        let inside = later.iter().take_while(|it| it.depth > event.depth).count();
        let has_ended_well = matches!(event.result, Some(Ok(_)));
        let is_idle = match (event.host_function, &*event.site.function) {
            (Some(function), _) => ROUTINE.contains(&function),
            (None, "init") => later[inside..]
                .iter()
                .any(|it| it.depth == 0 && !is_of_init(it)),
            (None, "post_commit") => later[..inside].iter().all(is_routine),
            (None, _) => false,
        };
        rest = &later[inside..];
        match kept.last_mut() {
            _ if has_ended_well && is_idle => rest = after_its_validation(event, rest),
            Some(Line::Valid(first, count))
                if is_valid(event) && first.site == event.site && first.depth == event.depth =>
            {
                *count += 1
            }
            _ if is_valid(event) && event.site.function == "validate" => {
                kept.push(Line::Valid(event, 1))
            }
            _ => {
                kept.push(Line::Event(event));
                rest = later;
            }
        }
    }
    let write = |line: &Line<'_>| match line {
        Line::Event(event) => (event.depth, words.line(event)),
        Line::Valid(first, count) => (
            first.depth,
            format!(
                "{}: validate -> Valid, for {}",
                first.site.agent,
                counted(*count, "op")
            ),
        ),
    };
    let hidden = kept.len().saturating_sub(FIRST_LINES + LAST_LINES);
    if hidden < 2 {
        return kept.iter().map(write).collect();
    }
    let gap = (1, format!("… {hidden} more lines{}", S::WAY_TO_MORE));
    let (first, last) = (&kept[..FIRST_LINES], &kept[FIRST_LINES + hidden..]);
    first
        .iter()
        .map(write)
        .chain([gap])
        .chain(last.iter().map(write))
        .collect()
}

fn is_routine(event: &TraceEvent) -> bool {
    event.host_function.is_some_and(|it| ROUTINE.contains(&it))
}

/// Whether a run that follows an `init` is still a part of it, and not the call.
fn is_of_init(event: &TraceEvent) -> bool {
    ["init", "validate", "post_commit"].contains(&&*event.site.function)
}

/// An `init` that is left out takes with it the runs that judge its writes, and follow them.
fn after_its_validation<'a>(event: &TraceEvent, rest: &'a [TraceEvent]) -> &'a [TraceEvent] {
    let is_init =
        event.host_function.is_none() && event.site.function == "init" && event.depth == 0;
    let is_a_part =
        |it: &&TraceEvent| it.depth > 0 || (is_of_init(it) && matches!(it.result, Some(Ok(_))));
    &rest[rest
        .iter()
        .take_while(|it| is_init && is_a_part(it))
        .count()..]
}
