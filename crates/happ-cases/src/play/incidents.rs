//! Takes in what the network has seen of the zomes.

use dance_engine::player::Checked;
use sweet_stage::{CallError, IncidentKind};

use super::call_failure::gist;
use super::effects::{CaseWarning, SeenIncident};
use super::player::{Player, or_fail};
use crate::play::{LOGS_ERROR, SIGNAL_BURST};
use crate::value::cut;

const WARNINGS_KEPT: usize = 10;
const LINE_LETTERS: usize = 400;
/// Holochain's channel to an app's clients holds this many, and drops the oldest.
const SIGNALS_HELD: usize = 64;

/// A client's call that has just ended.
pub(crate) struct Ended<'a> {
    pub(super) agent: &'a str,
    pub(super) zome: &'a str,
    pub(super) function: &'a str,
    pub(super) error: Option<&'a CallError>,
}

impl Player {
    /// Takes in the network's incidents. Gives whether a function trapped, was not there or could not
    /// decode its input, since no failure of the call `made` is then its own.
    pub(crate) fn collect_incidents(&mut self, made: Option<Ended<'_>>) -> Checked<bool> {
        let trap = made.as_ref().and_then(|made| match made.error {
            Some(CallError::Trap { message, .. }) => Some((made, message)),
            _ => None,
        });
        let (call, mut seen) = (made.as_ref().map(|it| it.function.to_owned()), Vec::new());
        self.collect_callback_writes()?;
        let held = std::mem::take(&mut self.held_incidents);
        for incident in held.into_iter().chain(or_fail(self.cast.take_incidents())?) {
            let site = incident.site;
            if let IncidentKind::LoggedError(line) = &incident.kind {
                let message = format!("{site} logged an error: {}", cut(line, LINE_LETTERS));
                self.warning(
                    LOGS_ERROR,
                    format!("{} {}", site.function, gist(line)),
                    message,
                );
                continue;
            }
            let is_it =
                |made: &Ended<'_>| made.agent == site.agent && made.function == site.function;
            seen.push(SeenIncident {
                is_direct: trap.is_some_and(|it| is_it(it.0)),
                agent: site.agent,
                zome: site.zome,
                function: site.function,
                kind: incident.kind,
                call: call.clone(),
            });
        }
        // Holochain's own ribosome tells of no incident.
        if let Some((made, message)) = trap.filter(|_| !seen.iter().any(SeenIncident::is_a_fault)) {
            seen.push(SeenIncident {
                agent: made.agent.to_owned(),
                zome: made.zome.to_owned(),
                function: made.function.to_owned(),
                kind: IncidentKind::Panicked(message.clone()),
                call,
                is_direct: true,
            });
        }
        let has_nested_fault = seen.iter().any(SeenIncident::is_a_fault);
        self.effects.incidents.extend(seen);
        Ok(has_nested_fault)
    }

    /// Takes in the signals of so many `runs` of a function, as those of `step`, and warns if a client would lose some.
    pub(crate) fn collect_signals_of(
        &mut self,
        function: &str,
        step: usize,
        runs: usize,
    ) -> Checked {
        let (count, agent) = self.collect_signals(step)?;
        if count > SIGNALS_HELD * runs.max(1) {
            let message = format!(
                "{function} sends {agent} {count} signals at once, and Holochain holds only {SIGNALS_HELD} for a client, so one that lags loses some"
            );
            self.warning(SIGNAL_BURST, function.to_owned(), message);
        }
        Ok(())
    }

    fn warning(&mut self, word: &str, subject: String, message: String) {
        let warnings = &mut self.history.warnings;
        let alike = || warnings.iter().filter(|it| it.word == word);
        if alike().count() < WARNINGS_KEPT && alike().all(|it| it.subject != subject) {
            warnings.push(CaseWarning {
                word: word.to_owned(),
                message,
                step: self.history.step,
                origin: self.origin.clone(),
                subject,
            });
        }
    }
}
