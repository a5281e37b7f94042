//! The fields of a case in a case file on a hApp.

#[cfg(test)]
mod tests;

use dance_engine::case_file::{Vocabulary, Written};
use dance_source::yaml::{Node, Place, Reader};

use crate::instant::read_instant;
use crate::script::Script;
use crate::steps::{Step, StepReader};
use crate::term::Marker;

impl Vocabulary for Script {
    const CASE_FIELDS: &[&str] = &[
        "name",
        "description",
        "check",
        "happ",
        "agents",
        "without_self_validation",
        "joins_late",
        "properties",
        "skip",
        "deadline",
        "allow",
        "starts_at",
        "seed",
        "rows",
        "steps",
    ];
    const SHARED_FIELDS: &[&str] = &["happ", "agents", "properties", "starts_at", "seed"];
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
        script.happ =
            (written.field)("happ").and_then(|it| Some((reader.path(&it)?, reader.origin(&it))));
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
        let agents = (written.field)("agents").unwrap_or(place.clone());
        let mut case = StepReader::new(reader, &script.agents, &written.columns, &agents);
        for node in (written.field)("without_self_validation")
            .iter()
            .flat_map(Node::items)
        {
            script.unvalidated.extend(case.agent(node));
        }
        for node in (written.field)("joins_late").iter().flat_map(Node::items) {
            script.late.extend(case.agent(node));
        }
        case.late = script.late.iter().map(|it| (it.clone(), false)).collect();
        if let Some(properties) = (written.field)("properties") {
            for (role, value) in reader.pairs(&properties) {
                let read = reader.name(role).zip(case.value(value));
                script
                    .properties
                    .extend(read.map(|(name, it)| (name.to_owned(), it)));
            }
        }
        for step in written.setup {
            case.reader = step.reader;
            Step::read(&mut case, step, &mut script.steps);
        }
        (case.reader, script.setup) = (reader, script.steps.len());
        for step in written.steps {
            Step::read(&mut case, step, &mut script.steps);
        }
        let checks =
            script.check.is_some() || script.has_step(|it| it.definition().tests_the_happ());
        if !checks && reader.faults() == faults && !written.steps.is_empty() {
            reader.error(
                &place,
                "the case calls no function, so it would check nothing",
            );
        }
        script
    }
}
