//! Who can reach whom.

use crate::error::{Result, StageError};

#[derive(Clone, Debug)]
pub(crate) struct Reach {
    /// For each agent, the number of its side of the partition.
    sides: Vec<usize>,
    /// An offline agent keeps its side, to return to.
    online: Vec<bool>,
}

impl Reach {
    pub fn everyone(agents: usize) -> Self {
        Self {
            sides: vec![0; agents],
            online: vec![true; agents],
        }
    }

    /// Each agent must be in one group: leaving one out could mean either alone or unchanged.
    pub fn partition(&mut self, agents: &[String], groups: &[Vec<String>]) -> Result<()> {
        let mut sides = vec![None; agents.len()];
        for (side, group) in groups.iter().enumerate() {
            for name in group {
                let unknown = || StageError::unknown("agent", name, agents.iter().map(|it| &**it));
                let agent = agents
                    .iter()
                    .position(|it| it == name)
                    .ok_or_else(unknown)?;
                if sides[agent].replace(side).is_some() {
                    let reason = format!("the partition names {name:?} twice");
                    return Err(StageError::Invalid(reason));
                }
            }
        }
        if let Some(agent) = sides.iter().position(Option::is_none) {
            return Err(StageError::Invalid(format!(
                "the partition leaves out {:?}; put each agent in a group",
                agents[agent]
            )));
        }
        self.sides = sides.into_iter().flatten().collect();
        Ok(())
    }

    /// With one more agent, who is offline. During a partition it has a side to itself.
    pub fn with_newcomer(&self) -> Self {
        let (least, most) = (self.sides.iter().min(), self.sides.iter().max());
        let side = most.map_or(0, |it| it + usize::from(least != most));
        Self {
            sides: [&self.sides[..], &[side]].concat(),
            online: [&self.online[..], &[false]].concat(),
        }
    }

    /// Whoever is offline stays so.
    pub fn end_partition(&mut self) {
        self.sides.fill(0);
    }

    pub fn set_online(&mut self, agent: usize, online: bool) {
        self.online[agent] = online;
    }

    pub fn joins(&self, one: usize, other: usize) -> bool {
        let are_online = self.online[one] && self.online[other];
        one == other || (are_online && self.sides[one] == self.sides[other])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn partition(groups: &[&[&str]]) -> Result<Reach> {
        let owned = |names: &[&str]| names.iter().map(|it| it.to_string()).collect::<Vec<_>>();
        let groups: Vec<_> = groups.iter().map(|group| owned(group)).collect();
        let mut reach = Reach::everyone(3);
        reach.set_online(0, false);
        reach.partition(&owned(&["a", "b", "c"]), &groups)?;
        Ok(reach)
    }

    #[test]
    fn an_agent_stays_offline_through_a_partition_and_returns_to_its_side() {
        let mut reach = partition(&[&["c", "a"], &["b"]]).unwrap();
        let peers = |reach: &Reach| [0, 1, 2].map(|other| reach.joins(0, other));
        assert_eq!(peers(&reach), [true, false, false]);
        assert!(!reach.joins(2, 0));
        reach.set_online(0, true);
        assert_eq!(peers(&reach), [true, false, true]);
    }

    #[test]
    fn a_newcomer_is_alone_only_while_there_is_a_partition() {
        let peers = |reach: Reach| {
            let mut reach = reach.with_newcomer();
            reach.set_online(3, true);
            [1, 2].map(|other| reach.joins(3, other))
        };
        assert_eq!(peers(Reach::everyone(3)), [true; 2]);
        assert_eq!(
            peers(partition(&[&["a", "b"], &["c"]]).unwrap()),
            [false; 2]
        );
    }

    #[test]
    fn a_partition_names_each_agent_once() {
        let fault = |groups| partition(groups).unwrap_err().to_string();
        assert!(fault(&[&["a"], &["b"]]).contains(r#"leaves out "c""#));
        assert!(fault(&[&["a", "b"], &["b", "c"]]).contains(r#"names "b" twice"#));
        assert!(fault(&[&["a", "b", "d"]]).contains(r#"no agent is named "d""#));
    }
}
