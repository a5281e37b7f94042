//! Turns violations into findings: each cause once, played again, and made as small as it will go.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use dance_engine::explore::shrink;
use happ_cases::checks::{Violation, agents_disagree};
use sweet_stage::StageError;

use crate::explored_app::ExploredApp;
use crate::generator::Played;
use crate::knowledge::Knowledge;
use crate::planned_step::{PlannedStep, well_formed};
use crate::replay::shows;
use crate::saved::{FailingCase, Folder};
use crate::shared_reads::is_for_all;
use crate::write::{case_file, title};

/// For one finding: while the search has time left, and after that.
const SHRINK_LIMITS: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(5)];
/// A run of so many cases should give the same findings on a busy machine.
const UNTIMED_SHRINK_LIMIT: Duration = Duration::from_secs(120);
/// How many of one cause's violations are looked into.
const ATTEMPTS: usize = 4;

pub(super) struct ConfirmedFinding {
    pub(super) failing_case: FailingCase,
    /// Every function in which it has shown, from that of its case.
    pub(super) functions: Vec<String>,
    /// The functions for which it would have to be allowed.
    pub(super) scopes: Vec<String>,
    causes: BTreeSet<String>,
    /// The functions of its case, but for the last.
    lead_up: Vec<usize>,
}

pub(super) struct Findings<'a> {
    explored: &'a ExploredApp,
    folder: &'a Folder,
    pub(super) confirmed: Vec<ConfirmedFinding>,
    /// By check and cause.
    attempts: BTreeMap<(String, String), usize>,
    /// By title: those that did not show when their case was played again.
    pub(super) unrepeatable: BTreeMap<String, Violation>,
    /// The places of the allowances that a violation has needed.
    pub(super) needed: BTreeSet<usize>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(explored: &'a ExploredApp, folder: &'a Folder) -> Self {
        Self {
            explored,
            folder,
            confirmed: Vec::new(),
            attempts: BTreeMap::new(),
            unrepeatable: BTreeMap::new(),
            needed: BTreeSet::new(),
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
        violation.is_allowed(self.explored.app())
    }

    pub(super) fn add(
        &mut self,
        failing_case: FailingCase,
        lead_up: Vec<usize>,
    ) -> &mut ConfirmedFinding {
        self.unrepeatable.remove(&title(&failing_case.violation));
        self.confirmed.push_mut(ConfirmedFinding {
            functions: vec![failing_case.violation.function.clone()],
            scopes: vec![failing_case.violation.scope().clone()],
            causes: BTreeSet::from([failing_case.violation.cause.clone()]),
            lead_up,
            failing_case,
        })
    }

    /// Whether agents have been found to disagree on this read.
    pub(super) fn blames(&self, read: &String) -> bool {
        let mut all = self.confirmed.iter();
        all.any(|it| {
            it.failing_case.violation.is(agents_disagree::WORD) && it.functions.contains(read)
        })
    }

    pub(super) fn take(
        &mut self,
        played: &Played,
        knowledge: &mut Knowledge,
        deadline: Option<Instant>,
    ) -> Result<(), StageError> {
        for (count, violation) in &played.violations {
            let plan = &played.plan[..*count];
            if !self.allows(violation)
                && self.is_news(violation)
                && self.is_a_fault(plan, violation, knowledge)?
            {
                let [most, least] = SHRINK_LIMITS;
                let left = deadline.map(|it| it.saturating_duration_since(Instant::now()));
                let limit = left.map_or(UNTIMED_SHRINK_LIMIT, |it| it.clamp(least, most));
                self.look_into(plan, violation, limit);
            }
        }
        Ok(())
    }

    pub(super) fn known(&self, violation: &Violation) -> Option<usize> {
        let is_it = |it: &ConfirmedFinding| {
            it.failing_case.violation.check == violation.check
                && it.causes.contains(&violation.cause)
        };
        self.confirmed.iter().position(is_it)
    }

    /// A known cause is news too, if it now shows in the function that is meant for its type.
    fn is_news(&mut self, violation: &Violation) -> bool {
        let key = (violation.check.clone(), violation.cause.clone());
        let is_open = self.attempts.get(&key).is_none_or(|it| *it < ATTEMPTS);
        let Some(known) = self.known(violation).map(|it| &mut self.confirmed[it]) else {
            return is_open;
        };
        known.note(&violation.function, violation.scope());
        is_open
            && known.failing_case.is_new
            && known.failing_case.violation.is_of_another_type
            && !violation.is_of_another_type
    }

    fn is_a_fault(
        &self,
        plan: &[(PlannedStep, bool)],
        violation: &Violation,
        knowledge: &mut Knowledge,
    ) -> Result<bool, StageError> {
        let Some(read) = plan
            .last()
            .and_then(|it| it.0.as_call())
            .filter(|_| violation.may_be_personal)
        else {
            return Ok(true);
        };
        let profile = &mut knowledge.functions[read.function];
        let is_for_all = !profile.is_personal() && is_for_all(self.explored, plan, read, profile)?;
        profile.doubts += usize::from(!is_for_all);
        Ok(is_for_all)
    }

    fn look_into(&mut self, plan: &[(PlannedStep, bool)], violation: &Violation, limit: Duration) {
        let key = (violation.check.clone(), violation.cause.clone());
        *self.attempts.entry(key).or_default() += 1;
        let (known, plan) = (self.known(violation), self.shortest(plan, violation, limit));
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
            return twin.note(&violation.function, violation.scope());
        }
        let text = plan.map(|it| case_file(self.explored, &it, violation));
        let save_if_failing = |text: String| {
            self.folder
                .save_if_failing(&self.explored.context, &title(violation), &text)
        };
        let Some(failing_case) = text.and_then(save_if_failing) else {
            return self.unrepeatable.extend(
                known
                    .is_none()
                    .then(|| (title(violation), violation.clone())),
            );
        };
        let old = known.map(|it| self.confirmed.remove(it));
        let new = self.add(failing_case, lead_up);
        new.causes.insert(violation.cause.clone());
        if let Some(old) = old {
            for (function, scope) in old.functions.iter().zip(&old.scopes) {
                new.note(function, scope);
            }
            old.failing_case.discard();
        }
    }

    /// None if the violation does not show again.
    fn shortest(
        &self,
        plan: &[(PlannedStep, bool)],
        violation: &Violation,
        limit: Duration,
    ) -> Option<Vec<PlannedStep>> {
        // Under another check, agents that differ would end the case before its violation.
        let mut plan = plan.to_vec();
        let count = plan.len() - usize::from(violation.is(agents_disagree::WORD));
        plan[..count]
            .iter_mut()
            .for_each(|it| it.0.stop_comparing());
        let all = Vec::from_iter(plan.iter().map(|it| it.0.clone()));
        let last = all
            .last()
            .and_then(PlannedStep::as_call)
            .map(|it| it.function);
        let counts =
            |it: &&(PlannedStep, bool)| it.1 || it.0.as_call().map(|it| it.function) == last;
        let slim = well_formed(&Vec::from_iter(
            plan.iter().filter(counts).map(|it| it.0.clone()),
        ));
        let fails =
            |plan: &Vec<PlannedStep>| shows(self.explored, plan, violation).unwrap_or_default();
        let guesses = [
            ending(&all, 1),
            ending(&all, 3),
            ending(&slim, 4),
            ending(&slim, 8),
            slim,
        ]
        .into_iter();
        let (start, started) = (guesses.chain([all]).find(fails)?, Instant::now());
        let fails_in_time = |plan: &Vec<PlannedStep>| started.elapsed() < limit && fails(plan);
        Some(shrink(self.explored, start, &fails_in_time).0)
    }
}

/// The last `count` calls, the calls that they need, and the steps that are no calls.
fn ending(plan: &[PlannedStep], count: usize) -> Vec<PlannedStep> {
    let last = plan
        .iter()
        .rev()
        .filter_map(PlannedStep::as_call)
        .take(count);
    let mut needed = BTreeSet::from_iter(last.map(|it| it.id));
    let mut kept = Vec::new();
    for planned in plan.iter().rev() {
        if planned.as_call().is_none_or(|it| needed.contains(&it.id)) {
            needed.extend(planned.as_call().map_or_else(Vec::new, |_| planned.needs()));
            kept.insert(0, planned.clone());
        }
    }
    well_formed(&kept)
}

impl ConfirmedFinding {
    fn note(&mut self, function: &String, scope: &String) {
        for (all, name) in [(&mut self.functions, function), (&mut self.scopes, scope)] {
            if !all.contains(name) {
                all.push(name.clone());
            }
        }
    }
}
