//! Tracing: `RUST_LOG` for the terminal, and a log of its own for each case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Once;

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{EnvFilter, Targets};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::replace_ids;

struct Sink {
    send: Box<dyn Fn(String)>,
    names: HashMap<Vec<u8>, String>,
}

thread_local! {
    /// Each case has a thread of its own, so the thread tells whose line an event is.
    static SINK: RefCell<Option<Sink>> = const { RefCell::new(None) };
}

/// Installs the subscriber, once. A program that has its own keeps it.
pub fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let ours = Targets::new().with_target("holons", Level::INFO);
        let terminal = EnvFilter::try_from_default_env().ok().map(|filter| {
            tracing_subscriber::fmt::layer()
                .with_writer(std::io::stderr)
                .with_filter(filter)
        });
        let subscriber = tracing_subscriber::registry()
            .with(CaseLog.with_filter(ours))
            .with(terminal);
        let _ = tracing::subscriber::set_global_default(subscriber);
    });
}

/// Sends this thread's lines to `sink`, until the result is dropped.
pub(crate) fn capture(sink: impl Fn(String) + 'static) -> Capture {
    SINK.set(Some(Sink {
        send: Box::new(sink),
        names: HashMap::new(),
    }));
    Capture
}

pub(crate) struct Capture;

impl Drop for Capture {
    fn drop(&mut self) {
        SINK.set(None);
    }
}

/// Adds a line of the runner's own to the case's log, whoever's subscriber is installed.
pub fn note(line: String) {
    tracing::info!(target: "dance_test", "{line}");
    send(|| line);
}

/// From now on, this case's log shows `name` in place of `id`. `RUST_LOG` still shows the id.
pub fn name(id: Vec<u8>, name: &str) {
    SINK.with_borrow_mut(|sink| {
        if let Some(sink) = sink {
            sink.names.insert(id, name.to_owned());
        }
    });
}

fn send(line: impl FnOnce() -> String) {
    let _ = SINK.try_with(|sink| {
        if let Some(sink) = &*sink.borrow() {
            (sink.send)(replace_ids(&line(), |id| sink.names.get(id).cloned()));
        }
    });
}

struct CaseLog;

impl<S: Subscriber> Layer<S> for CaseLog {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        send(|| {
            let target = event.metadata().target();
            let mut line = format!("{}:", target.split("::").next().unwrap_or(target));
            event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
                let _ = match field.name() {
                    "message" => write!(line, " {value:?}"),
                    name => write!(line, " {name}={value:?}"),
                };
            });
            line
        });
    }
}
