//! The cases that have reached something new: what is kept of one, and how a later case goes on from it.

use std::sync::Arc;

use dance_engine::explore::Dice;
use happ_cases::encode::encode;
use happ_cases::steps::StepKind;
use happ_cases::term::{Term, TermKind, flow};

use super::state::{Generator, Played};
use crate::input::InputHints;
use crate::planned_step::{PlannedCall, PlannedStep, id_in, well_formed};
use crate::term_parts::places;

const LONGEST_OPENING: usize = 24;
const VARIATIONS: usize = 4;

impl Generator<'_> {
    /// Plays a case of the author's or of the corpus, and takes its inputs as ones that work.
    pub(crate) fn learn_from(mut self, plan: &Arc<[PlannedStep]>) -> Played {
        for call in self.play_opening(plan) {
            for (place, term) in places(&call.input, String::new()) {
                let label = match &term.kind {
                    TermKind::Name(_) => self.pool.named(term).map(|it| &*it.value_kind.label),
                    TermKind::List(items) => ["no items", "one item", "two items"]
                        .get(items.len())
                        .copied(),
                    TermKind::Value(_) | TermKind::Map(_) | TermKind::Marker(_) => None,
                };
                label.inspect(|it| self.knowledge.functions[call.function].reward(&place, it, 1.0));
            }
        }
        self.agree();
        Played {
            opening: Some(plan.clone()),
            ..self.finish()
        }
    }

    /// Plays an opening, and then some of its calls again, each with one part changed.
    pub(super) fn build_on_an_opening(&mut self) -> Option<()> {
        let count = self.knowledge.openings.len();
        // Later ones lie deeper.
        let place = self.dice.below(count).max(self.dice.below(count));
        let opening = self.knowledge.openings.get(place)?.clone();
        self.play_opening(&opening);
        self.texts_made = 5 * opening.len();
        let calls = Vec::from_iter(opening.iter().filter_map(PlannedStep::as_call));
        for _ in 0..VARIATIONS {
            let call = *calls.get(
                self.dice
                    .below(calls.len())
                    .max(self.dice.below(calls.len())),
            )?;
            let by = if self.dice.percent(20) {
                self.any_agent()
            } else {
                call.by
            };
            let hints = match self.dice.percent(50) {
                true => self.made_odd(call.function, by, InputHints::default(), |_| true),
                false => InputHints::default(),
            };
            let fresh = self.draft(call.function, by, &hints).input;
            let (input, function) = (
                crossed(&call.input, &fresh, &mut self.dice),
                &self.explored.functions[call.function],
            );
            if encode(
                &function.name,
                Some(&input),
                &function.shape,
                &Default::default(),
            )
            .is_ok()
            {
                self.call_with(call.function, by, input);
            }
        }
        Some(())
    }

    /// Gives the calls that wrote or told something.
    fn play_opening(&mut self, plan: &[PlannedStep]) -> Vec<PlannedCall> {
        let mut calls = Vec::new();
        for planned in plan {
            match planned {
                PlannedStep::Call(call) => {
                    let done = self.make(call.clone(), None);
                    calls.extend(done.filter(|it| it.has_got_somewhere()).map(|it| it.call));
                }
                PlannedStep::Other(step) => _ = self.network(step.clone()),
                PlannedStep::AtOnce(_) | PlannedStep::Forge(..) => {}
            }
        }
        calls
    }

    /// Ends the case.
    pub(super) fn finish(mut self) -> Played {
        self.played.opening = self.opening();
        self.played.coverage = self.session.take_coverage();
        self.played
    }

    /// The calls that reached something new, and what led to them.
    fn opening(&self) -> Option<Arc<[PlannedStep]>> {
        let is_plain = |it: &&(PlannedStep, bool)| {
            !it.0.spends_conductors() && !matches!(it.0, PlannedStep::Forge(..))
        };
        let end = self.played.plan.iter().take_while(is_plain).count();
        let last = *self.novelties.iter().rfind(|it| **it < end)?;
        let steps = |keeps_every_write: bool| {
            let (mut kept, mut needed) = (Vec::new(), Vec::new());
            for (place, (planned, matters)) in self.played.plan[..=last].iter().enumerate().rev() {
                let is_wanted = self.novelties.contains(&place) || (*matters && keeps_every_write);
                let step = match planned {
                    PlannedStep::Call(call) if is_wanted || needed.contains(&call.id) => {
                        PlannedStep::Call(PlannedCall {
                            is_compared: false,
                            ..call.clone()
                        })
                    }
                    PlannedStep::Other(StepKind::AdvanceTime(_)) => planned.clone(),
                    PlannedStep::Other(StepKind::AwaitAgreement(_) | StepKind::Deliver(_)) => {
                        PlannedStep::AGREEMENT
                    }
                    PlannedStep::Call(_)
                    | PlannedStep::AtOnce(_)
                    | PlannedStep::Forge(..)
                    | PlannedStep::Other(_) => continue,
                };
                needed.extend(step.names().into_iter().filter_map(id_in));
                kept.insert(0, step);
            }
            kept.dedup_by(|a, b| a.is_agreement() && b.is_agreement());
            well_formed(&kept)
        };
        let whole = Some(steps(true)).filter(|it| it.len() <= LONGEST_OPENING);
        Some(whole.unwrap_or_else(|| steps(false)).into())
    }
}

/// `base`, with one part that `fresh` has otherwise.
fn crossed(base: &Term, fresh: &Term, dice: &mut Dice) -> Term {
    match (&base.kind, &fresh.kind) {
        (TermKind::Map(own), TermKind::Map(other)) if base.maker().is_none() => {
            let partner = |place: usize| {
                other
                    .iter()
                    .find(|it| flow(&it.0) == flow(&own[place].0))
                    .map(|it| &it.1)
            };
            let differing = Vec::from_iter(
                (0..own.len())
                    .filter_map(|it| Some((it, partner(it)?)))
                    .filter(|it| flow(it.1) != flow(&own[it.0].1)),
            );
            let Some((place, part)) = dice.pick(&differing).filter(|_| own.len() == other.len())
            else {
                return fresh.clone();
            };
            let mut pairs = own.clone();
            pairs[*place].1 = crossed(&own[*place].1, part, dice);
            Term::map(pairs)
        }
        (TermKind::List(own), TermKind::List(other)) if dice.percent(30) => {
            Term::list(own.iter().chain(other).cloned())
        }
        _ => fresh.clone(),
    }
}
