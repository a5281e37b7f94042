//! Words for what went wrong in a zome, where no client saw it.

use serde::Serialize;
use sweet_stage::{Incident, IncidentKind};

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    text: String,
    /// On Holochain a write would be lost, and here it is kept. So no test can be left to notice.
    fails_the_test: bool,
}

/// None for what a failed call has shown its client, or will be told as its callback's failure.
pub fn fault_in(incident: &Incident) -> Option<Fault> {
    let (site, fails_the_test) = (
        &incident.site,
        matches!(incident.kind, IncidentKind::RacesWith(_)),
    );
    let text = match &incident.kind {
        IncidentKind::CallbackFailed(error) => format!("{site} failed: {error}"),
        IncidentKind::NotFound => format!("a zome called {site}, which does not exist"),
        IncidentKind::BadInput => {
            format!("a zome called {site} with an input that it cannot decode")
        }
        IncidentKind::RacesWith(other) => format!(
            "{site} and {other} both write to one chain in strict order; Holochain runs them side by \
             side, so one can lose its writes"
        ),
        IncidentKind::LoggedError(text) => format!("{site} logged an error: {text}"),
        IncidentKind::Panicked(_)
        | IncidentKind::OutOfInstructions(_)
        | IncidentKind::OutOfMemory(_)
        | IncidentKind::TooDeep(_) => return None,
    };
    Some(Fault {
        text,
        fails_the_test,
    })
}
