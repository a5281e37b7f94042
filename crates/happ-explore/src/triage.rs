//! Turns violations into findings: each cause once, played again, and made as small as it will go.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use happ_cases::checks::{Violation, agents_disagree};

use crate::against;
use crate::confirmed::ConfirmedFinding;
use crate::explored_app::ExploredApp;
use crate::knowledge::{DOUBTS_BORNE, Knowledge};
use crate::planned_step::PlannedStep;
use crate::saved::{FailingCase, Folder};
use crate::shared_reads::{Doubts, is_for_all};
use crate::shortest::shortest;
use crate::write::case_file;

/// How many steps may be played to shrink one finding: while the search has time left, and after that.
const SHRINK_STEPS: [usize; 2] = [700, 200];
/// How many of one cause's violations are looked into.
const ATTEMPTS: usize = 4;

/// Under so many other seeds a difference between builds is tried, before any work goes into it.
const SEEDS_BEFORE_SHRINKING: u64 = 3;

/// A violation, with the steps up to it. Each has whether it changed or left anything.
#[derive(Clone)]
pub(super) struct Sighting {
    pub(super) plan: Vec<(PlannedStep, bool)>,
    pub(super) violation: Violation,
    /// The last step's function has told every agent the same at some time.
    pub(super) has_agreed: bool,
}

pub(super) struct Findings<'a> {
    explored: &'a ExploredApp,
    folder: &'a Folder,
    pub(super) confirmed: Vec<ConfirmedFinding>,
    /// By check and cause.
    attempts: BTreeMap<(String, String), usize>,
    /// By title: those that did not show when their case was played again.
    pub(super) unrepeatable: BTreeMap<String, Violation>,
    /// The functions in which builds have differed only as the old one does between seeds.
    pub(super) by_chance: BTreeSet<String>,
    /// The places of the allowances that a violation has needed.
    pub(super) needed: BTreeSet<usize>,
    /// The checks and aspects of the changes by strangers that were allowed.
    allowed: BTreeSet<(String, Option<String>)>,
    /// By function.
    doubts: BTreeMap<usize, Doubts>,
    /// One for each aspect of a forged write, should the finding that stands for it be taken back.
    spares: Vec<Sighting>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(explored: &'a ExploredApp, folder: &'a Folder) -> Self {
        Self {
            explored,
            folder,
            confirmed: Vec::new(),
            attempts: BTreeMap::new(),
            unrepeatable: BTreeMap::new(),
            by_chance: BTreeSet::new(),
            needed: BTreeSet::new(),
            allowed: BTreeSet::new(),
            doubts: BTreeMap::new(),
            spares: Vec::new(),
        }
    }

    /// Notes each allowance that covers the violation, and says whether any does.
    pub(super) fn allows(&mut self, violation: &Violation) -> bool {
        let allowances = (0..).zip(&self.explored.app().allowances);
        (self.needed).extend(
            allowances
                .filter(|it| violation.is_allowed_by(it.1))
                .map(|it| it.0),
        );
        let is_allowed = violation.is_allowed(self.explored.app());
        self.allowed.extend(
            (is_allowed && violation.is_by_a_stranger)
                .then(|| (violation.check.clone(), violation.aspect.clone())),
        );
        is_allowed
    }

    pub(super) fn add(
        &mut self,
        failing_case: FailingCase,
        lead_up: Vec<usize>,
    ) -> &mut ConfirmedFinding {
        self.unrepeatable.remove(&failing_case.violation.title());
        self.confirmed.push_mut(ConfirmedFinding {
            sightings: vec![failing_case.violation.clone()],
            causes: BTreeSet::from([failing_case.violation.cause.clone()]),
            lead_up,
            failing_case,
        })
    }

    /// Whether agents have been found to disagree on this read.
    pub(super) fn blames(&self, read: &String) -> bool {
        let mut all = self.confirmed.iter();
        all.any(|it| {
            it.failing_case.violation.is(agents_disagree::WORD) && it.functions().contains(read)
        })
    }

    pub(super) fn take(&mut self, sighting: Sighting, deadline: Option<Instant>) {
        let violation = &sighting.violation;
        if dance_engine::interrupt::is_requested() || self.allows(violation) {
            return;
        }
        let is_spare = |it: &Sighting| {
            it.violation.check == violation.check && it.violation.aspect == violation.aspect
        };
        if violation.is_forged && !self.spares.iter().any(is_spare) {
            self.spares.push(sighting.clone());
        }
        if self.is_news(violation) && self.is_a_fault(&sighting) {
            let is_late = deadline.is_some_and(|it| Instant::now() >= it);
            self.look_into(
                &sighting.plan,
                violation,
                SHRINK_STEPS[usize::from(is_late)],
            );
        }
    }

    pub(super) fn known(&self, violation: &Violation) -> Option<usize> {
        let is_it = |it: &ConfirmedFinding| {
            let own = &it.failing_case.violation;
            // Builds that differ in a function do so in many ways.
            let is_alike = self.explored.old.is_some() && own.function == violation.function;
            own.check == violation.check && (is_alike || it.causes.contains(&violation.cause))
        };
        self.confirmed.iter().position(is_it)
    }

    /// A known cause is news too, if it now shows with no forgery, or in the function that is meant for its type.
    fn is_news(&mut self, violation: &Violation) -> bool {
        let key = (violation.check.clone(), violation.cause.clone());
        let is_open = self.attempts.get(&key).is_none_or(|it| *it < ATTEMPTS);
        let Some(known) = self.known(violation).map(|it| &mut self.confirmed[it]) else {
            return is_open;
        };
        known.note(violation);
        let weakness = |it: &Violation| (it.is_forged, it.is_of_another_type);
        is_open
            && known.failing_case.is_new
            && weakness(violation) < weakness(&known.failing_case.violation)
    }

    fn is_a_fault(&mut self, sighting: &Sighting) -> bool {
        if let Some(old) = &self.explored.old {
            let (plan, violation) = (
                Vec::from_iter(sighting.plan.iter().map(|it| it.0.clone())),
                &sighting.violation,
            );
            let is_steady = against::steps_to_show(
                self.explored,
                old,
                &plan,
                violation,
                SEEDS_BEFORE_SHRINKING,
            )
            .is_some();
            self.by_chance
                .extend((!is_steady).then(|| violation.function.clone()));
            return is_steady;
        }
        let read = sighting.plan.last().and_then(|it| it.0.as_call());
        let Some(read) = read.filter(|_| sighting.violation.may_be_personal) else {
            return true;
        };
        let doubts = self.doubts.entry(read.function).or_default();
        doubts.has_agreed = sighting.has_agreed;
        let is_for_all = doubts.count < DOUBTS_BORNE
            && is_for_all(self.explored, &sighting.plan, read, doubts).unwrap_or_default();
        doubts.count += usize::from(!is_for_all);
        is_for_all
    }

    fn look_into(&mut self, plan: &[(PlannedStep, bool)], violation: &Violation, steps: usize) {
        let key = (violation.check.clone(), violation.cause.clone());
        *self.attempts.entry(key).or_default() += 1;
        let (known, plan) = (
            self.known(violation),
            shortest(self.explored, plan, violation, steps),
        );
        let calls = plan.iter().flatten().filter_map(PlannedStep::as_call);
        let mut lead_up = Vec::from_iter(calls.map(|it| it.function));
        lead_up.pop();
        // Two reads that the same writes set apart most often share their code.
        let is_twin = |it: &&mut ConfirmedFinding| {
            let are_reads =
                [violation, &it.failing_case.violation].map(|it| it.is(agents_disagree::WORD));
            are_reads == [true; 2] && !lead_up.is_empty() && it.lead_up == lead_up
        };
        if let Some(twin) = self.confirmed.iter_mut().find(is_twin) {
            twin.causes.insert(violation.cause.clone());
            return twin.note(violation);
        }
        let happ = (self.explored.old.as_ref())
            .map(|it| it.path_from(self.folder.0.as_deref().unwrap_or(Path::new(""))));
        // Where builds are compared, any call may fail.
        let blamed = happ.is_none().then_some(&*violation.function);
        let text = plan.map(|it| {
            case_file(
                self.explored,
                &it,
                &violation.title(),
                &violation.check,
                blamed,
                happ.as_deref(),
            )
        });
        let save_if_failing = |text: String| {
            self.folder
                .save_if_failing(&self.explored.context, &violation.title(), &text)
        };
        let Some(failing_case) = text.and_then(save_if_failing) else {
            // Its case has been tried under more seeds than before.
            if self.explored.old.is_some() {
                self.by_chance.insert(violation.function.clone());
                return;
            }
            return self.unrepeatable.extend(
                (known.is_none() && !dance_engine::interrupt::is_requested())
                    .then(|| (violation.title(), violation.clone())),
            );
        };
        let old = known.map(|it| self.confirmed.remove(it));
        let new = self.add(failing_case, lead_up);
        new.causes.insert(violation.cause.clone());
        new.note(violation);
        if let Some(old) = old {
            old.sightings.iter().for_each(|it| new.note(it));
            old.failing_case.discard();
        }
    }

    /// Takes back each finding of a forged write that the rest of the run has shown to be no fault.
    pub(super) fn retract(&mut self, knowledge: &Knowledge) {
        let is_void = |finding: &mut ConfirmedFinding| {
            let (case, sightings) = (&finding.failing_case, &mut finding.sightings);
            sightings.retain(|it| {
                let is_refuted = it
                    .premise
                    .as_ref()
                    .is_some_and(|it| !knowledge.bears_out(it));
                let is_allowed = self
                    .allowed
                    .contains(&(it.check.clone(), it.aspect.clone()));
                !case.is_new || !it.is_forged || !(is_refuted || is_allowed)
            });
            case.is_new
                && sightings
                    .first()
                    .is_none_or(|it| it.aspect != case.violation.aspect)
        };
        let void = Vec::from_iter(self.confirmed.extract_if(.., is_void));
        for finding in void {
            finding.failing_case.discard();
            // Another type of the same finding may still be at fault.
            let rest = self.spares.iter().filter(|it| {
                finding
                    .sightings
                    .iter()
                    .any(|own| own.check == it.violation.check && own.aspect == it.violation.aspect)
            });
            for spare in Vec::from_iter(rest.cloned()) {
                self.attempts.clear();
                self.take(spare, None);
            }
        }
    }
}
