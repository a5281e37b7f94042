//! Which lists of names make a network.

use std::collections::HashSet;

/// What the local rendezvous accepts in one space.
pub const MAX_AGENTS: usize = 32;
const MAX_SHOWN_CHARS: usize = 80;

/// Something that is wrong with a list of agents. Places count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RosterFault {
    /// It is empty, or too long.
    #[error("a network has 1 to {MAX_AGENTS} agents, not {0}")]
    Count(usize),
    /// The name at this place is nothing but space.
    #[error("an agent's name is empty")]
    Blank(usize),
    /// The name at this place came before.
    #[error("the agent {1:?} is named twice")]
    Repeat(usize, String),
}

impl RosterFault {
    /// The place of the first name that is at fault. An empty list has none there.
    pub fn place(&self) -> usize {
        match self {
            Self::Count(count) => MAX_AGENTS.min(*count),
            Self::Blank(place) | Self::Repeat(place, _) => *place,
        }
    }
}

/// Everything that keeps `agents` from being a network.
pub fn roster_faults(agents: &[String]) -> impl Iterator<Item = RosterFault> {
    let count = agents.len();
    let miscount = (!(1..=MAX_AGENTS).contains(&count)).then_some(RosterFault::Count(count));
    let mut known = HashSet::new();
    let of_names = agents.iter().enumerate().flat_map(move |(place, name)| {
        let shown = || name.chars().take(MAX_SHOWN_CHARS).collect();
        let blank = name.trim().is_empty().then_some(RosterFault::Blank(place));
        let repeat = (!known.insert(name)).then(|| RosterFault::Repeat(place, shown()));
        blank.into_iter().chain(repeat)
    });
    miscount.into_iter().chain(of_names)
}

#[cfg(test)]
mod tests {
    use super::RosterFault::{Blank, Count, Repeat};
    use super::*;

    #[test]
    fn every_fault_is_found_at_its_place() {
        let faults = |agents: &[String]| Vec::from_iter(roster_faults(agents));
        let crowd: Vec<_> = (0..40).map(|it| it.to_string()).collect();
        assert_eq!(faults(&crowd[..32]), []);
        assert_eq!(faults(&crowd[..33]), [Count(33)]);
        assert_eq!(faults(&crowd)[0].place(), 32);
        assert_eq!(faults(&[]), [Count(0)]);
        let names = ["a", " ", "a"].map(String::from);
        assert_eq!(faults(&names), [Blank(1), Repeat(2, "a".into())]);
    }
}
