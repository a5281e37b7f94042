//! What is known of the hApp as a whole.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use happ_cases::app::TypeId;
use happ_cases::checks::Premise;
use happ_cases::judge::Attempt;
use sweet_stage::ProbeSet;

use super::merge::{Merge, merged};
use super::profile::FunctionProfile;
use crate::planned_step::PlannedStep;
use crate::value_kind::ValueKind;

const SORTS_KEPT: usize = 400;
const OPENINGS_KEPT: usize = 400;
/// The place under which scores are kept for who calls.
pub(crate) const CALLER: &str = "by";

/// A tactic's name, and the places of the two functions or types that it was used on.
pub(crate) type TacticKey = (&'static str, usize, usize);

/// Each case gets a copy, so the large parts are shared until they change.
#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    pub(crate) functions: Profiles,
    pub(crate) value_kinds: Arc<BTreeMap<String, ValueKind>>,
    /// Beginnings of cases that reached something new, and the author's own cases.
    pub(crate) openings: Vec<Arc<[PlannedStep]>>,
    /// How often one function has followed another, or the create, on one entry.
    pub(crate) sequels: BTreeMap<(Option<usize>, usize), usize>,
    /// How often a function has been called on another's thing of a type, by an agent.
    pub(crate) changes_by_another: BTreeMap<(usize, TypeId, usize), usize>,
    pub(crate) uses: BTreeMap<TacticKey, usize>,
    /// For each guided zome, the probes that any call has set.
    pub(crate) probes: Vec<ProbeSet>,
    /// What has been tried, and whether peers have ever accepted it.
    pub(crate) permissions: BTreeMap<Attempt, bool>,
    /// The types of which an honest write has named another agent, and not its author.
    pub(crate) names_others: BTreeSet<TypeId>,
    /// The types of which a function has found a link.
    pub(crate) links_found: BTreeSet<TypeId>,
    /// By link type: the labels of the kinds of value that have been its base.
    pub(crate) link_bases: BTreeMap<TypeId, BTreeSet<String>>,
    /// Something has been put on a schedule.
    pub(crate) has_schedules: bool,
}

/// In the order of the explored app's functions.
#[derive(Clone, Default)]
pub(crate) struct Profiles(Vec<Arc<FunctionProfile>>);

/// The weight of what has been done `count` times.
pub(crate) fn rarity(count: usize) -> usize {
    1 + 1000 / (1 + count.min(40)).pow(2)
}

impl Profiles {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &FunctionProfile> {
        self.0.iter().map(|it| &**it)
    }
}

impl Index<usize> for Profiles {
    type Output = FunctionProfile;

    fn index(&self, function: usize) -> &FunctionProfile {
        &self.0[function]
    }
}

impl IndexMut<usize> for Profiles {
    fn index_mut(&mut self, function: usize) -> &mut FunctionProfile {
        Arc::make_mut(&mut self.0[function])
    }
}

impl Knowledge {
    pub(crate) fn new(functions: usize) -> Self {
        let functions = Profiles((0..functions).map(|_| Arc::default()).collect());
        Self {
            functions,
            ..Self::default()
        }
    }

    /// Takes in what a case has learnt that began with `before`. Says whether it reached anything new.
    pub(crate) fn take_in(&mut self, before: &Self, after: &Self) -> bool {
        let reach = |all: &Self| {
            (
                all.probes.clone(),
                all.functions
                    .iter()
                    .map(FunctionProfile::outcomes)
                    .sum::<usize>(),
            )
        };
        let reached = reach(self);
        for (place, (old, new)) in before
            .functions
            .0
            .iter()
            .zip(&after.functions.0)
            .enumerate()
        {
            if !Arc::ptr_eq(old, new) {
                self.functions[place].add_change(old, new);
            }
        }
        for kind in after
            .value_kinds
            .values()
            .filter(|_| !Arc::ptr_eq(&before.value_kinds, &after.value_kinds))
        {
            kind.makers
                .iter()
                .for_each(|it| self.note_value_kind(kind, *it));
        }
        merged!(self, before, after: sequels, changes_by_another, uses, probes, permissions, names_others, links_found, link_bases, has_schedules);
        reach(self) != reached
    }

    pub(crate) fn note_value_kind(&mut self, value_kind: &ValueKind, maker: usize) {
        let is_written = value_kind.form.subject().is_some();
        match self.value_kinds.get(&value_kind.label) {
            Some(known) if known.makers.contains(&maker) => return,
            None if !is_written && self.value_kinds.len() >= SORTS_KEPT => return,
            None if is_written => (self.those(|it| it.misses > 0).into_iter())
                .for_each(|it| self.functions[it].misses /= 2),
            Some(_) | None => {}
        }
        let known = Arc::make_mut(&mut self.value_kinds).entry(value_kind.label.clone());
        known
            .or_insert_with(|| value_kind.clone())
            .makers
            .insert(maker);
    }

    /// Whether nothing so far speaks against it.
    pub(crate) fn bears_out(&self, premise: &Premise) -> bool {
        match premise {
            Premise::NamesItsAuthor(subject) => !self.names_others.contains(subject),
            Premise::IsNeverFound(subject) => !self.links_found.contains(subject),
        }
    }

    pub(crate) fn keep_opening(&mut self, plan: Arc<[PlannedStep]>) {
        if self.openings.len() >= OPENINGS_KEPT {
            self.openings.remove(0);
        }
        self.openings.push(plan);
    }

    /// The functions for which `is_wanted` holds, but for those that hang.
    pub(crate) fn those(&self, is_wanted: impl Fn(&FunctionProfile) -> bool) -> Vec<usize> {
        let each = self.functions.iter().enumerate();
        each.filter(|it| !it.1.is_retired() && is_wanted(it.1))
            .map(|it| it.0)
            .collect()
    }
}
