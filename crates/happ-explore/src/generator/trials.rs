//! Asks what peers would make of a forgery, and forges those that they would accept.
//!
//! A forgery that peers refuse has its agent blocked. So each is first tried with nothing written.

use happ_cases::forgery::ForgedWrite;
use happ_cases::play::{Write, is_undecoded};
use sweet_stage::PeerValidation;

use super::state::Generator;
use crate::planned_step::PlannedStep;
use crate::session::StepError;

/// So many forgeries of one kind are really made, which is enough for a finding.
const MADE_OF_A_KIND: usize = 3;

/// What peers would make of a forgery.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// None if its entry does not decode, or it can never be judged.
    pub(super) is_accepted: Option<bool>,
    /// Its agent has no claim to the write that it is made from.
    pub(super) is_by_a_stranger: bool,
}

impl Generator<'_> {
    /// The agents must agree. One at which `validate` would give no answer is forged at once, and ends the case.
    pub(super) fn trial(&mut self, forgery: &ForgedWrite, model: &Write) -> Option<Trial> {
        (!self.is_over).then_some(())?;
        let tried = self.session.try_forgery(forgery, model);
        self.is_over = matches!(tried, Err(StepError::Hung));
        let tried = tried.map_err(|it| self.note_trouble("a forgery", it));
        self.take_probes(None);
        let (verdict, is_by_a_stranger) = tried.ok()?;
        let is_accepted = match &verdict {
            PeerValidation::Accepted => Some(true),
            PeerValidation::Refused { reason, .. } => {
                (forgery.entry.is_none() || !is_undecoded(reason)).then_some(false)
            }
            _ => None,
        };
        if matches!(verdict, PeerValidation::Failed { .. })
            && self.is_due("a forgery with no verdict", model)
        {
            self.forge(forgery.clone());
            self.is_over = true;
        }
        Some(Trial {
            is_accepted,
            is_by_a_stranger,
        })
    }

    /// Whether such a forgery of the model's type is still worth making. If so, it counts as made.
    pub(super) fn is_due(&mut self, kind: &'static str, model: &Write) -> bool {
        let subject = self
            .explored
            .types
            .iter()
            .position(|it| Some(it) == model.content.subject.as_ref());
        let made = self
            .knowledge
            .uses
            .entry((kind, subject.unwrap_or(0), 0))
            .or_default();
        *made += 1;
        *made <= MADE_OF_A_KIND
    }

    /// Gives the write if peers accept it. If they do not, the case ends.
    pub(super) fn forge(&mut self, forgery: ForgedWrite) -> Option<Write> {
        let seen = self.play(PlannedStep::Forge(self.next_id(), forgery.into()));
        let forged = seen
            .map_err(|it| self.note_trouble("a forgery", it))
            .ok()
            .and_then(|it| it.forged);
        self.is_over |= forged.is_none();
        self.take_probes(None);
        forged
    }
}
