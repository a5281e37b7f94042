//! What the search for slips remembers from one step to the next.

use std::collections::{BTreeMap, HashMap};

use crate::model::DraftId;
use crate::planning::SlipWarning;

#[derive(Default)]
pub(super) struct SlipState {
    /// The position of the step that is playing.
    pub(super) step: usize,
    /// Each with the position of its step.
    pub(super) slips: Vec<(usize, SlipWarning)>,
    pub(super) work: Work,
    /// How many versions have had their keys looked at.
    pub(super) versions_seen: usize,
    pub(super) has_cloned: bool,
    /// Whether a step has reached the space with something to write.
    pub(super) has_tried_to_write: bool,
}

#[derive(Default)]
pub(super) struct Work {
    pub(super) unseen: BTreeMap<DraftId, Unseen>,
    /// The position of the step that staged each holon.
    pub(super) staged_at: HashMap<DraftId, usize>,
    /// The last transaction with a deletion, which many follow with a commit.
    pub(super) deleted_in: Option<u32>,
}

/// What has been done to a draft since a commit last saw it.
#[derive(Default)]
pub(super) struct Unseen {
    /// The first of the case's own steps to touch it. Shared set-up may make more than one needs.
    pub(super) step: Option<usize>,
    /// The step that set each property which nothing has read since.
    pub(super) values: HashMap<String, usize>,
}

impl Work {
    pub(super) fn forget(&mut self, drafts: &[DraftId]) {
        for draft in drafts {
            self.unseen.remove(draft);
        }
    }
}
