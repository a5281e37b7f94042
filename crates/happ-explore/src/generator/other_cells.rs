//! The tactics that call another agent's cell, with no secret.

use happ_cases::play::WriteKind;
use sweet_stage::CallError;

use super::prerequisites::about;
use super::state::Generator;
use crate::input::InputHints;
use crate::planned_step::{PlannedCall, PlannedStep};

const KNOCKS: usize = 12;

impl Generator<'_> {
    /// Learns which functions let a stranger in. A call that is not let in costs next to nothing.
    pub(super) fn knock(&mut self) -> Option<()> {
        self.catch_up();
        let stranger = self.stranger();
        let on = Some(self.other_than(stranger));
        for _ in 0..KNOCKS {
            let closed = self.knowledge.those(|it| !it.is_open);
            let (function, _) = self.seldom_used(closed.into_iter().map(|it| ("knock", it, 0)))?;
            let draft = self.draft(function, stranger, &InputHints::default());
            let call = PlannedCall {
                on,
                ..self.plan_call(function, stranger, &draft)
            };
            let answer = self.play_aside(PlannedStep::Call(call.clone()), &call)?;
            self.knowledge.functions[function].is_open =
                !matches!(answer.error, Some(CallError::Unauthorized { .. }));
            // A grant seldom changes, so one knock counts for several.
            *self
                .knowledge
                .uses
                .entry(("knock", function, 0))
                .or_default() += 4;
        }
        Some(())
    }

    /// The owner makes a thing that an open function changes, or a private one that it may tell of.
    pub(super) fn call_an_open_function(&mut self) -> Option<()> {
        let (explored, mut all) = (self.explored, Vec::new());
        for function in self.knowledge.those(|it| it.is_open) {
            let profile = &self.knowledge.functions[function];
            let changed = profile
                .writes
                .iter()
                .filter(|it| !matches!(it.0, WriteKind::Create | WriteKind::CreateLink));
            let changed = Vec::from_iter(changed.map(|it| &it.1));
            let is_at_risk = |at: &usize| {
                changed.contains(&&explored.types[*at])
                    || (profile.is_a_read() && explored.app().is_private(&explored.types[*at]))
            };
            all.extend(
                (0..explored.types.len())
                    .filter(is_at_risk)
                    .map(|it| ("open grant", function, it)),
            );
        }
        let (function, subject) = self.seldom_used(all)?;
        let (subject, stranger) = (&explored.types[subject], self.stranger());
        let (owner, kind) = (self.other_than(stranger), subject.making());
        let made = self
            .write((kind, subject), owner, InputHints::default(), 0)?
            .call;
        let draft = self.draft(function, owner, &about(made.id));
        self.make(
            PlannedCall {
                on: Some(owner),
                ..self.plan_call(function, stranger, &draft)
            },
            None,
        )
        .map(drop)
    }
}
