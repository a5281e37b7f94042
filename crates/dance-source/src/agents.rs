//! Which lists of names make a network.

use std::collections::HashSet;

/// What the local rendezvous accepts in one space.
const MAX_AGENTS: usize = 32;
const MAX_SHOWN_CHARS: usize = 80;

/// Something that is wrong with a list of agents.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AgentListFault {
    /// It is empty, or too long.
    #[error("a network has 1 to {MAX_AGENTS} agents, not {0}")]
    Count(usize),
    /// The name at this place, from 0, is nothing but space.
    #[error("an agent's name is empty")]
    Blank(usize),
    /// This name came before.
    #[error("the agent {0:?} is named twice")]
    Repeat(String),
}

/// Everything that keeps `agents` from being a network.
pub fn agent_list_faults(agents: &[String]) -> impl Iterator<Item = AgentListFault> {
    let count = agents.len();
    let miscount = (!(1..=MAX_AGENTS).contains(&count)).then_some(AgentListFault::Count(count));
    let mut known = HashSet::new();
    let of_names = agents.iter().enumerate().flat_map(move |(place, name)| {
        let shown = || name.chars().take(MAX_SHOWN_CHARS).collect();
        let blank = name
            .trim()
            .is_empty()
            .then_some(AgentListFault::Blank(place));
        let repeat = (!known.insert(name)).then(|| AgentListFault::Repeat(shown()));
        blank.into_iter().chain(repeat)
    });
    miscount.into_iter().chain(of_names)
}

#[cfg(test)]
mod tests {
    use super::AgentListFault::{Blank, Count, Repeat};
    use super::*;

    #[test]
    fn every_fault_is_found() {
        let faults = |agents: &[String]| Vec::from_iter(agent_list_faults(agents));
        let crowd: Vec<_> = (0..33).map(|it| it.to_string()).collect();
        assert_eq!(faults(&crowd[..32]), []);
        assert_eq!(faults(&crowd), [Count(33)]);
        assert_eq!(faults(&[]), [Count(0)]);
        let names = ["a", " ", "a"].map(String::from);
        assert_eq!(faults(&names), [Blank(1), Repeat("a".into())]);
    }
}
