//! Finds writes that we make one after another, and that Holochain would make side by side.
//!
//! There each handler of a remote signal and each `post_commit` has a task of its own. Of two that
//! write to one chain in strict order, the later finds the head moved, and its writes are lost.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::Instant;

use holochain::prelude::CellId;

use super::router::Router;
use super::scope::Writes;
use crate::data::{IncidentKind, Site};
use crate::internals::ribosome::NetworkHooks;

/// The strict writes of the jobs that one call has set off.
#[derive(Default)]
pub(super) struct Races(Vec<(usize, CellId, Site)>);

fn strict_cells(writes: &[Writes]) -> impl Iterator<Item = &CellId> {
    writes.iter().filter(|it| it.is_strict).map(|it| &it.cell)
}

impl Races {
    /// `ancestors` has the numbers of the jobs that led to this one, and its own last. Gives an earlier
    /// job that is not among them, and wrote to the same chain.
    pub fn raced_with(
        &mut self,
        ancestors: &[usize],
        site: &Site,
        writes: &[Writes],
    ) -> Option<Site> {
        let (own, mut raced_with) = (*ancestors.last()?, None);
        for cell in strict_cells(writes) {
            let mut earlier = self.0.iter();
            let found =
                earlier.find(|(job, its_cell, _)| its_cell == cell && !ancestors.contains(job));
            raced_with = raced_with.or(found.map(|it| it.2.clone()));
            self.0.push((own, cell.clone(), site.clone()));
        }
        raced_with
    }
}

/// Of each chain, the last job that wrote to it in strict order. It serves where calls overlap.
#[derive(Default)]
pub(super) struct LastWrites(HashMap<CellId, (Range<Instant>, Site)>);

impl LastWrites {
    /// `span` lasts from when the job was due until it ended. Gives one that wrote to the same chain within it.
    pub fn raced_with(
        &mut self,
        span: Range<Instant>,
        site: &Site,
        writes: &[Writes],
    ) -> Option<Site> {
        let cells = HashSet::<_>::from_iter(strict_cells(writes)).into_iter();
        let earlier =
            cells.filter_map(|it| self.0.insert(it.clone(), (span.clone(), site.clone())));
        let overlapping = earlier.filter(|(it, _)| it.start < span.end && span.start < it.end);
        Vec::from_iter(overlapping).pop().map(|it| it.1)
    }
}

impl Router {
    pub(super) fn note_race(&self, site: Site, raced_with: Option<Site>) {
        if let Some(kind) = raced_with.map(IncidentKind::RacesWith) {
            self.note(site, kind);
        }
    }

    pub(super) fn note_late_writes(&self, post_commit: &Site, writes: &[Writes]) {
        let late = strict_cells(writes).map(|it| (it.clone(), post_commit.clone()));
        self.state.lock().late_writes.extend(late);
    }

    pub fn forget_late_writes(&self) {
        self.state.lock().late_writes.clear();
    }

    /// Holds a client's call against the `post_commit` of the call before it.
    pub fn check_next_call(&self, site: Site, writes: &[Writes]) {
        let late = std::mem::take(&mut self.state.lock().late_writes);
        let raced_with = late
            .into_iter()
            .find(|it| strict_cells(writes).any(|cell| *cell == it.0));
        self.note_race(site, raced_with.map(|it| it.1));
    }
}

#[cfg(test)]
mod tests {
    use holochain::prelude::{AgentPubKey, DnaHash};

    use super::*;

    fn writes(chain: u8, is_strict: bool) -> [Writes; 1] {
        let agent = AgentPubKey::from_raw_32(vec![chain; 32]);
        let cell = CellId::new(DnaHash::from_raw_32(vec![0; 32]), agent);
        [Writes {
            agent: 0,
            cell,
            actions: Vec::new(),
            is_strict,
        }]
    }

    fn site(name: &str) -> Site {
        Site {
            agent: "bob".into(),
            zome: "z".into(),
            function: name.into(),
        }
    }

    #[test]
    fn jobs_of_different_calls_race_only_if_one_was_due_before_the_other_had_ended() {
        let (mut last, zero) = (LastWrites::default(), Instant::now());
        let at = |seconds| zero + std::time::Duration::from_secs(seconds);
        let twice = [writes(1, true), writes(1, true)].concat();
        assert_eq!(last.raced_with(at(0)..at(2), &site("first"), &twice), None);
        assert_eq!(
            last.raced_with(at(1)..at(3), &site("relaxed"), &writes(1, false)),
            None
        );
        assert_eq!(
            last.raced_with(at(1)..at(3), &site("second"), &twice),
            Some(site("first"))
        );
        assert_eq!(last.raced_with(at(4)..at(5), &site("later"), &twice), None);
    }

    #[test]
    fn only_strict_writes_to_one_chain_by_jobs_that_do_not_follow_from_each_other_race() {
        let mut races = Races::default();
        assert_eq!(
            races.raced_with(&[0], &site("first"), &writes(1, true)),
            None
        );
        assert_eq!(
            races.raced_with(&[1], &site("elsewhere"), &writes(2, true)),
            None
        );
        assert_eq!(
            races.raced_with(&[2], &site("relaxed"), &writes(1, false)),
            None
        );
        assert_eq!(
            races.raced_with(&[0, 3], &site("its child"), &writes(1, true)),
            None
        );
        assert_eq!(
            races.raced_with(&[4], &site("its twin"), &writes(1, true)),
            Some(site("first"))
        );
    }
}
