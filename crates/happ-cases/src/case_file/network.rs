//! The steps that move data and the clock, part agents and make cells.

use dance_engine::case_file::{Step, parse_duration};
use dance_source::yaml::{Kind, Node, shown};

use super::planner::Planner;
use crate::step::{NewClone, Word};

impl Planner<'_> {
    pub(super) fn network(&mut self, step: &Step<'_>) -> Option<Word> {
        let subject = &step.subject;
        Some(match step.word {
            "await_agreement" => self.alone(step, Word::AwaitAgreement)?,
            "heal" => self.alone(step, Word::Heal)?,
            "deliver" => self.deliver(step)?,
            "partition" => self.partition(subject)?,
            "go_offline" => Word::GoOffline(self.agent(subject)?),
            "go_online" => Word::GoOnline(self.agent(subject)?),
            "restart" => Word::Restart(self.agent(subject)?),
            "act_as" => {
                self.acting = self.agent(subject)?;
                Word::ActAs(self.acting.clone())
            }
            "expect_refusals" if self.script.agents.len() == 1 => {
                return self.reader.refuse(
                    step.key,
                    "an agent refuses only what others wrote, and the case has one agent",
                );
            }
            "expect_refusals" => Word::ExpectRefusals {
                count: self.reader.count(subject)?,
                agent: self.by(step)?,
                reason: match step.fields.entry("reason") {
                    Some((_, text)) => Some(self.reader.name(text)?.to_owned()),
                    None => None,
                },
            },
            "advance_time" => {
                let time = subject.text().and_then(parse_duration);
                let what = "a time above zero with one unit, such as 500ms, 30s, 90m, 2h, 3d or 1w";
                Word::AdvanceTime(time.or_else(|| self.reader.expected(subject, what))?)
            }
            "create_clone" => self.create_clone(step)?,
            word => Word::SetClone {
                clone: self.value(subject)?,
                agent: self.by(step)?,
                is_enabled: word == "enable_clone",
            },
        })
    }

    fn alone(&self, step: &Step<'_>, word: Word) -> Option<Word> {
        match step.subject.is_blank() || step.subject.is_null() {
            true => Some(word),
            false => self
                .reader
                .refuse(&step.subject, format!("`{}` takes no value", step.word)),
        }
    }

    fn deliver(&self, step: &Step<'_>) -> Option<Word> {
        let (from, receiver) = (self.agent(&step.subject), step.fields.need("to")?);
        let (to, from) = (self.agent(receiver)?, from?);
        if from == to {
            return self
                .reader
                .refuse(receiver, format!("{to} holds its own writes already"));
        }
        let only = match step.fields.entry("only").map(|it| &it.1) {
            Some(listed) if listed.items().is_empty() => {
                return self.reader.refuse(listed, "this would deliver nothing");
            }
            Some(listed) => Some(
                listed
                    .items()
                    .iter()
                    .map(|it| self.named_step(it))
                    .collect::<Option<_>>()?,
            ),
            None => None,
        };
        Some(Word::Deliver { from, to, only })
    }

    fn named_step(&self, node: &Node) -> Option<usize> {
        let name = self.reader.name(node)?.trim_start_matches('$');
        let number = self.results.get(name).copied();
        if number.is_none() && !self.is_excused(name) {
            let known = Vec::from_iter(self.results.keys().map(String::as_str));
            self.reader.unknown(node, "name of a call", &known);
        }
        number
    }

    fn partition(&self, listed: &Node) -> Option<Word> {
        let are_lists = listed
            .items()
            .iter()
            .all(|it| matches!(it.kind, Kind::List(_)) && !it.items().is_empty());
        if !are_lists || listed.items().len() < 2 {
            return self.reader.expected(
                listed,
                "two or more groups of agents, as in `[[alice], [bob, carol]]`",
            );
        }
        let mut groups: Vec<Vec<String>> = Vec::new();
        for group in listed.items() {
            groups.push(Vec::new());
            for node in group.items() {
                let agent = self.agent(node)?;
                if groups.iter().flatten().any(|it| *it == agent) {
                    return self
                        .reader
                        .refuse(node, format!("{} is in the partition twice", shown(&agent)));
                }
                groups.last_mut()?.push(agent);
            }
        }
        match self
            .script
            .agents
            .iter()
            .find(|it| !groups.iter().flatten().any(|placed| placed == *it))
        {
            Some(agent) => self
                .reader
                .refuse(listed, format!("{} is in no group", shown(agent))),
            None => Some(Word::Partition(groups)),
        }
    }

    fn create_clone(&mut self, step: &Step<'_>) -> Option<Word> {
        let optional = |name| {
            step.fields
                .get(name)
                .map_or(Some(None), |it| self.value(it).map(Some))
        };
        let (properties, membrane_proof) = (optional("properties"), optional("membrane_proof"));
        Some(Word::CreateClone(Box::new(NewClone {
            role: self.reader.name(&step.subject)?.to_owned(),
            seed: self.reader.name(step.fields.need("seed")?)?.to_owned(),
            agent: self.by(step)?,
            properties: properties?,
            membrane_proof: membrane_proof?,
            name: self.name_result(step)?,
        })))
    }
}
