//! A finding whose case has been played again, with all that has been seen of it.

use std::collections::BTreeSet;

use happ_cases::checks::{Scope, Violation};

use crate::saved::FailingCase;

pub(super) struct ConfirmedFinding {
    pub(super) failing_case: FailingCase,
    /// One violation for each function and aspect in which it has shown, from that of its case.
    pub(super) sightings: Vec<Violation>,
    pub(super) causes: BTreeSet<String>,
    /// The functions of its case, but for the last.
    pub(super) lead_up: Vec<usize>,
}

impl ConfirmedFinding {
    pub(super) fn note(&mut self, violation: &Violation) {
        let is_it = |it: &Violation| {
            (&it.function, &it.aspect, it.scope())
                == (&violation.function, &violation.aspect, violation.scope())
        };
        if !self.sightings.iter().any(is_it) {
            self.sightings.push(violation.clone());
        }
    }

    /// Every function in which it has shown, from that of its case.
    pub(super) fn functions(&self) -> Vec<String> {
        let is_forged = self.failing_case.violation.is_forged;
        each_once(
            self.sightings
                .iter()
                .filter(|it| is_forged || !it.is_forged)
                .map(|it| it.function.clone()),
        )
    }

    /// All that has been done to a type in it.
    pub(super) fn aspects(&self) -> Vec<String> {
        each_once(self.sightings.iter().filter_map(|it| it.aspect.clone()))
    }

    /// All for which it would have to be allowed.
    pub(super) fn scopes(&self) -> Vec<Scope> {
        each_once(self.sightings.iter().map(Violation::scope))
    }
}

fn each_once<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, it| {
        kept.extend((!kept.contains(&it)).then_some(it));
        kept
    })
}
