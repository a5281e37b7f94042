//! `at_once`. It is one step in which every call begins, and then a step for the end of each.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_source::Origin;
use dance_source::yaml::{Node, list, mapping};

use super::call::CallStep;
use super::definition::{StepDefinition, Writing};
use super::reader::StepReader;
use crate::play::Player;

/// Runs the function of each call, and commits none.
#[derive(Clone, Debug)]
pub struct AtOnce(pub Vec<(CallStep, Origin)>);

impl StepDefinition for AtOnce {
    fn words() -> Words {
        &[("at_once", &[])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let (nodes, before) = (step.subject.items(), case.steps_read);
        if nodes.len() < 2 {
            return case
                .reader
                .expected(&step.subject, "a list of two or more calls");
        }
        let mut calls: Vec<(CallStep, Origin)> = Vec::new();
        for node in nodes {
            case.steps_read += 1;
            calls.extend(read_call(case, node, &calls));
        }
        case.steps_read = before;
        (calls.len() == nodes.len()).then_some(Self(calls))
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        vec![(
            "at_once",
            list(self.0.iter().map(|it| mapping(it.0.write(case)))),
        )]
    }

    fn word(&self) -> &'static str {
        "at_once"
    }

    fn describe(&self) -> String {
        format!("{} calls begin at once", self.0.len())
    }

    fn play(&self, player: &mut Player) -> Checked {
        player.begin_calls(self.0.iter().map(|it| (&*it.0.call, &it.1)))
    }

    fn needs_scripted_network(&self, _: bool) -> Option<&'static str> {
        Some("makes calls at once")
    }

    fn fits_in_a_template(&self) -> bool {
        true
    }

    fn waits_for_the_last_call(&self) -> bool {
        false
    }
}

fn read_call(
    case: &mut StepReader<'_>,
    node: &Node,
    earlier: &[(CallStep, Origin)],
) -> Option<(CallStep, Origin)> {
    let reader = case.reader;
    let is_a_call = reader
        .pairs(node)
        .iter()
        .any(|it| it.0.text() == Some("call"));
    if !is_a_call {
        return reader.advise(
            node,
            "`at_once` takes only calls",
            "write each as `{call: FUNCTION, ..}`",
        );
    }
    let written = WrittenStep::recognise(reader, node, CallStep::words())?;
    let mut step = CallStep::read(case, &written)?;
    let call = &step.call;
    let is_given_here = |name: &&str| {
        let mut given = earlier
            .iter()
            .flat_map(|it| [&it.0.name, &it.0.call.writes_name]);
        given.any(|it| it.as_deref() == Some(name))
    };
    let needed = [&call.input, &call.role, &call.secret]
        .into_iter()
        .flatten()
        .flat_map(|it| it.names());
    if let Some(name) = needed.map(|it| &*it.root).find(is_given_here) {
        return reader.refuse(
            written.key,
            format!("`${name}` has no value yet, since these calls begin at once"),
        );
    } else if step.is_compared() {
        return reader.refuse(
            written.key,
            "`same_for_all` makes more calls, so it cannot stand in `at_once`",
        );
    }
    step.call.has_begun = true;
    Some((step, reader.origin(written.key)))
}
