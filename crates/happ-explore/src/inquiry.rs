//! Turns breaches into findings: each cause once, played again, and made as small as it will go.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use dance_engine::explore::shrink;
use happ_cases::check_kind::CheckKind;
use happ_cases::inspect::Breach;
use sweet_stage::StageError;

use crate::act::{Act, well_formed};
use crate::audience::is_for_all;
use crate::director::Played;
use crate::ground::Ground;
use crate::lore::Lore;
use crate::replay::shows;
use crate::saved::{Folder, Proof};
use crate::write::{case_file, title};

/// For one finding: while the search has time left, and after that.
const SHRINK_LIMITS: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(5)];
/// A run of so many cases should give the same findings on a busy machine.
const UNTIMED_SHRINK_LIMIT: Duration = Duration::from_secs(120);
/// How many of one cause's breaches are looked into.
const INQUIRIES: usize = 4;

pub(super) struct Discovery {
    pub(super) proof: Proof,
    /// Every function in which it has shown, from that of its case.
    pub(super) functions: Vec<String>,
    /// The functions for which it would have to be allowed.
    pub(super) scopes: Vec<String>,
    causes: BTreeSet<String>,
    /// The functions of its case, but for the last.
    lead_up: Vec<usize>,
}

pub(super) struct Findings<'a> {
    ground: &'a Ground,
    folder: &'a Folder,
    pub(super) discoveries: Vec<Discovery>,
    /// By check and cause.
    inquiries: BTreeMap<(String, String), usize>,
    /// By title: those that did not show when their case was played again.
    pub(super) elusive: BTreeMap<String, Breach>,
    /// The places of the allowances that a breach has needed.
    pub(super) needed: BTreeSet<usize>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(ground: &'a Ground, folder: &'a Folder) -> Self {
        Self {
            ground,
            folder,
            discoveries: Vec::new(),
            inquiries: BTreeMap::new(),
            elusive: BTreeMap::new(),
            needed: BTreeSet::new(),
        }
    }

    /// Notes each allowance that covers the breach, and says whether any does.
    pub(super) fn allows(&mut self, breach: &Breach) -> bool {
        let allowances = (0..).zip(&self.ground.app().allowances);
        (self.needed).extend(
            allowances
                .filter(|it| breach.is_allowed_by(it.1))
                .map(|it| it.0),
        );
        breach.is_allowed(self.ground.app())
    }

    pub(super) fn add(&mut self, proof: Proof, lead_up: Vec<usize>) -> &mut Discovery {
        self.elusive.remove(&title(&proof.breach));
        self.discoveries.push_mut(Discovery {
            functions: vec![proof.breach.function.clone()],
            scopes: vec![proof.breach.scope().clone()],
            causes: BTreeSet::from([proof.breach.cause.clone()]),
            lead_up,
            proof,
        })
    }

    /// Whether agents have been found to disagree on this read.
    pub(super) fn blames(&self, read: &String) -> bool {
        let mut all = self.discoveries.iter();
        all.any(|it| it.proof.breach.is(CheckKind::AgentsDisagree) && it.functions.contains(read))
    }

    pub(super) fn take(
        &mut self,
        played: &Played,
        lore: &mut Lore,
        deadline: Option<Instant>,
    ) -> Result<(), StageError> {
        for (count, breach) in &played.breaches {
            let acts = &played.acts[..*count];
            if !self.allows(breach)
                && self.is_news(breach)
                && self.is_a_fault(acts, breach, lore)?
            {
                let [most, least] = SHRINK_LIMITS;
                let left = deadline.map(|it| it.saturating_duration_since(Instant::now()));
                let limit = left.map_or(UNTIMED_SHRINK_LIMIT, |it| it.clamp(least, most));
                self.look_into(acts, breach, limit);
            }
        }
        Ok(())
    }

    pub(super) fn known(&self, breach: &Breach) -> Option<usize> {
        let is_it = |it: &Discovery| {
            it.proof.breach.check == breach.check && it.causes.contains(&breach.cause)
        };
        self.discoveries.iter().position(is_it)
    }

    /// A known cause is news too, if it now shows in the function that is meant for its type.
    fn is_news(&mut self, breach: &Breach) -> bool {
        let key = (breach.check.clone(), breach.cause.clone());
        let is_open = self.inquiries.get(&key).is_none_or(|it| *it < INQUIRIES);
        let Some(known) = self.known(breach).map(|it| &mut self.discoveries[it]) else {
            return is_open;
        };
        known.note(&breach.function, breach.scope());
        is_open && known.proof.is_new && known.proof.breach.is_misaimed && !breach.is_misaimed
    }

    fn is_a_fault(
        &self,
        acts: &[(Act, bool)],
        breach: &Breach,
        lore: &mut Lore,
    ) -> Result<bool, StageError> {
        let Some(read) = acts
            .last()
            .and_then(|it| it.0.turn())
            .filter(|_| breach.may_be_personal)
        else {
            return Ok(true);
        };
        let habits = &mut lore.functions[read.function];
        let is_for_all = !habits.is_personal() && is_for_all(self.ground, acts, read, habits)?;
        habits.doubts += usize::from(!is_for_all);
        Ok(is_for_all)
    }

    fn look_into(&mut self, acts: &[(Act, bool)], breach: &Breach, limit: Duration) {
        let key = (breach.check.clone(), breach.cause.clone());
        *self.inquiries.entry(key).or_default() += 1;
        let (known, acts) = (self.known(breach), self.shortest(acts, breach, limit));
        let calls = acts.iter().flatten().filter_map(Act::turn);
        let mut lead_up = Vec::from_iter(calls.map(|it| it.function));
        lead_up.pop();
        // Two reads that the same writes set apart most often share their code.
        let is_twin = |it: &&mut Discovery| {
            let are_reads = [breach, &it.proof.breach].map(|it| it.is(CheckKind::AgentsDisagree));
            are_reads == [true; 2] && !lead_up.is_empty() && it.lead_up == lead_up
        };
        if let Some(twin) = self.discoveries.iter_mut().find(is_twin) {
            twin.causes.insert(breach.cause.clone());
            return twin.note(&breach.function, breach.scope());
        }
        let text = acts.map(|it| case_file(self.ground, &it, breach));
        let prove = |text: String| self.folder.prove(&self.ground.venue, &title(breach), &text);
        let Some(proof) = text.and_then(prove) else {
            return self
                .elusive
                .extend(known.is_none().then(|| (title(breach), breach.clone())));
        };
        let old = known.map(|it| self.discoveries.remove(it));
        let new = self.add(proof, lead_up);
        new.causes.insert(breach.cause.clone());
        if let Some(old) = old {
            for (function, scope) in old.functions.iter().zip(&old.scopes) {
                new.note(function, scope);
            }
            old.proof.discard();
        }
    }

    /// None if the breach does not show again.
    fn shortest(&self, acts: &[(Act, bool)], breach: &Breach, limit: Duration) -> Option<Vec<Act>> {
        // Under another check, agents that differ would end the case before its breach.
        let mut acts = acts.to_vec();
        let count = acts.len() - usize::from(breach.is(CheckKind::AgentsDisagree));
        acts[..count]
            .iter_mut()
            .for_each(|it| it.0.stop_comparing());
        let all = Vec::from_iter(acts.iter().map(|it| it.0.clone()));
        let last = all.last().and_then(Act::turn).map(|it| it.function);
        let counts = |it: &&(Act, bool)| it.1 || it.0.turn().map(|it| it.function) == last;
        let slim = well_formed(&Vec::from_iter(
            acts.iter().filter(counts).map(|it| it.0.clone()),
        ));
        let fails = |acts: &Vec<Act>| shows(self.ground, acts, breach).unwrap_or_default();
        let guesses = [
            ending(&all, 1),
            ending(&all, 3),
            ending(&slim, 4),
            ending(&slim, 8),
            slim,
        ]
        .into_iter();
        let (start, started) = (guesses.chain([all]).find(fails)?, Instant::now());
        let fails_in_time = |acts: &Vec<Act>| started.elapsed() < limit && fails(acts);
        Some(shrink(self.ground, start, &fails_in_time).0)
    }
}

/// The last `count` calls, the calls that they need, and the steps that are no calls.
fn ending(acts: &[Act], count: usize) -> Vec<Act> {
    let last = acts.iter().rev().filter_map(Act::turn).take(count);
    let mut needed = BTreeSet::from_iter(last.map(|it| it.id));
    let mut kept = Vec::new();
    for act in acts.iter().rev() {
        if act.turn().is_none_or(|it| needed.contains(&it.id)) {
            needed.extend(act.turn().map_or_else(Vec::new, |_| act.needs()));
            kept.insert(0, act.clone());
        }
    }
    well_formed(&kept)
}

impl Discovery {
    fn note(&mut self, function: &String, scope: &String) {
        for (all, name) in [(&mut self.functions, function), (&mut self.scopes, scope)] {
            if !all.contains(name) {
                all.push(name.clone());
            }
        }
    }
}
