//! What a step has set off that its result does not show.

use serde::{Deserialize, Serialize};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{Arrival, CallError, IncidentKind};

use super::call::Made;
use super::player::{Player, staged};
use super::refusal::gist;
use crate::engine::Origin;
use crate::engine::player::Checked;
use crate::happ::check_kind::LOGS_ERROR;
use crate::happ::value::cut;

const CAUTIONS_KEPT: usize = 10;
const LINE_LETTERS: usize = 400;

#[derive(Default)]
pub(crate) struct Aftermath {
    pub(crate) sightings: Vec<Sighting>,
    /// The arrivals that were refused.
    pub(crate) refusals: Vec<Arrival>,
    /// The refused actions that an `expect_refusals` has counted.
    pub(crate) counted: Vec<ActionHash>,
    /// The step was an agreement of all agents.
    pub(crate) has_agreed: bool,
}

/// An incident in one agent's function or callback.
pub(crate) struct Sighting {
    pub(crate) agent: String,
    pub(crate) zome: String,
    pub(crate) function: String,
    pub(crate) kind: IncidentKind,
    /// The function whose call set it off, if a call did.
    pub(crate) call: Option<String>,
    /// It is of that function itself, and ended the call.
    pub(crate) is_direct: bool,
}

/// A warning, should the case pass.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Caution {
    /// By which a case allows it.
    pub(crate) word: String,
    pub(crate) message: String,
    pub(crate) step: usize,
    pub(crate) origin: Origin,
    /// The same for those that differ in nothing that matters.
    subject: String,
}

impl Player {
    /// Takes in the network's incidents. Gives whether a function trapped, was not there or could not
    /// decode its input, since no failure of the call `made` is then its own.
    pub(super) fn collect_incidents(&mut self, made: Option<&Made>) -> Checked<bool> {
        let trap = made.and_then(|made| match &made.result {
            Err(CallError::Trap { message, .. }) => Some((made, message)),
            _ => None,
        });
        let (call, mut seen) = (made.map(|it| it.call.function.clone()), Vec::new());
        for incident in staged(self.cast.take_incidents())? {
            let site = incident.site;
            if let IncidentKind::LoggedError(line) = &incident.kind {
                let message = format!("{site} logged an error: {}", cut(line, LINE_LETTERS));
                self.caution(
                    LOGS_ERROR,
                    format!("{} {}", site.function, gist(line)),
                    message,
                );
                continue;
            }
            let is_it =
                |made: &Made| made.agent == site.agent && made.call.function == site.function;
            seen.push(Sighting {
                is_direct: trap.is_some_and(|it| is_it(it.0)),
                agent: site.agent,
                zome: site.zome,
                function: site.function,
                kind: incident.kind,
                call: call.clone(),
            });
        }
        // Holochain's own ribosome tells of no incident.
        if let Some((made, message)) = trap.filter(|_| !seen.iter().any(Sighting::is_a_slip)) {
            seen.push(Sighting {
                agent: made.agent.clone(),
                zome: made.zome.code.name.clone(),
                function: made.call.function.clone(),
                kind: IncidentKind::Panicked(message.clone()),
                call,
                is_direct: true,
            });
        }
        let has_slipped = seen.iter().any(Sighting::is_a_slip);
        self.aftermath.sightings.extend(seen);
        Ok(has_slipped)
    }

    pub(super) fn caution(&mut self, word: &str, subject: String, message: String) {
        let cautions = &mut self.story.cautions;
        let alike = || cautions.iter().filter(|it| it.word == word);
        if alike().count() < CAUTIONS_KEPT && alike().all(|it| it.subject != subject) {
            cautions.push(Caution {
                word: word.to_owned(),
                message,
                step: self.story.step,
                origin: self.origin.clone(),
                subject,
            });
        }
    }
}

impl Sighting {
    fn is_a_slip(&self) -> bool {
        match self.kind {
            IncidentKind::Panicked(_)
            | IncidentKind::OutOfInstructions(_)
            | IncidentKind::OutOfMemory(_)
            | IncidentKind::TooDeep(_)
            | IncidentKind::NotFound
            | IncidentKind::BadInput => true,
            IncidentKind::CallbackFailed(_)
            | IncidentKind::RacesWith(_)
            | IncidentKind::LoggedError(_) => false,
        }
    }
}
