//! The trace and the log of a call that a client made, and no case.

use std::cell::LazyCell;

use sweet_stage::holochain::prelude::DnaHash;
use sweet_stage::{Member, Trace, TraceEvent};

use super::log::log_line;
use super::short;
use super::words::{Setting, Words};
use crate::app::App;
use crate::value::{Names, Value, cut};

const LOG_LINES: usize = 100;
const LINE_LETTERS: usize = 1000;

/// What a zome did for a client, in lines of text.
#[derive(Debug, serde::Serialize)]
pub struct ServedCall {
    trace: Vec<String>,
    /// Its last lines.
    log: Vec<String>,
}

struct Served<'a> {
    app: &'a App,
    members: &'a [Member],
    names: Names,
}

impl ServedCall {
    /// `app` is the hApp that was called, and `members` are all the agents of its network.
    pub fn of(trace: &Trace, app: &App, members: &[Member]) -> Self {
        let served = Served {
            app,
            members,
            names: names_of(members),
        };
        let lines = short::lines(&Words(&served), &trace.events).into_iter();
        Self {
            trace: lines
                .map(|(depth, text)| "  ".repeat(depth) + &text)
                .collect(),
            log: Self::log_of(trace, members),
        }
    }

    /// The last lines that were logged in a trace, each with its agent.
    pub fn log_of(trace: &Trace, members: &[Member]) -> Vec<String> {
        let logged = Vec::from_iter(
            trace
                .events
                .iter()
                .filter(|it| it.host_function == Some("trace")),
        );
        let names = LazyCell::new(|| names_of(members));
        let line = |event: &&TraceEvent| {
            let line = names.in_text(&cut(&log_line(event).1, LINE_LETTERS));
            format!("{}: {line}", event.site.agent)
        };
        logged[logged.len().saturating_sub(LOG_LINES)..]
            .iter()
            .map(line)
            .collect()
    }
}

fn names_of(members: &[Member]) -> Names {
    let mut names = Names::default();
    for member in members {
        names.label(member.key().get_raw_39(), format!("<{}>", member.name()));
    }
    names
}

impl Setting for Served<'_> {
    const WAY_TO_MORE: &'static str = "";

    fn app(&self) -> &App {
        self.app
    }

    fn names(&self) -> &Names {
        &self.names
    }

    fn dna_of(&self, agent: &str, role: &str) -> Option<DnaHash> {
        let member = self.members.iter().find(|it| it.name() == agent)?;
        let (_, cell) = member.cells().iter().find(|it| it.0 == role)?;
        Some(cell.dna_hash().clone())
    }

    fn author_of(&self, _: &Value) -> Option<&str> {
        None
    }
}
