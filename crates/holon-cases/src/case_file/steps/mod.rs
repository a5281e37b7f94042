//! Turns the steps of one case into statements.

mod blanks;
mod calls;
mod checks;
mod commit;
mod holons;
mod load;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use dance_engine::case_file::{AgentVerb, Step, Vocabulary, Written};
use dance_source::yaml::{Node, Reader};

use super::vocabulary::{BYTES, CASE_FIELDS, HOLON_ID, STEPS};
use crate::case_file::values::ReadHolons;
use crate::planning::Slip;
use crate::script::{Action, Script, Var};

struct Planner<'a> {
    reader: &'a Reader<'a>,
    script: Script,
    /// The case's holons, by the author's names.
    holons: BTreeMap<String, Var>,
    /// The keys in the files that the case has loaded.
    loaded: BTreeSet<String>,
    /// Whether a loaded file does not parse, so that any name may be one of its keys.
    has_unknown_keys: bool,
    /// The columns of the case's row.
    columns: BTreeSet<String>,
}

impl Vocabulary for Script {
    const CASE_FIELDS: &[&str] = CASE_FIELDS;
    const MARKERS: &[&str] = &[HOLON_ID, BYTES];

    fn from_words<'a>(reader: &'a Reader<'a>, written: Written<'_>) -> Self {
        let Written {
            heading,
            field,
            setup,
            steps,
            columns,
            redundancy,
        } = written;
        let needs_conductor = field("needs_conductor").and_then(|it| reader.boolean(&it));
        let mut planner = Planner {
            reader,
            script: Self {
                name: heading.name,
                description: heading.description,
                origin: heading.origin,
                skip_reason: heading.skip_reason,
                deadline: heading.deadline,
                agents: heading.agents,
                needs_conductor: needs_conductor == Some(true),
                ..Self::default()
            },
            holons: BTreeMap::new(),
            loaded: BTreeSet::new(),
            has_unknown_keys: false,
            columns: columns.into_iter().map(str::to_owned).collect(),
        };
        let unvalidated = field("without_self_validation");
        for node in unvalidated.iter().flat_map(Node::items) {
            let agent = planner.agent(node);
            planner.script.unvalidated.extend(agent);
        }
        for node in field("allow").iter().flat_map(Node::items) {
            let slip = reader.choice(node, "kind of slip", Slip::ALL.map(|it| (it.word(), it)));
            planner.script.remarks.allowed.extend(slip);
        }
        setup
            .iter()
            .for_each(|step| planner.step(step.reader, step));
        planner.script.remarks.setup_end = planner.script.statements.len();
        steps
            .iter()
            .for_each(|step| planner.step(step.reader, step));
        redundancy
            .iter()
            .for_each(|it| planner.warn_of_redundancy(it));
        planner.script
    }
}

impl<'a> Planner<'a> {
    fn step(&mut self, reader: &'a Reader<'a>, node: &Node) {
        self.reader = reader;
        let errors = reader.faults();
        let Some(step) = Step::recognise(reader, node, STEPS) else {
            return self.assume_names(node);
        };
        let first = self.script.statements.len();
        self.plan(&step);
        if errors == reader.faults() {
            self.warn_of_blank_fields(&step, first);
        }
        let expected = step.fields.get("fails_with");
        let expected = expected.and_then(|it| reader.error_kind(it));
        match self.script.statements[first..].last_mut() {
            Some(last) => last.fails_with = expected,
            None if errors == reader.faults() && step.fields.is_empty_but(step.word) => {
                let fields = STEPS.iter().find(|it| it.0 == step.word).map(|it| it.1);
                reader.advise::<()>(
                    step.key,
                    format!("this `{}` states nothing", step.word),
                    format!("add any of: {}", fields.unwrap_or_default().join(", ")),
                );
            }
            None if errors == reader.faults() && (step.word != "edit" || expected.is_some()) => {
                let message = format!("this `{}` states nothing, so it cannot fail", step.word);
                reader.error(step.key, message);
            }
            None => {}
        }
    }

    /// A step that cannot be read may have made a holon, whose later uses are not errors too.
    fn assume_names(&mut self, step: &Node) {
        for name in Step::texts(step) {
            self.holons.entry(name.to_owned()).or_default();
        }
    }

    fn plan(&mut self, step: &Step<'_>) -> Option<()> {
        let subject = &step.subject;
        let action = match step.word {
            "edit" => return self.edit(step),
            "expect" => return self.expect(step),
            "abandon" => Action::Abandon(self.holon(subject)?),
            "delete" => Action::Delete(self.holon(subject)?),
            "begin" => step.without_value(self.reader, Action::Begin)?,
            "commit" => self.commit(step)?,
            "load" => self.load(step)?,
            "load_core" => step.without_value(self.reader, Action::LoadCore)?,
            "expect_type" => self.expect_type(step)?,
            "expect_count" => Action::ExpectCount(self.reader.count(subject)?),
            "expect_saved" => step.without_value(self.reader, Action::ExpectSaved)?,
            "query" => self.query(step)?,
            "print_saved" => step.without_value(self.reader, Action::Print)?,
            "call" => self.call(step)?,
            "dance" => self.dance(step)?,
            "custom" => self.custom(step)?,
            "await_agreement" => step.without_value(self.reader, Action::AwaitAgreement)?,
            "expect_refusals" => Action::ExpectRefusals(self.reader.count(subject)?),
            word => match AgentVerb::of(word) {
                Some(verb) => Action::Agent(verb.on(self.agent(subject)?)),
                None => return self.make(step),
            },
        };
        self.push(step.key, action);
        Some(())
    }

    fn push(&mut self, at: &Node, action: Action) -> Var {
        self.script.push(self.reader.origin(at), action)
    }

    fn agent(&self, node: &Node) -> Option<String> {
        if self.script.agents.is_empty() {
            let help = "list them beside its name, as in `agents: [alice, bob]`";
            return self.reader.advise(node, "the case has no agents", help);
        }
        let agents = self.script.agents.iter().map(|it| (it.as_str(), it));
        self.reader.choice(node, "agent", agents).cloned()
    }
}
