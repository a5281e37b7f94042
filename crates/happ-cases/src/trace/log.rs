//! The lines that zomes log, each with its step and its agent.

use sweet_stage::TraceEvent;

use super::words::value_of;
use crate::play::Player;
use crate::value::cut;

/// Of one step's log, from its end.
const LINES_KEPT: usize = 1000;
const LINE_LETTERS: usize = 4000;
const LEVELS: [&str; 6] = ["off", "error", "warn", "info", "debug", "trace"];

/// Gives the case's log the lines among these events, down to the level of `WASM_LOG` or else `debug`.
pub(super) fn tell(player: &Player, events: &[TraceEvent]) {
    let logged = Vec::from_iter(events.iter().filter(|it| it.host_function == Some("trace")));
    if logged.is_empty() {
        return;
    }
    let setting = std::env::var("WASM_LOG").unwrap_or_default();
    let wanted = setting
        .split([',', '='])
        .filter_map(rank)
        .max()
        .or(rank("debug"));
    let lines = logged.into_iter().map(|it| (&it.site.agent, log_line(it)));
    let lines = Vec::from_iter(lines.filter(|it| it.1.0 <= wanted));
    for (agent, (_, text)) in &lines[lines.len().saturating_sub(LINES_KEPT)..] {
        let (step, text) = (
            player.history.step,
            player.history.names.in_text(&cut(text, LINE_LETTERS)),
        );
        text.lines()
            .for_each(|line| dance_engine::log::note(format!("step {step}, {agent}: {line}")));
    }
}

fn rank(level: &str) -> Option<usize> {
    LEVELS.iter().position(|it| it.eq_ignore_ascii_case(level))
}

/// The rank of its level, and its text, as in `DEBUG src/posts.rs:12 listing`.
pub(super) fn log_line(event: &TraceEvent) -> (Option<usize>, String) {
    let Some(line) = value_of(&event.input) else {
        return (None, "(a line that was too long to keep)".to_owned());
    };
    let [level, text] = ["level", "msg"].map(|it| line[it].as_str().unwrap_or_default());
    // It begins `MODULE:FILE:LINE`, of which the module says little.
    let first = text
        .split(' ')
        .next()
        .unwrap_or_default()
        .replace("::", "..");
    let module = first.find(':').filter(|_| first.matches(':').count() >= 2);
    (
        rank(level),
        format!("{level} {}", &text[module.map_or(0, |it| it + 1)..]),
    )
}
