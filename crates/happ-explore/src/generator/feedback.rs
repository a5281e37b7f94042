//! What a call's probes and its trace teach, beside its outcome.

use std::collections::BTreeSet;

use happ_cases::judge::Answer;
use happ_cases::play::Write;
use happ_cases::term::{Make, Term};
use happ_cases::value::bytes_of;
use sweet_stage::{CallError, ProbeSet};
use zome_lines::Operand;

use super::state::{Done, Generator, Lead};
use crate::input::Draft;
use crate::planned_step::PlannedCall;

const NUMBERS_KEPT: usize = 12;
const TEXTS_KEPT: usize = 16;

impl Generator<'_> {
    /// Says whether the call has reached code that none before it had.
    pub(super) fn take_feedback(
        &mut self,
        call: &PlannedCall,
        answer: &Answer,
        draft: Option<&Draft>,
    ) -> bool {
        let (observed, profile) = (
            &answer.observed,
            &mut self.knowledge.functions[call.function],
        );
        profile.has_refused |= matches!(answer.error, Some(CallError::Guest { .. }));
        profile.reads_time |= observed.reads_time;
        profile.is_relaxed |= observed.is_relaxed;
        for (base, subject) in &observed.link_reads {
            profile.touches.insert(subject.clone());
            let known = self.pool.with_value(base).map(|it| it.term.to_string());
            let picks = draft.iter().flat_map(|it| &it.picks);
            for pick in
                picks.filter(|it| known.is_some() && it.term.as_ref().map(Term::to_string) == known)
            {
                profile
                    .reads_links_at
                    .entry(pick.place.clone())
                    .or_default()
                    .insert(subject.clone());
            }
        }
        self.knowledge
            .links_found
            .extend(observed.links_found.iter().cloned());
        self.has_scheduled |= observed.has_scheduled;
        self.knowledge.has_schedules |= observed.has_scheduled;
        self.take_probes(Some(call.function))
    }

    /// Those that were set since the last time are put down to `function`. Says whether any is new.
    pub(super) fn take_probes(&mut self, function: Option<usize>) -> bool {
        let (guided, mut is_new) = (self.explored.guided(), false);
        for (place, set) in self.session.take_probes().iter().enumerate() {
            let take = |known: &mut Vec<ProbeSet>| {
                known.resize(guided.len(), ProbeSet::default());
                let new = set.without(&known[place]);
                known[place].add(set);
                new
            };
            is_new |= take(&mut self.knowledge.probes).numbers().next().is_some();
            let Some(profile) = function.map(|it| &mut self.knowledge.functions[it]) else {
                continue;
            };
            for branch in take(&mut profile.probes)
                .numbers()
                .filter_map(|it| guided[place].branch(it))
            {
                profile.decodes.extend(branch.decodes.clone());
                for operand in &branch.operands {
                    match operand {
                        Operand::Number(it) => {
                            keep(&mut profile.compared_numbers, *it, NUMBERS_KEPT)
                        }
                        Operand::Text(it) => {
                            keep(&mut profile.compared_texts, it.clone(), TEXTS_KEPT)
                        }
                    }
                }
            }
        }
        is_new
    }

    /// The pool must have taken the call in.
    pub(super) fn note_writes(&mut self, call: &PlannedCall, answer: &Answer) {
        for (write, subject) in answer
            .writes
            .iter()
            .filter_map(|it| Some((it, it.content.subject.as_ref()?)))
        {
            if let Some(base) = write.link().and_then(|it| self.pool.with_value(&it.0[0])) {
                let bases = self
                    .knowledge
                    .link_bases
                    .entry(subject.clone())
                    .or_default();
                bases.insert(base.value_kind.label.clone());
            }
            let agents =
                Vec::from_iter(write.parts().iter().filter_map(|it| self.pool.agent_of(it)));
            if !agents.is_empty()
                && agents
                    .iter()
                    .all(|it| self.explored.agents[*it] != write.author)
            {
                self.knowledge.names_others.insert(subject.clone());
            }
        }
        for (check, write, entry) in answer.learnt.forgeries.iter().cloned() {
            let place = answer
                .writes
                .iter()
                .position(|it: &Write| it.hash == write.hash);
            self.leads.extend(place.map(|place| Lead {
                check,
                call: call.clone(),
                place,
                write,
                entry,
            }));
        }
    }

    /// If the call failed for a signature in its input, the trace says who should have signed what.
    pub(super) fn sign_and_call_again(&mut self, done: &Done) -> Option<Done> {
        let check = done.answer.observed.false_signature.as_ref()?;
        let signer = &self.explored.agents[self.pool.agent_of(&check.key)?];
        let of = match self.pool.agent_of(&check.data.clone().into()) {
            Some(agent) => self.pool.agent_term(agent),
            None => Term::literal(check.data.clone()),
        };
        let signature = Term::made(
            Make::Signature,
            Term::map(
                [("by", Term::literal(&**signer)), ("of", of)]
                    .map(|(key, it)| (Term::literal(key), it)),
            ),
        );
        let mut is_signed = false;
        let input = done.call.input.replaced(&mut |it| {
            let value = it.maker().and(it.value(&Default::default()).ok()?)?;
            (bytes_of(&value) == bytes_of(&check.signature)).then(|| {
                is_signed = true;
                signature.clone()
            })
        });
        is_signed.then_some(())?;
        self.make(
            PlannedCall {
                id: self.next_id(),
                input,
                ..done.call.clone()
            },
            None,
        )
    }
}

fn keep<T: Ord>(all: &mut BTreeSet<T>, item: T, most: usize) {
    all.extend((all.len() < most).then_some(item));
}
