//! What has happened in a case so far. A shared set-up leaves one in its template.

use std::collections::{BTreeMap, BTreeSet};

use dance_report::timeline::Timeline;
use serde::{Deserialize, Serialize};
use sweet_stage::Cost;
use sweet_stage::holochain::prelude::{ActionHash, EntryHash, Timestamp};

use super::call_failure::CallFailure;
use super::effects::CaseWarning;
use super::write::Write;
use crate::value::{Names, Value};
use crate::write_kind::WriteKind;

const CALLS_NAMED: usize = 3;

/// What a case has done so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// The values of its agents' names, and of its results'.
    pub names: Names,
    /// How many steps have begun.
    pub step: usize,
    pub(crate) calls: Vec<CallNote>,
    /// Every action that its calls wrote, in order.
    pub writes: Vec<Write>,
    /// Those that `init`, `post_commit` and other callbacks wrote, and how many of them coverage has.
    pub(crate) callback_writes: Vec<Write>,
    pub(crate) callback_writes_counted: usize,
    /// The components of each path that has been recognised.
    pub(crate) paths: BTreeMap<EntryHash, Vec<String>>,
    /// Each write that a peer refused: its function, and the reason.
    pub(crate) refused_writes: Vec<(String, String)>,
    /// By agent and role: when `init` began and ended, if the case ran it.
    pub(crate) inits: BTreeMap<(String, String), (Timestamp, Timestamp)>,
    pub(crate) warnings: Vec<CaseWarning>,
    /// A peer has refused a genesis, and no step has told of that yet.
    pub(crate) has_refused_genesis: bool,
    /// When the invariants were last asked, an agent was left out, since its `init` had not run.
    pub(crate) has_unasked_agents: bool,
    /// By agent: when it first forged a write that peers did not accept.
    pub(crate) cheats: BTreeMap<String, Timestamp>,
    /// Who has refused which action.
    pub(super) refused: BTreeSet<(String, ActionHash)>,
    /// By agent: the signals that no check has taken, each with the step in which it came, or with 0
    /// if `init` sent it.
    pub(super) unread: BTreeMap<String, Vec<(usize, Value)>>,
    /// What peers refused, and the faults that were allowed, in words.
    pub(crate) troubles: Vec<String>,
    pub(crate) offline: BTreeSet<String>,
    pub(crate) groups: Vec<Vec<String>>,
    /// What no report has been told yet.
    pub(crate) untold: Timeline,
}

/// How one call ended.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CallNote {
    pub(crate) role: String,
    pub(crate) zome: String,
    pub(crate) function: String,
    pub(crate) refusal: Option<CallFailure>,
    pub(crate) cost: Cost,
    /// It says nothing of the build under test.
    pub(crate) is_of_another_build: bool,
}

impl History {
    pub(crate) fn new(names: Names) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    pub(crate) fn write(&self, hash: &ActionHash) -> Option<&Write> {
        let mut all = self.callback_writes.iter().chain(&self.writes);
        all.rfind(|it| it.hash == *hash)
    }

    /// What the step of this number wrote.
    pub fn writes_of(&self, step: usize) -> &[Write] {
        let before = |step: usize| self.writes.partition_point(|it| it.step < step);
        &self.writes[before(step)..before(step + 1)]
    }

    /// The write that `write` updates or deletes, if a call of the case made it.
    pub(crate) fn original_of(&self, write: &Write) -> Option<&Write> {
        self.write(write.original.as_ref()?)
    }

    /// The create from which `write` descends, and then each of its updates.
    pub(crate) fn versions_of<'a>(&'a self, write: &'a Write) -> Vec<&'a Write> {
        let root_of = |it: &'a Write| {
            std::iter::successors(Some(it), |it| self.original_of(it))
                .last()
                .map(|it| &it.hash)
        };
        let root = root_of(write);
        Vec::from_iter(
            self.writes
                .iter()
                .filter(|it| it.entry().is_some() && root_of(it) == root),
        )
    }

    /// Whether a call of the case has deleted it.
    pub(crate) fn is_deleted(&self, write: &Write) -> bool {
        let deletes =
            |it: &Write| !it.is(WriteKind::Update) && it.original.as_ref() == Some(&write.hash);
        self.writes.iter().any(deletes)
    }

    /// Whether it is one of the links that make up a path.
    pub(crate) fn is_of_a_path(&self, write: &Write) -> bool {
        let target = write
            .content
            .target
            .clone()
            .and_then(|it| it.into_entry_hash());
        target.is_some_and(|it| self.paths.contains_key(&it))
    }

    /// The agents that were signalled in the step in hand.
    pub(crate) fn signalled(&self) -> Vec<&str> {
        let all = self.unread.iter();
        let fresh = all.filter(|it| it.1.last().is_some_and(|last| last.0 == self.step));
        fresh.map(|it| it.0.as_str()).collect()
    }

    /// Whether every agent reaches every other.
    pub(crate) fn is_whole(&self) -> bool {
        self.groups.is_empty() && self.offline.is_empty()
    }

    pub(crate) fn reaches(&self, a: &str, b: &str) -> bool {
        let has = |group: &Vec<String>, name: &str| group.iter().any(|it| it == name);
        let is_together =
            self.groups.is_empty() || self.groups.iter().any(|it| has(it, a) && has(it, b));
        is_together && !self.offline.contains(a) && !self.offline.contains(b)
    }

    /// Says what others wrote that `reader` cannot see, if there is any.
    pub(crate) fn unseen_by(&self, reader: &str, has_arc: bool) -> Vec<String> {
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
        .map(|it| format!("{}'s {} (step {})", it.caller, it.function, it.step));
    let others = (earlier > 0).then(|| format!("{earlier} earlier calls"));
    named
        .chain(others)
        .reduce(|all, next| format!("{all} and {next}"))
}
