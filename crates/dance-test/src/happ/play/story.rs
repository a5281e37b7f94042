//! What has happened in a case so far. A shared set-up leaves one in its template.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sweet_stage::holochain::prelude::ActionHash;

use crate::engine::report::timeline::Timeline;
use crate::happ::value::{Names, Value};

const CALLS_NAMED: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Story {
    pub(crate) names: Names,
    /// How many steps have begun.
    pub(crate) step: usize,
    pub(crate) writes: Vec<Write>,
    /// By agent: the signals that no check has taken, each with the step in which it came.
    pub(super) unread: BTreeMap<String, Vec<(usize, Value)>>,
    /// What peers refused, in words.
    pub(super) refusals: Vec<String>,
    pub(super) offline: BTreeSet<String>,
    pub(super) groups: Vec<Vec<String>>,
    /// What no report has been told yet.
    pub(super) untold: Timeline,
}

/// One action that a call wrote.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Write {
    pub(crate) step: usize,
    /// As in `alice's create_post`. A remote call writes as another agent.
    pub(super) call: String,
    pub(crate) author: String,
    pub(crate) hash: ActionHash,
    /// As in `create_link`.
    pub(crate) kind: String,
    /// Who has been given it, and whether they could judge it.
    pub(super) receivers: BTreeMap<String, bool>,
}

impl Story {
    pub(crate) fn new(names: Names) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    pub(super) fn reaches(&self, a: &str, b: &str) -> bool {
        let has = |group: &Vec<String>, name: &str| group.iter().any(|it| it == name);
        let is_together =
            self.groups.is_empty() || self.groups.iter().any(|it| has(it, a) && has(it, b));
        is_together && !self.offline.contains(a) && !self.offline.contains(b)
    }

    /// Says what others wrote that `reader` cannot see, if there is any.
    pub(super) fn unseen_by(&self, reader: &str, has_arc: bool) -> Vec<String> {
        let of_others = || {
            self.writes
                .iter()
                .filter(|it| it.author != reader && it.step < self.step)
        };
        let is_absent = |it: &&Write| {
            !it.receivers.contains_key(reader) && (has_arc || !self.reaches(&it.author, reader))
        };
        let absent = Vec::from_iter(of_others().filter(is_absent));
        let cure = match absent.iter().all(|it| self.reaches(&it.author, reader)) {
            true => "add `await_agreement` or `deliver` before this step",
            false => "they do not reach each other until `heal` or `go_online`",
        };
        let absent = calls_of(&absent)
            .map(|calls| format!("what {calls} wrote has not been delivered to {reader}; {cure}"));
        let waiting =
            Vec::from_iter(of_others().filter(|it| it.receivers.get(reader) == Some(&false)));
        let waiting = calls_of(&waiting).map(|calls| {
            format!("what {calls} wrote has reached {reader}, who cannot validate it yet")
        });
        absent.into_iter().chain(waiting).collect()
    }
}

/// The latest few calls that made these writes.
fn calls_of(writes: &[&Write]) -> Option<String> {
    let calls = Vec::from_iter(writes.chunk_by(|a, b| a.step == b.step).map(|it| it[0]));
    let earlier = calls.len().saturating_sub(CALLS_NAMED);
    let named = calls[earlier..]
        .iter()
        .map(|it| format!("{} (step {})", it.call, it.step));
    let others = (earlier > 0).then(|| format!("{earlier} earlier calls"));
    named
        .chain(others)
        .reduce(|all, next| format!("{all} and {next}"))
}
