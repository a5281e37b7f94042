//! What keeps a network from playing a step to a sure result.

use super::network::{Network, Visibility, Write};
use super::{DraftId, Model, Node};
use crate::steps::DanceTestStep;

/// Why a step on a network has no sure result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// The step is given a holon that another agent has not saved, or that a restart lost.
    ForeignDraft(DraftId),
    /// The step depends on the write at this place, which may or may not have arrived.
    Race(usize),
    /// The wait is among agents that may hold only a part of the write at this place.
    EndlessWait(usize),
}

impl Model {
    /// What keeps the acting agent from playing `step` to a sure result.
    pub fn hazard(&self, step: &DanceTestStep) -> Option<Hazard> {
        let network = self.network.as_ref()?;
        if matches!(step, DanceTestStep::AwaitAgreement { .. }) {
            return stranded_write(network).map(Hazard::EndlessWait);
        }
        let foreign = self.given(step).into_iter().find_map(|holon| match holon {
            Node::Draft(draft) => {
                let is_own = network.owner(self.drafts[draft].tx) == (network.acting_agent, false);
                (!is_own).then_some(Hazard::ForeignDraft(draft))
            }
            Node::Version(_) => None,
        });
        foreign.or_else(|| Some(Hazard::Race(self.write_behind(step, Visibility::May)?.0)))
    }
}

/// Peers that hold only a part of a write can neither validate it nor get the rest.
fn stranded_write(network: &Network) -> Option<usize> {
    let [first, _, ..] = network.online()[..] else {
        return None;
    };
    let is_stranded =
        |it: &Write| it.visibility[first] == Visibility::May && !network.is_offered(it);
    network.writes.iter().position(is_stranded)
}
