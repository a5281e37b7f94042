//! The tactics that forge what a function has refused, or has signed.

use happ_cases::checks::only_coordinator_checks;
use happ_cases::term::Term;
use happ_cases::value::{is_among, key_value, leaves};
use sweet_stage::CallError;

use super::forged_terms::Model;
use super::state::{Done, Generator};
use crate::input::InputHints;
use crate::planned_step::{PlannedStep, result_name};

impl Generator<'_> {
    /// Forges what the checks have asked for.
    pub(super) fn follow_leads(&mut self) {
        for lead in std::mem::take(&mut self.leads) {
            // Each refusal may be for another rule, and each signed entry is like the last.
            let is_wanted = lead.check == only_coordinator_checks::WORD
                || self
                    .seldom_used([(lead.check, lead.call.function, 0)])
                    .is_some();
            let Some(by) = self
                .explored
                .agents
                .iter()
                .position(|it| *it == lead.write.author)
                .filter(|_| is_wanted)
            else {
                continue;
            };
            self.catch_up();
            let model = Model {
                write: &lead.write,
                call: lead.call.id,
                place: lead.place,
            };
            let forgery = self.copy_of(model, by, Some(&lead.entry), &[]);
            let is_accepted = self
                .trial(&forgery, &lead.write)
                .and_then(|it| it.is_accepted);
            self.played
                .remarks
                .chances
                .extend(is_accepted.map(|_| lead.check));
            if is_accepted == Some(true) && self.is_due(lead.check, &lead.write) {
                self.forge(forgery);
                self.is_over = true;
            }
        }
    }

    /// A stranger makes a call that is meant for another, and if the function refuses, forges all that
    /// it writes for that other.
    pub(super) fn usurp(&mut self) -> Option<()> {
        let functions = self.knowledge.those(|it| it.has_refused && it.only_adds());
        let (function, _) = self.seldom_used(functions.into_iter().map(|it| ("usurp", it, 0)))?;
        let stranger = self.stranger();
        let owner = self.other_than(stranger);
        let draft = self.prepare(function, owner, InputHints::default(), 0);
        self.catch_up();
        let refused = self
            .call_with(function, stranger, draft.input.clone())?
            .answer;
        (matches!(refused.error, Some(CallError::Guest { .. })) && !refused.observed.reads_state)
            .then_some(())?;
        let made = self
            .call_with(function, owner, draft.input)
            .filter(Done::has_written)?;
        self.agree();
        self.played
            .remarks
            .chances
            .push(only_coordinator_checks::WORD);
        let owners_key = key_value(&self.explored.agents[owner]);
        let is_given = is_among(&owners_key, &leaves(&made.answer.input));
        let mut swaps =
            Vec::from_iter((!is_given).then(|| (owners_key, self.pool.agent_term(stranger))));
        for (place, write) in made
            .answer
            .writes
            .iter()
            .enumerate()
            .filter(|it| it.1.paths[1].is_none())
        {
            let forgery = self.copy_of(
                Model {
                    write,
                    call: made.call.id,
                    place,
                },
                stranger,
                write.entry(),
                &swaps,
            );
            let (id, is_accepted) = (
                self.next_id(),
                self.trial(&forgery, write).and_then(|it| it.is_accepted),
            );
            if is_accepted != Some(true) || self.forge(forgery).is_none() {
                break;
            }
            let own = write.as_value();
            let hashes = ["hash", "entry_hash"]
                .into_iter()
                .filter(|it| !own[*it].is_nil());
            swaps.extend(hashes.map(|it| {
                (
                    own[it].clone(),
                    Term::name(result_name(id), vec![it.to_owned()]),
                )
            }));
        }
        self.is_over |= self
            .played
            .plan
            .iter()
            .any(|it| matches!(it.0, PlannedStep::Forge(..)));
        Some(())
    }
}
