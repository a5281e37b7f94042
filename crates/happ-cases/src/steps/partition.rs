//! `partition` and `heal`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use dance_source::yaml::{Kind, Node, list, quote, shown};

use super::definition::{StepDefinition, Writing};
use super::reader::StepReader;
use crate::play::{Player, or_fail};

/// From now on, agents reach only those of their own group.
#[derive(Clone, Debug)]
pub struct Partition(pub Vec<Vec<String>>);

/// Lets all agents reach each other again.
#[derive(Clone, Debug)]
pub struct Heal;

impl Partition {
    fn groups(&self) -> String {
        Vec::from_iter(self.0.iter().map(|it| it.join(", "))).join(" | ")
    }
}

impl StepDefinition for Partition {
    fn words() -> Words {
        &[("partition", &[])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        read_groups(case, &step.subject)
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        let group = |agents: &Vec<String>| list(agents.iter().map(|it| quote(it)));
        vec![("partition", list(self.0.iter().map(group)))]
    }

    fn describe(&self) -> String {
        format!("partition {}", self.groups())
    }

    fn play(&self, player: &mut Player) -> Checked {
        or_fail(player.cast.partition(&self.0))?;
        player.history.groups.clone_from(&self.0);
        let text = format!("partition: {}", self.groups());
        player.note(MomentKind::Network, [None; 2], text, None);
        Ok(())
    }

    fn needs_scripted_network(&self, _: bool) -> Option<&'static str> {
        Some("makes a partition")
    }
}

impl StepDefinition for Heal {
    fn words() -> Words {
        &[("heal", &[])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        step.without_value(case.reader, Self)
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        vec![("heal", String::new())]
    }

    fn describe(&self) -> String {
        "heal the network".to_owned()
    }

    fn play(&self, player: &mut Player) -> Checked {
        player.heal()
    }
}

fn read_groups(case: &StepReader<'_>, listed: &Node) -> Option<Partition> {
    let are_lists = listed
        .items()
        .iter()
        .all(|it| matches!(it.kind, Kind::List(_)) && !it.items().is_empty());
    if !are_lists || listed.items().len() < 2 {
        return case.reader.expected(
            listed,
            "two or more groups of agents, as in `[[alice], [bob, carol]]`",
        );
    }
    let mut groups: Vec<Vec<String>> = Vec::new();
    for group in listed.items() {
        groups.push(Vec::new());
        for node in group.items() {
            let agent = case.agent(node)?;
            if groups.iter().flatten().any(|it| *it == agent) {
                return case
                    .reader
                    .refuse(node, format!("{} is in the partition twice", shown(&agent)));
            }
            groups.last_mut()?.push(agent);
        }
    }
    match case
        .agents
        .iter()
        .find(|it| !groups.iter().flatten().any(|placed| placed == *it))
    {
        Some(agent) => case
            .reader
            .refuse(listed, format!("{} is in no group", shown(agent))),
        None => Some(Partition(groups)),
    }
}
