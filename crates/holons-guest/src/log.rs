//! Carries the guest's log lines out of WASM.
//!
//! Holochain prints what a zome traces through a subscriber of its own, which `RUST_LOG` does not
//! govern. So the lines travel beside the response, and the host logs them again.

use std::fmt::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use holons_model::{DanceResponse, DanceResponseEnvelope, HolonError, SessionStateWire, decode};
use serde::{Deserialize, Serialize};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Metadata, Subscriber, span};

/// A dance returns no more lines than this, and then one that counts the rest.
const MAX_LINES: usize = 200;

/// A [`DanceResponseEnvelope`] with one more field, which a client is free to ignore.
#[derive(Serialize, Deserialize)]
pub(super) struct DanceReply {
    pub response: DanceResponse,
    pub session: Option<SessionStateWire>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<LogLine>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LogLine {
    level: String,
    text: String,
}

/// Decodes what the zome function `dance_adapter` returned, and logs the guest's lines under the
/// target `holons_guest`.
pub fn read_dance_reply(bytes: &[u8]) -> Result<DanceResponseEnvelope, HolonError> {
    let DanceReply {
        response,
        session,
        log,
    } = decode(bytes)?;
    for LogLine { level, text } in log {
        match level.parse() {
            Ok(Level::ERROR) => tracing::error!(target: "holons_guest", "{text}"),
            Ok(Level::WARN) => tracing::warn!(target: "holons_guest", "{text}"),
            Ok(Level::INFO) => tracing::info!(target: "holons_guest", "{text}"),
            _ => tracing::debug!(target: "holons_guest", "{text}"),
        }
    }
    Ok(DanceResponseEnvelope { response, session })
}

/// Runs `dance`, and returns what it logged at `DEBUG` or above.
pub(super) fn collect_lines<T>(dance: impl FnOnce() -> T) -> (T, Vec<LogLine>) {
    let collector = Arc::new(Collector::default());
    let result = tracing::subscriber::with_default(Arc::clone(&collector), dance);
    let mut collected = collector.0.lock().unwrap_or_else(PoisonError::into_inner);
    let Collected { mut lines, dropped } = std::mem::take(&mut *collected);
    if dropped > 0 {
        let text = format!("{dropped} more lines were dropped");
        lines.push(LogLine {
            level: Level::DEBUG.to_string(),
            text,
        });
    }
    (result, lines)
}

#[derive(Default)]
struct Collector(Mutex<Collected>);

#[derive(Default)]
struct Collected {
    lines: Vec<LogLine>,
    dropped: usize,
}

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::DEBUG
    }

    fn event(&self, event: &Event<'_>) {
        let mut collected = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if collected.lines.len() == MAX_LINES {
            collected.dropped += 1;
            return;
        }
        let mut line = LogLine {
            level: event.metadata().level().to_string(),
            text: String::new(),
        };
        event.record(&mut line);
        collected.lines.push(line);
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
}

impl Visit for LogLine {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let gap = if self.text.is_empty() { "" } else { " " };
        // Writing to a `String` cannot fail.
        let _ = match field.name() {
            "message" => write!(self.text, "{gap}{value:?}"),
            name => write!(self.text, "{gap}{name}={value:?}"),
        };
    }
}

#[cfg(test)]
mod tests {
    use holons_model::{ResponseBody, encode};

    use super::*;

    #[test]
    fn the_host_logs_the_lines_that_the_guest_logged() {
        let log_some = || {
            tracing::warn!(holons = 2, "saved");
            tracing::trace!("too fine to carry");
        };
        let reply = DanceReply {
            response: Ok(ResponseBody::None).into(),
            session: None,
            log: collect_lines(log_some).1,
        };
        let bytes = encode(&reply).unwrap();

        let (envelope, logged_again) = collect_lines(|| read_dance_reply(&bytes));

        assert_eq!(envelope, decode(&bytes));
        let expected = LogLine {
            level: "WARN".into(),
            text: "saved holons=2".into(),
        };
        assert_eq!(logged_again, [expected]);
    }

    #[test]
    fn lines_past_the_limit_are_counted() {
        let ((), lines) =
            collect_lines(|| (0..MAX_LINES + 3).for_each(|_| tracing::info!("again")));
        assert_eq!(lines.len(), MAX_LINES + 1);
        assert_eq!(lines[MAX_LINES].text, "3 more lines were dropped");
    }
}
