//! Who lacks what, when agents do not agree.

use std::fmt;

use holochain::prelude::{Action, ActionHash};

const LINES_SHOWN: usize = 20;

/// Who lacked what when a wait for agreement ran out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// Ordered by agent, then author, then position in the author's chain.
    pub missing: Vec<Missing>,
}

/// An action that an agent has not received, or not finished validating.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Missing {
    /// The name of the agent that lacks it.
    pub agent: String,
    /// The name of the agent that wrote it.
    pub author: String,
    /// The action's hash.
    pub action_hash: ActionHash,
    /// The action.
    pub action: Action,
}

impl Disagreement {
    pub(crate) fn over(mut missing: Vec<Missing>) -> Self {
        let place = |it: &Missing| (it.agent.clone(), it.author.clone(), it.action.action_seq());
        missing.sort_by_cached_key(place);
        Self { missing }
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the agents do not agree yet:")?;
        for missing in self.missing.iter().take(LINES_SHOWN) {
            let Missing { agent, author, .. } = missing;
            let (kind, position) = (missing.action.action_type(), missing.action.action_seq());
            let hash = &missing.action_hash;
            write!(
                f,
                "\n  {agent} lacks {author}'s {kind:?} #{position} ({hash})"
            )?;
        }
        match self.missing.len().saturating_sub(LINES_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
