//! The words of a case file on a hApp.

mod calls;
mod network;
mod planner;
mod terms;
#[cfg(test)]
mod tests;

use dance_engine::case_file::{Step, Vocabulary, Words, Written};
use dance_source::yaml::{Node, Place, Reader};
pub(crate) use terms::Terms;

use self::planner::Planner;
use crate::instant::read_instant;
use crate::step::{Script, Word};
use crate::term::Marker;

/// Each step, with the fields that may stand beside it.
#[rustfmt::skip]
const STEPS: Words = &[
    ("call", &[
        "by", "zome", "role", "input", "as", "on", "secret", "returns", "writes", "signals",
        "rejected", "fails", "fails_saying", "unauthorized", "writes_as", "same_for_all", "succeeds",
    ]),
    ("run_scheduled", &["by", "zome", "role", "as", "returns", "writes", "signals", "rejected", "fails", "fails_saying"]),
    ("expect_signals", &["received"]),
    ("expect_refusals", &["by", "reason"]),
    ("advance_time", &[]),
    ("await_agreement", &[]),
    ("deliver", &["to", "only"]),
    ("partition", &[]),
    ("heal", &[]),
    ("act_as", &[]),
    ("go_offline", &[]),
    ("go_online", &[]),
    ("restart", &[]),
    ("create_clone", &["by", "seed", "properties", "membrane_proof", "as"]),
    ("disable_clone", &["by"]),
    ("enable_clone", &["by"]),
];

impl Vocabulary for Script {
    const CASE_FIELDS: &[&str] = &[
        "name",
        "description",
        "check",
        "agents",
        "without_self_validation",
        "skip",
        "deadline",
        "allow",
        "starts_at",
        "seed",
        "rows",
        "steps",
    ];
    const SHARED_FIELDS: &[&str] = &["starts_at", "seed"];
    const MARKERS: &[&str] = Marker::WORDS;
    const HAS_NAMES: bool = true;
    const NEIGHBOURS: &[&str] = &[
        "dance.yaml",
        "dance.yml",
        "node_modules",
        "pnpm-lock.yaml",
        "pnpm-workspace.yaml",
    ];

    fn from_words<'a>(reader: &'a Reader<'a>, written: Written<'_>) -> Self {
        let (heading, faults) = (written.heading, reader.faults());
        let mut script = Self::new(heading.name, heading.origin);
        (script.description, script.skip_reason, script.deadline) =
            (heading.description, heading.skip_reason, heading.deadline);
        script.check = (written.field)("check").and_then(|it| Some(reader.name(&it)?.to_owned()));
        script.seed = heading.seed;
        script.starts_at = (written.field)("starts_at").and_then(|it| read_instant(reader, &it));
        for node in (written.field)("allow").iter().flat_map(Node::items) {
            let word = reader.name(node).map(str::to_owned);
            script
                .allowed
                .extend(word.map(|it| (it, reader.origin(node))));
        }
        match (written.field)("agents") {
            Some(listed) if listed.items().is_empty() => {
                reader.error(&listed, "a case needs at least one agent")
            }
            Some(_) if !heading.agents.is_empty() => script.agents = heading.agents,
            _ => {}
        }
        let place = Node::blank(Place::at(script.origin.line, script.origin.column));
        let mut planner = Planner::new(
            reader,
            script,
            &written.columns,
            &(written.field)("agents").unwrap_or(place.clone()),
        );
        for node in (written.field)("without_self_validation")
            .iter()
            .flat_map(Node::items)
        {
            let agent = planner.agent(node);
            planner.script.unvalidated.extend(agent);
        }
        for step in written.setup {
            planner.reader = step.reader;
            planner.step(step);
        }
        planner.reader = reader;
        planner.script.setup = planner.script.steps.len();
        written.steps.iter().for_each(|it| planner.step(it));
        let calls = planner.script.steps.iter().any(|it| {
            matches!(
                it.word,
                Word::Call(..) | Word::CreateClone(_) | Word::ExpectSignals { .. }
            )
        });
        if !calls
            && planner.script.check.is_none()
            && reader.faults() == faults
            && !written.steps.is_empty()
        {
            reader.error(
                &place,
                "the case calls no function, so it would check nothing",
            );
        }
        planner.script
    }
}

impl Planner<'_> {
    fn step(&mut self, node: &Node) {
        let step = Step::recognise(self.reader, node, STEPS);
        let word = step.as_ref().and_then(|it| match it.word {
            "call" | "run_scheduled" => self.call(it),
            "expect_signals" => self.expect_signals(it),
            _ => self.network(it),
        });
        match step.zip(word) {
            Some((step, word)) => self.push(step.key, word),
            None => self.excuse(Step::texts(node)),
        }
    }
}
