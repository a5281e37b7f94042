//! The cases of one exploration: which are played, and what is kept of each.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::Instant;

use dance_engine::explore::Dice;
use happ_cases::checks::{Premise, Violation};
use happ_cases::coverage::CoverageCounter;
use parking_lot::Mutex;
use sweet_stage::StageError;

use crate::against;
use crate::corpus::Corpus;
use crate::explored_app::ExploredApp;
use crate::generator::{Generator, Played};
use crate::knowledge::Knowledge;
use crate::planned_step::PlannedStep;
use crate::remarks::Remarks;
use crate::search::Cases;
use crate::session::{Session, Terms};
use crate::settings::Exploration;
use crate::triage::Sighting;

/// Of violations that are alike in every way, so many are passed on to be looked into.
const SIGHTINGS_KEPT: usize = 6;
const SIGHTINGS_AS_PROOF: usize = 10;

pub(super) struct Campaign<'a> {
    pub(super) settings: &'a Exploration,
    pub(super) explored: &'a ExploredApp,
    pub(super) corpus: &'a Corpus,
    /// The author's cases and those of the corpus, which are played first.
    pub(super) earlier: Vec<Arc<[PlannedStep]>>,
    /// After this, the rest of those are only built on.
    pub(super) half_time: Option<Instant>,
    pub(super) deadline: Option<Instant>,
    pub(super) sightings: Sender<Sighting>,
    pub(super) findings: &'a AtomicUsize,
    pub(super) tally: Mutex<Tally>,
}

/// What the cases come to.
#[derive(Default)]
pub(super) struct Tally {
    /// The generated ones.
    pub(super) cases: u64,
    /// The author's cases that were compared between two builds.
    pub(super) written: u64,
    /// Those that were added to the corpus.
    pub(super) kept: u64,
    pub(super) coverage: CoverageCounter,
    /// By check.
    pub(super) chances: BTreeMap<&'static str, u64>,
    /// By what could not be done: how often, and why it first could not.
    pub(super) troubles: BTreeMap<String, (usize, String)>,
    /// Why the new build first could not play a case that the old one could.
    pub(super) unplayed: Option<String>,
    /// Those that only the whole run can tell, by their function and premise: how often each was seen,
    /// and its shortest case.
    deferred: BTreeMap<(usize, Premise), (usize, Sighting)>,
    seen: BTreeMap<[String; 5], usize>,
}

impl Tally {
    pub(super) fn count(&mut self, remarks: Remarks) {
        remarks
            .chances
            .into_iter()
            .for_each(|it| *self.chances.entry(it).or_default() += 1);
        for (what, why) in remarks.troubles {
            self.troubles.entry(what).or_insert((0, why)).0 += 1;
        }
        self.unplayed = self.unplayed.take().or(remarks.unplayed);
    }

    /// The deferred violations that the run has borne out.
    pub(super) fn borne_out(&mut self, knowledge: &Knowledge) -> impl Iterator<Item = Sighting> {
        let all = std::mem::take(&mut self.deferred).into_iter();
        let holds = |((function, premise), (count, _)): &(_, (usize, _))| {
            *count >= SIGHTINGS_AS_PROOF
                && knowledge.bears_out(premise)
                && !knowledge.functions[*function].has_told
        };
        all.filter(holds).map(|it| it.1.1)
    }
}

impl Campaign<'_> {
    fn pass_on(
        &self,
        plan: &[(PlannedStep, bool)],
        violation: Violation,
        knowledge: &Knowledge,
        tally: &mut Tally,
    ) {
        let read = plan
            .last()
            .and_then(|it| it.0.as_call())
            .map(|it| it.function);
        let sighting = |violation| Sighting {
            plan: plan.to_vec(),
            violation,
            has_agreed: read.is_some_and(|it| knowledge.functions[it].has_agreed),
        };
        if let (Some(premise @ Premise::IsNeverFound(_)), Some(read)) =
            (violation.premise.clone(), read)
        {
            let (count, shortest) = tally
                .deferred
                .entry((read, premise))
                .or_insert_with(|| (0, sighting(violation.clone())));
            *count += 1;
            if plan.len() < shortest.plan.len() {
                *shortest = sighting(violation);
            }
            return;
        }
        let aspect = violation.aspect.clone().unwrap_or_default();
        let key = [
            &violation.check,
            &violation.cause,
            &violation.function,
            &violation.scope().1,
            &aspect,
        ];
        let seen = tally.seen.entry(key.map(String::clone)).or_default();
        *seen += 1;
        if *seen <= SIGHTINGS_KEPT {
            let _ = self.sightings.send(sighting(violation));
        }
    }

    /// The number of a case among the generated ones, from 1.
    fn generated(&self, number: u64) -> Option<u64> {
        number
            .checked_sub(self.earlier.len() as u64)
            .filter(|it| *it > 0)
    }
}

fn has_passed(time: Option<Instant>) -> bool {
    time.is_some_and(|it| Instant::now() >= it)
}

impl Cases for Campaign<'_> {
    fn goes_on(&self, number: u64, knowledge: &Knowledge) -> bool {
        let generated = self.generated(number).unwrap_or(0);
        self.settings.cases.is_none_or(|it| generated <= it)
            && (generated <= 1 || !has_passed(self.deadline))
            && !dance_engine::interrupt::is_requested()
            && !knowledge.those(|_| true).is_empty()
    }

    fn play(&self, number: u64, knowledge: &mut Knowledge) -> Result<Played, StageError> {
        let (explored, generated) = (self.explored, self.generated(number));
        if generated.is_none() && has_passed(self.half_time) {
            let opening = Some(self.earlier[number as usize - 1].clone());
            return Ok(Played {
                opening,
                is_skipped: true,
                ..Played::default()
            });
        }
        // A build for lines that may be other code gets only half of the cases.
        let is_unlike = explored
            .app()
            .probes
            .as_ref()
            .is_some_and(|it| it.is_unlike);
        let terms = Terms {
            only: None,
            is_probed: !is_unlike || generated.is_none_or(|it| it % 2 == 1),
            has_a_late_agent: generated.is_some_and(|it| Generator::has_a_late_agent(explored, it)),
        };
        let (session, dice) = (
            Session::open(explored, terms)?,
            Dice::new(self.settings.seed, generated.unwrap_or(0)),
        );
        let generator = Generator::new(explored, knowledge, session, dice, self.deadline);
        let mut played = match generated {
            Some(number) => generator.run(number, self.settings.steps),
            None => generator.learn_from(&self.earlier[number as usize - 1]),
        };
        if let Some(old) = &explored.old {
            against::compare(
                explored,
                old,
                &mut played,
                knowledge,
                &mut Dice::new(!self.settings.seed, number),
            );
        }
        Ok(played)
    }

    fn take(&self, number: u64, mut played: Played, is_new: bool, knowledge: &mut Knowledge) {
        let (tally, is_generated) = (&mut *self.tally.lock(), self.generated(number).is_some());
        if let Some(opening) = played
            .opening
            .take()
            .filter(|_| is_new || played.is_skipped)
        {
            match is_generated.then(|| self.corpus.keep(self.explored, &opening)) {
                Some(Err(why)) => played
                    .remarks
                    .troubles
                    .push(("a case could not be kept in the corpus".to_owned(), why)),
                Some(Ok(())) => tally.kept += 1,
                None => {}
            }
            knowledge.keep_opening(opening);
        }
        for (count, violation) in played.violations {
            self.pass_on(&played.plan[..count], violation, knowledge, tally);
        }
        for (plan, violation) in played.differences {
            self.pass_on(&plan, violation, knowledge, tally);
        }
        tally.count(played.remarks);
        tally.coverage.add(played.coverage);
        if is_generated {
            tally.cases += 1;
            (self.settings.on_progress)(tally.cases, self.findings.load(Ordering::Relaxed));
        }
    }
}
